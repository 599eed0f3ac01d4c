"""Reads published results, and compares them with those that a log gives.

The results may come from anyone, so no path or command in them is ever opened or run.
"""

import contextlib
import itertools
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from dicecourt.core.game import Game
from dicecourt.games.catalog import Catalog
from dicecourt.support.documents import decode, read_up_to
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing, quoted
from dicecourt.tournament.game_source import game_source_hashes
from dicecourt.tournament.results.adjusted import ADJUSTED_KEYS
from dicecourt.tournament.results.places import merit
from dicecourt.tournament.results.standings import (
    SETUP_VERSIONS,
    Results,
    RunInfo,
    RunSetup,
    code_hash_of,
    is_ranked_without_luck,
)
from dicecourt.tournament.results.verification import Mismatch
from dicecourt.tournament.schedule.tables import Settling
from dicecourt.tournament.settings import Command

_MAX_BYTES = 1 << 28
_NOT_RESULTS = "this is not the JSON that run, league or report prints"
# A log cannot show these. All other keys are compared, so a new key is checked without being listed.
_NOT_IN_A_LOG = ("seconds", "engine", "mean_time", "mean_cpu_time", "longest_time", "played", "setup", "rulings")
_NOT_IN_EVERY_RELEASE = "rival_forfeits", "rank_low", "rank_high"
_TOLERANCE = 1e-6  # another machine's logarithms may differ in their last bits


def read_results(path: str | Path) -> Results:
    data = read_up_to(path, _MAX_BYTES, " for results; the log comes first")
    try:
        document = json.loads("".join(decode([data])))
    except (ValueError, RecursionError) as error:
        raise DicecourtError(f"{path}: {_NOT_RESULTS} with --format json: {error}") from None
    if not isinstance(document, dict) or "standings" not in document:
        raise DicecourtError(f"{path}: {_NOT_RESULTS}: it has no standings")
    setup = document.get("setup")
    if isinstance(setup, dict) and setup.get("version") not in SETUP_VERSIONS:
        version = quoted(str(setup.get("version")))
        raise DicecourtError(
            f"{path}: its setup is of version {version}; this release reads up to {SETUP_VERSIONS[-1]}"
        )
    try:
        return msgspec.convert(document, Results, str_keys=True)
    except msgspec.ValidationError as error:
        raise DicecourtError(f"{path}: {error if setup else _lacks_setup()}") from None


def _lacks_setup() -> str:
    return (
        "these results have no setup, so their schedule cannot be rebuilt; release 1.0 printed none: "
        "give the run's folder, or what `dicecourt report DIR --format json` prints now"
    )


def checked_setup(results: Results, name: str) -> RunSetup:
    setup = results.setup
    if setup is None:
        raise DicecourtError(f"{name}: {_lacks_setup()}")
    is_sound = {
        "seed": re.fullmatch(r"-?[0-9]{1,160}", results.seed),
        "setup.labels": len(set(setup.labels)) == len(setup.labels)
        and (setup.kind == "run" or setup.labels == sorted(setup.labels)),
        "setup.version": (setup.kind == "league" or not setup.has_own_deals)
        and (setup.version == 3) == bool(setup.settling),
        "setup.settling": not setup.settling or _is_sound(setup.settling, setup),
        "setup.references": set(setup.references) <= set(setup.labels),
        "setup.ring": setup.kind == "league" or not setup.ring,
        "setup.gauntlet": setup.kind == "run" or not setup.gauntlet,
        "setup.seats": 2 <= setup.seats <= len(setup.labels),
        "setup.games": 1 <= setup.games < 2**62 and (setup.only or setup.games % max(setup.seats, 1) == 0),
        "setup.shard": 1 <= setup.shard[0] <= setup.shard[1] < 2**62,
        "setup.only": setup.only is None or 1 <= setup.only <= 10**12,
        "setup.anchor": setup.anchor is None or setup.anchor in setup.labels,
        "setup.memory": 1 <= setup.memory <= 10**9,
        "setup.move_time": setup.move_time > 0,
        "setup.game_time": setup.game_time > 0,
        "setup.load_time": setup.load_time is None or setup.load_time > 0,
    }
    for key, sound in is_sound.items():
        if not sound:
            raise DicecourtError(f"{name}: {key}: no run has this value")
    return setup


def _is_sound(settling: Settling, setup: RunSetup) -> bool:
    everyone = set(range(len(setup.labels)))
    return (
        (setup.kind, setup.gauntlet, setup.shard) == ("run", False, (1, 1))
        and settling.places >= 1
        and 0 <= settling.margin <= 2000
        and {setup.labels[at] for at in everyone.intersection(settling.references)} <= set(setup.references)
        and settling.deals * setup.seats >= (setup.only or setup.games)
        and all(
            stage.deals >= 1
            and len(stage.entrants) >= setup.seats
            and list(stage.entrants) == sorted(everyone.intersection(stage.entrants))
            for stage in settling.stages
        )
    )


