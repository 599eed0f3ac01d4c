"""`replay --bot`: puts one's own bot through a logged game, in this process so that a debugger works."""

import contextlib
import os
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

from dicecourt.core.engine.constants import FIRST_CHANGE
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.entries.resolving import Resolver
from dicecourt.hosting.lineup import Lineup
from dicecourt.hosting.loading import load_here
from dicecourt.referee.replay import IllegalGame, find_game
from dicecourt.referee.verdicts import JudgedGame
from dicecourt.results.standings import Results, schedule_of
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.words import listing, quoted
from dicecourt.transcripts.heading import Heading
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workers import heartbeat
from dicecourt.workers.choice_checker import ChoiceChecker, Difference
from dicecourt.workers.match import Match
from dicecourt.workflows.report import load_results
from dicecourt.workflows.verify.published import read_results


@dataclass(frozen=True)
class BotReplay:
    label: str
    choices: int  # how many the bot was asked for
    differences: list[Difference]
    forfeit: str  # how the bot forfeited here, with any traceback; empty if it did not
    is_seeded: bool  # the bot was given the seed that it had in the run
    times: list[tuple[float, int]]  # the seconds that each answer took, and its turn


def replay_bot(
    file: str | Path, game: int, label: str, entry: str, results: str | Path | None, rulebook: Rulebook
) -> BotReplay:
    judged = JudgedGame(find_game(str(file), game, rulebook), rulebook)
    if judged.replayer is None or judged.fault():
        raise IllegalGame(str(judged.fault()))
    heading = judged.heading
    record = judged.replayer.record
    place = f"{file}: game {game}"
    if judged.completion:
        raise DicecourtError(f"{place} has gaps, so what a bot saw in it is not known")
    if any(event.codes[0] >= FIRST_CHANGE for event in record.events()):
        raise DicecourtError(f"{place} has changes, which no bot can be told of")
    if label not in heading.names:
        raise DicecourtError(f"{place} has no player {quoted(label)}; it has {listing(heading.names, 'and')}")
    seat = heading.names.index(label)
    run = _read_results(results) if results else None
    seed = _bot_seed(run, heading, seat, place) if run else 0
    resolver = Resolver(heading.game.name, rulebook.catalog, Path.cwd(), _warn)
    lineup = Lineup(heading.game, (resolver.resolve(entry),), plugins=rulebook.catalog.folders)
    if lineup.entries[0].command and record.start is not None:
        raise DicecourtError(f"{place} starts from a position, and a program can only follow a whole game")
    hashes = lineup.entries[0].digest, *lineup.entries[0].other_digests
    if run and {row.name: row.entry_hash for row in run.standings}.get(label) not in ("", *hashes):
        _warn(f"{entry} is not the entry that played as {label}: its hash differs")
    clocks = (run.setup.move_time, run.setup.game_time) if run and run.setup else None
    match = Match(bytearray(8 * heartbeat.LENGTH), None, clocks)  # the bot is told the clocks, but has no limits
    with contextlib.redirect_stdout(sys.stderr), contextlib.closing(_load(lineup)) as bot:
        checker = ChoiceChecker(record, seat, match, bot, seed)
        checker.run()
    how = ""
    if forfeit := checker.forfeit:
        how = f"turn {checker.turn}: it forfeits ({forfeit.reason}): {forfeit.detail}\n{forfeit.trace}".rstrip()
    return BotReplay(label, checker.asked, checker.differences, how, run is not None, checker.times)


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=2)


def _load(lineup: Lineup) -> Player:
    """Load the bot here. There is no rival to keep it apart from, so any Python bot can share this process."""
    (entry,) = lineup.entries
    try:
        return (lineup.load(0) if entry.command else load_here(entry, lineup.game))[0]
    except Forfeit as forfeit:
        raise DicecourtError(f"{entry.source} cannot be loaded: {forfeit.detail}") from None


def _read_results(path: str | Path) -> Results:
    return load_results(path) if os.path.isdir(path) else read_results(path)


def _bot_seed(run: Results, heading: Heading, seat: int, place: str) -> int:
    number = next((header.value for header in heading.headers if header.key == "number"), "")
    schedule = schedule_of(run)
    index = int(number) - 1 if re.fullmatch(r"[1-9][0-9]{0,12}", number) else None
    if index is None or schedule.game_seed(index) != heading.seed or schedule.seats != len(heading.names):
        raise DicecourtError(f"{place} is not a game of those results: its number and seed do not fit them")
    return schedule.bot_seeds(index)[seat]
