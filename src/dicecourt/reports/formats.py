"""The output formats: tables for a terminal, Markdown and CSV, JSON, and the JUnit and GitHub forms that CI reads.

Whatever a user wrote stays plain text in each of them.
"""

import csv
import io
import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from dicecourt.support.processes import STARTED
from dicecourt.support.words import as_spreadsheet_text, printable

Cells = Sequence[object]
_FIGURE = re.compile(r"[-+R]?[0-9][-0-9,.]*(?: ?\S{1,2})?|ref|")
CI_FORMS = ("junit", "github")
Status = Literal["passed", "warning", "failure", "error"]  # a warning passes, and an error means no verdict
_LEVELS = {"passed": "notice", "warning": "warning", "failure": "error", "error": "error"}


def as_json(value: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(_encodable(msgspec.to_builtins(value)))).decode()
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda control: f"\\u{ord(control[0]):04x}", text)


def _encodable(value: object) -> object:
    """Escape what JSON cannot encode, since a file name may hold bytes that are not text."""
    if isinstance(value, dict):
        return {key: _encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def one_line(value: object) -> str:
    return printable(str(value)).replace("\n", "\\n").replace("\t", " ")


def markdown_text(value: object) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(value))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def csv_row(row: Cells) -> str:
    line = io.StringIO()
    cells = [as_spreadsheet_text(one_line(cell)) if isinstance(cell, str) else cell for cell in row]
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()


def as_table(headers: Sequence[str], rows: Iterable[Cells], form: str) -> str:
    if form == "csv":
        return "\n".join(map(csv_row, [headers, *rows]))
    from tabulate import tabulate

    text = markdown_text if form == "markdown" else one_line
    cells = [[text(cell) for cell in row] for row in rows]
    align = ["right" if all(_FIGURE.fullmatch(row[at]) for row in cells) else "left" for at in range(len(headers))]
    headings = list(map(text, headers))
    if form == "markdown":
        return tabulate(cells, headings, "pipe", disable_numparse=True, colalign=align if cells else None)
    # Given as a row, the headings get no padding. tabulate then rules the top and the bottom.
    rule, top, *body, _ = tabulate([headings, *cells], (), "simple", disable_numparse=True, colalign=align).split("\n")
    return "\n".join([top, rule, *body])


def as_text(line: str, form: str) -> str:
    return markdown_text(line) if form == "markdown" else one_line(line)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}" if seconds < 999 else f"{seconds:,.0f} s"
    return f"{seconds * 1e6:.3g} µs"


@dataclass(frozen=True)
class Case:
    """One thing that a command checked, as a CI system shows it."""

    name: str
    status: Status
    message: str
    detail: str = ""
    file: str = ""
    line: int = 0
    group: str = ""  # what was checked, where a command checks several


def passed_if(condition: bool | None) -> Status:
    if condition is None:
        return "error"
    return "passed" if condition else "failure"


def format_cases(command: str, cases: Sequence[Case], form: str) -> str:
    return _junit(command, cases) if form == "junit" else "\n".join(map(_github, cases))


def _junit(command: str, cases: Sequence[Case]) -> str:
    from xml.etree import ElementTree

    def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
        # XML cannot hold control characters, even escaped.
        element = ElementTree.SubElement(parent, tag, {key: printable(str(each)) for key, each in attributes.items()})
        element.text = printable(text)
        return element

    statuses = [case.status for case in cases]
    seconds = time.monotonic() - STARTED
    root = ElementTree.Element("testsuites")
    counts = {"tests": len(cases), "failures": statuses.count("failure"), "errors": statuses.count("error")}
    suite = add(root, "testsuite", "", name=f"dicecourt {command}", time=f"{seconds:.3f}", **counts)
    seen: Counter[tuple[str, str]] = Counter()
    for case in cases:
        group = (case.group or command).replace(".", "_")  # Jenkins shows only what follows the last dot
        seen[group, case.name] += 1  # GitLab shows only one case of each name
        name = case.name if (count := seen[group, case.name]) == 1 else f"{case.name} {count}"
        place = {key: value for key, value in (("file", case.file), ("line", case.line)) if value}
        element = add(suite, "testcase", "", classname=group, name=name, **place)
        element.set("time", f"{seconds / len(cases):.3f}")  # an equal share, since some reporters add them up
        text = f"{case.message}\n{case.detail}".strip()
        if case.status in ("failure", "error"):
            add(element, case.status, text, message=case.message)
        else:
            add(element, "system-out", text)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "us-ascii")  # safe whatever the terminal's encoding
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + document.decode()


def github_text(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def github_property(text: str) -> str:
    return github_text(text).replace(":", "%3A").replace(",", "%2C")


def _github(case: Case) -> str:
    title = f"{case.group}: {case.name}" if case.group else case.name
    properties = {"file": case.file, "line": case.line, "title": title}
    listed = ",".join(f"{key}={github_property(str(value))}" for key, value in properties.items() if value)
    # GitHub's log has the message alone, so that repeats the title.
    return f"::{_LEVELS[case.status]} {listed}::" + github_text(f"{title}: {case.message}\n{case.detail}".strip())