def game_played(results: Results, setup: RunSetup, catalog: Catalog, boards: Sequence[str]) -> Game:
    """Load the run's game. Its board is found by its hash, among the boards given or else the game's own."""
    candidates: Sequence[str | None] = boards or [None, *catalog.game(results.game).boards]
    for board in candidates:
        game = catalog.load_game(results.game, board, setup.options)
        if game.board_hash == setup.board_hash:
            break
    else:
        raise DicecourtError(
            f"the run was played on another board, whose hash is {quoted(setup.board_hash)}; give its file with --board"
        )
    game.check_players(setup.seats)
    sources = game_source_hashes(game, catalog.folders)
    if setup.game_files and sorted(sources.values()) != sorted(setup.game_files.values()):
        raise DicecourtError(f"the source of {game.name} here is not the source that the run was played with")
    return game


def run_info_of(results: Results, labels: list[str]) -> RunInfo:
    rows = {row.name: row for row in results.standings}
    if sorted(row.name for row in results.standings) != sorted(labels):
        odd = listing(map(quoted, sorted(set(rows) ^ set(labels))), "and") if set(rows) != set(labels) else "a row"
        raise Mismatch("results", f"the standings do not have one row for each entrant: {odd} is extra or missing")
    sources = [rows[label].source for label in labels]
    hashes = [rows[label].entry_hash for label in labels]
    references = results.setup.references if results.setup else []
    return RunInfo(
        results.game, int(results.seed), labels, sources, results.skipped, results.command, hashes, None, references
    )


def check_hashes(results: Results, setup: RunSetup, run_info: RunInfo) -> None:
    """Raise `Mismatch` unless the rows have the hashes that the repeat command expects."""
    expected = re.search(r" --expect ([0-9a-f]{12})(?= |$)", results.command)
    if expected and expected[1] != code_hash_of(
        run_info.entry_hashes, setup.labels, setup.board_hash, setup.game_files, setup.has_own_deals
    ):
        raise Mismatch("entry", "the entries' hashes are not those that the results' own command expects")


def check_references(results: Results, setup: RunSetup) -> None:
    """Raise `Mismatch` if a bot that the repeat command makes a reference has been given a place."""
    with contextlib.suppress(ValueError):  # anyone may have written the command
        for label in Command.read(results.command).values().get("reference", ()):
            if label in setup.labels and label not in setup.references:
                raise Mismatch("results", f"the results' own command makes {label} a reference bot, but it has a place")


def unconfirmed_in(results: Results, setup: RunSetup) -> Iterator[str]:
    """Yield what bears on the places, and is the organiser's word alone."""
    if setup.references:
        yield f"not confirmed: that {listing(setup.references, 'and', 1000)} should take no place, as a reference bot"
    if results.skipped:
        names = listing([each.label or each.source for each in results.skipped], "and", 1000)
        yield f"not confirmed: that {names} could not be loaded, and so did not play"
    for ruling in results.rulings:
        yield f"not confirmed: the ruling of {ruling}"
    if setup.kind == "league":
        rulings = "other ruling" if results.rulings else "ruling"
        yield f"not confirmed: that no {rulings} had a game played again, and that no entrant was left out"


def check_figures(published: Results, rebuilt: Results, with_luck: bool) -> None:
    """Raise `Mismatch` unless the published results are those that were rebuilt from the log."""
    without_luck = is_ranked_without_luck(published.setup)
    left_out: tuple[str, ...] = () if with_luck else ADJUSTED_KEYS
    if without_luck and not with_luck:
        left_out += ("rank", "rank_low", "rank_high")
        rebuilt = replace(rebuilt, settled=published.settled, open_places=published.open_places)
    difference = next(_differences(_by_name(published, left_out), _by_name(rebuilt, left_out), ""), None)
    if difference and published.digest != rebuilt.digest:
        raise Mismatch(
            "results",
            f"the log's digest is {rebuilt.digest}, and the results have {quoted(published.digest, 64)}: a game is "
            "legal but not the one that was counted, or the digest was edited; --bot or the run's folder can name it",
        )
    if difference:
        raise Mismatch("results", difference)
    rows = {row.name: row for row in (published if "rank" in left_out else rebuilt).standings}
    for above, below in itertools.pairwise(rows[row.name] for row in published.standings):
        keys = [merit(row, without_luck) for row in (above, below)]
        if next((upper < lower for upper, lower in zip(*keys, strict=True) if not _is_close(upper, lower)), False):
            raise Mismatch("results", f"the standings put {above.name} above {below.name}, but the log does not")


def _by_name(results: Results, left_out: Sequence[str]) -> dict[str, object]:
    document: dict[str, object] = msgspec.to_builtins(results, str_keys=True)
    rows = {row.name: msgspec.to_builtins(row) | dict.fromkeys(left_out) for row in results.standings}
    return document | {"standings": rows}


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=_TOLERANCE)


def _differences(stated: object, true: object, place: str) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(true, dict):
        for key in true | stated:
            if key in _NOT_IN_EVERY_RELEASE and place != "standings" and stated.get(key) is None:
                continue
            if place == "standings" or key not in _NOT_IN_A_LOG:  # an entrant may be called `engine`
                yield from _differences(stated.get(key), true.get(key), f"{place}.{key}" if place else key)
    elif isinstance(stated, list) and isinstance(true, list):
        for index, pair in enumerate(itertools.zip_longest(stated, true)):
            yield from _differences(pair[0], pair[1], f"{place}[{index}]")
    elif not (_is_close(stated, true) if isinstance(stated, float) and isinstance(true, float) else stated == true):
        said, given = ["nothing" if value is None else str(value)[:200] for value in (stated, true)]
        yield f"the results have {said} for {place}, but the log gives {given}"
