"""Reads published results. They are a stranger's: no path or command in them is ever opened or run."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from dicecourt.catalog import Catalog
from dicecourt.core.game import Game
from dicecourt.results.standings import SETUP_VERSION, Results, RunSetup
from dicecourt.support.documents import decode, key_and_cause
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted
from dicecourt.tournament.game_source import game_source_hashes

_MOST_BYTES = 1 << 28
_NOT_RESULTS = "this is not the JSON that run, league or report prints"


def read_results(path: str | Path) -> Results:
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise DicecourtError(f"{path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise DicecourtError(f"{path}: the file is over the limit of 256 MiB for results; the log comes first")
    try:
        document = json.loads("".join(decode([data])))
    except (ValueError, RecursionError) as error:
        raise DicecourtError(f"{path}: {_NOT_RESULTS} with --format json: {error}") from None
    if not isinstance(document, dict) or "standings" not in document:
        raise DicecourtError(f"{path}: {_NOT_RESULTS}: it has no standings")
    setup = document.get("setup")
    if isinstance(setup, dict) and setup.get("version") != SETUP_VERSION:
        version = quoted(str(setup.get("version")))
        raise DicecourtError(f"{path}: its setup is of version {version}; this release reads {SETUP_VERSION}")
    try:
        return msgspec.convert(document, Results, str_keys=True)
    except msgspec.ValidationError as error:
        raise DicecourtError(f"{path}: {key_and_cause(error) if setup else _lacks_setup()}") from None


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


def game_played(results: Results, setup: RunSetup, catalog: Catalog, boards: Sequence[str]) -> Game:
    """The board is found by its hash, among those given or else the game's own."""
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
