"""The rates of `bench` in each format."""

from dataclasses import astuple, fields

from dicecourt.reports.ci.cases import CI_FORMS, Case, format_cases, passed_if
from dicecourt.reports.text.tables import as_json, as_table
from dicecourt.results.gates import Benchmark, Rate
from dicecourt.support.words import listing


def format_benchmark(found: Benchmark, form: str) -> str:
    if form == "json":
        return as_json(found)
    if form in CI_FORMS:
        return format_cases("bench", [_case(rate) for rate in found.rates], form)
    if form == "csv":
        return as_table([field.name for field in fields(Rate)], map(astuple, found.rates), form)
    rows = [[rate.name, f"{rate.per_second:,}", rate.unit, f"{rate.scaled:,.1f}"] for rate in found.rates]
    headers, verdict = ["work", "a second", "unit", "scaled"], f"Python {found.python}, {found.engine} engine"
    if any(rate.change is not None for rate in found.rates):
        headers.append("change")
        for row, rate in zip(rows, found.rates, strict=True):
            row.append("" if rate.change is None else f"{rate.change:+.1f}%")
        slower = listing([rate.name for rate in found.rates if rate.regressed], "and", limit=20)
        verdict += ": no regression" if found.passed else f": REGRESSION in {slower}"
    return f"{as_table(headers, rows, form)}\n\n{verdict}"


def _case(rate: Rate) -> Case:
    change = "" if rate.change is None else f", {rate.change:+.1f}% against the baseline"
    return Case(rate.name, passed_if(not rate.regressed), f"{rate.per_second:,} {rate.unit} a second{change}")
