"""Holds published results to those that a log gives."""

import itertools
import math
from collections.abc import Iterator

import msgspec

from dicecourt.results.adjusted import ADJUSTED_KEYS
from dicecourt.results.standings import Results, RunInfo
from dicecourt.results.verification import Mismatch
from dicecourt.support.words import listing, quoted

# A log cannot show these. Every other key is compared, whenever it was added.
_NOT_IN_A_LOG = ("seconds", "engine", "mean_time", "longest_time", "played", "setup", *ADJUSTED_KEYS)
_TOLERANCE = 1e-6  # another machine's logarithms may differ in their last bits


def run_info_of(results: Results, labels: list[str]) -> RunInfo:
    rows = {row.name: row for row in results.standings}
    if sorted(row.name for row in results.standings) != sorted(labels):
        odd = listing(map(quoted, sorted(set(rows) ^ set(labels))), "and") if set(rows) != set(labels) else "a row"
        raise Mismatch("results", f"the standings do not have one row for each entrant: {odd} is extra or missing")
    sources, hashes = [rows[label].source for label in labels], [rows[label].entry_hash for label in labels]
    return RunInfo(results.game, int(results.seed), labels, sources, results.skipped, results.command, hashes)


def hold_to_log(published: Results, rebuilt: Results) -> None:
    difference = next(_differences(_by_name(published), _by_name(rebuilt), ""), None)
    if difference and published.digest != rebuilt.digest:
        raise Mismatch(
            "results",
            f"the log's digest is {rebuilt.digest}, and the results have {quoted(published.digest, 64)}: a game is "
            "legal but not the one that was counted, or the digest was edited; --bot or the run's folder can name it",
        )
    if difference:
        raise Mismatch("results", difference)
    rows = {row.name: row for row in rebuilt.standings}
    for above, below in itertools.pairwise(rows[row.name] for row in published.standings):
        keys = [(bool(row.games), row.elo, row.score) for row in (above, below)]
        if next((upper < lower for upper, lower in zip(*keys, strict=True) if not _is_close(upper, lower)), False):
            raise Mismatch("results", f"the standings put {above.name} above {below.name}, but the log does not")


def _by_name(results: Results) -> dict[str, object]:
    document: dict[str, object] = msgspec.to_builtins(results, str_keys=True)
    return document | {"standings": {row.name: msgspec.to_builtins(row) for row in results.standings}}


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=_TOLERANCE)


def _differences(stated: object, true: object, place: str) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(true, dict):
        for key in true | stated:
            if place == "standings" or key not in _NOT_IN_A_LOG:  # an entrant may be called `engine`
                yield from _differences(stated.get(key), true.get(key), f"{place}.{key}" if place else key)
    elif isinstance(stated, list) and isinstance(true, list):
        for index, pair in enumerate(itertools.zip_longest(stated, true)):
            yield from _differences(pair[0], pair[1], f"{place}[{index}]")
    elif not (_is_close(stated, true) if isinstance(stated, float) and isinstance(true, float) else stated == true):
        said, given = ["nothing" if value is None else str(value)[:200] for value in (stated, true)]
        yield f"the results have {said} for {place}, but the log gives {given}"
