"""`replay --bot`: puts one's own bot through a logged game, by default in this process, where a debugger works."""

import contextlib
import os
import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from dicecourt.core.engine.constants import FIRST_CHANGE
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import load_here
from dicecourt.referee.moments import IllegalGame, find_game
from dicecourt.referee.transcripts.heading import Heading
from dicecourt.referee.transcripts.passages import Passage, text_passages
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import STORE_FILE
from dicecourt.support.words import listing, quoted
from dicecourt.tournament.continuing import kept_in
from dicecourt.tournament.results.standings import Results, schedule_of
from dicecourt.tournament.store.database import holds_league
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.stored import load_results, stored_manifest, stored_transcript
from dicecourt.tournament.verify.bot import entry_that_played, lineup_for, load_copy, resolver_for
from dicecourt.tournament.verify.published import read_results
from dicecourt.tournament.workers import heartbeat
from dicecourt.tournament.workers.choice_checker import ChoiceChecker, Difference
from dicecourt.tournament.workers.in_process import InProcess
from dicecourt.tournament.workers.match import Match


@dataclass(frozen=True)
class BotReplay:
    label: str
    choices: int  # how many the bot was asked for
    differences: list[Difference]
    forfeit: str  # how the bot forfeited here, with any traceback; empty if it did not
    is_seeded: bool  # the bot was given the seed that it had in the run
    times: list[tuple[float, int]]  # the seconds that each answer took, and its turn


class Stored(NamedTuple):
    """A folder that `--out` wrote, with the settings that it kept."""

    manifest: Manifest
    settings: dict[str, Any]

    @classmethod
    def at(cls, path: str | None) -> "Stored | None":
        manifest = stored_manifest(path) if path else None
        return cls(manifest, kept_in(path, manifest)) if path and manifest else None


def replay_bot(
    file: str,
    game: int,
    bot: str,
    results: str | None,
    sandbox: bool | None,
    boards: Sequence[str],
    options: Mapping[str, str],
    plugins: Sequence[str],
) -> BotReplay:
    """Ask a bot again for its decisions in one recorded game.

    `file` is a log or a stored folder. A folder gives its settings, and each label's entry.
    """
    is_stored = Path(file, STORE_FILE).is_file()
    stored = Stored.at(file if is_stored else results)
    kept = stored.settings if stored else {}
    boards = boards or list(filter(os.path.exists, filter(None, [kept.get("board")])))
    rulebook = Rulebook(boards, options, plugins or kept.get("plugins", ()))
    refereed = RefereedGame(_stored_game(file, game) if is_stored else find_game(file, game, rulebook), rulebook)
    heading, record = _whole_game(refereed, f"{file}: game {game}")
    label, _, source = bot.partition("=")
    if not (label and (source or stored)):
        raise DicecourtError("--bot takes LABEL=ENTRY, such as ann=mine.py")
    if label not in heading.names:
        raise DicecourtError(
            f"{file}: game {game} has no player {quoted(label)}; it has {listing(heading.names, 'and')}"
        )
    seat = heading.names.index(label)

    setup = None
    seed = 0
    entry_hash = ""
    if stored and is_stored:
        setup = stored.manifest.setup
        schedule = stored.manifest.league_schedule if holds_league(file) else stored.manifest.schedule
        seed = schedule.bot_seeds(game - 1)[seat]
        entry_hash = dict(zip(setup.labels, stored.manifest.run_info.entry_hashes, strict=False)).get(label, "")
    elif results:
        run = load_results(results) if os.path.isdir(results) else read_results(results)
        setup = run.setup
        seed = _bot_seed(run, heading, seat, f"{file}: game {game}")
        entry_hash = next((row.entry_hash for row in run.standings if row.name == label), "")

    folder = Path.cwd()
    if stored and not source:
        folder /= kept.get("folder", ".")
        source = stored.manifest.run_info.sources_by_label()[label]
    is_sandboxed = bool(stored and stored.manifest.is_sandboxed) if sandbox is None else sandbox
    resolver = resolver_for(heading.game, rulebook.catalog, setup, is_sandboxed, folder)
    entry = entry_that_played(source, entry_hash, resolver)
    if entry.command and record.start is not None:
        raise DicecourtError(f"{file}: game {game} starts from a position, and a program can only follow a whole game")
    if entry_hash not in ("", entry.digest):
        warnings.warn(
            f"{source} is not the entry that played as {label}: its hash differs", DicecourtWarning, stacklevel=2
        )

    lineup = lineup_for(entry, heading.game, rulebook.catalog, setup, is_sandboxed)
    with _confined(lineup) if is_sandboxed else _here(lineup) as (match, player):
        checker = ChoiceChecker(record, seat, match, player, seed)
        checker.run()
    how = ""
    if forfeit := checker.forfeit:
        how = f"turn {checker.turn}: it forfeits ({forfeit.reason}): {forfeit.detail}\n{forfeit.trace}".rstrip()
    return BotReplay(label, checker.asked, checker.differences, how, setup is not None, checker.times)


def _stored_game(folder: str, number: int) -> Passage:
    if not (text := stored_transcript(folder, number)):
        raise DicecourtError(f"{folder}: it holds no transcript of game {number}")
    passage = next(text_passages(folder, [text]))
    assert isinstance(passage, Passage)
    return passage


def _whole_game(refereed: RefereedGame, place: str) -> tuple[Heading, GameRecord]:
    if refereed.replayer is None or refereed.fault():
        raise IllegalGame(str(refereed.fault()))
    record = refereed.replayer.record
    if refereed.completion:
        raise DicecourtError(f"{place} has gaps, so what a bot saw in it is not known")
    if any(event.codes[0] >= FIRST_CHANGE for event in record.events()):
        raise DicecourtError(f"{place} has changes, which no bot can be told of")
    return refereed.heading, record


@contextlib.contextmanager
def _confined(lineup: Lineup) -> Iterator[tuple[Match, Player]]:
    with InProcess(lineup) as host:
        load_copy(host, 0)
        yield host.runner.match, host.runner.players[0]


@contextlib.contextmanager
def _here(lineup: Lineup) -> Iterator[tuple[Match, Player]]:
    """Load the bot with no limits. It has no rival to be kept apart from, so a Python bot shares this process."""
    entry = lineup.entries[0]
    with contextlib.redirect_stdout(sys.stderr):
        try:
            player = (replace(lineup, limits=None).load(0) if entry.command else load_here(entry, lineup.game))[0]
        except Forfeit as forfeit:
            raise DicecourtError(f"{entry.source} cannot be loaded: {forfeit.detail}") from None
        with contextlib.closing(player):
            yield Match(bytearray(8 * heartbeat.LENGTH), None, lineup.clocks), player


def _bot_seed(run: Results, heading: Heading, seat: int, place: str) -> int:
    number = next((header.value for header in heading.headers if header.key == "number"), "")
    schedule = schedule_of(run)
    index = int(number) - 1 if re.fullmatch(r"[1-9][0-9]{0,12}", number) else None
    if index is None or schedule.game_seed(index) != heading.seed or schedule.seats != len(heading.names):
        raise DicecourtError(f"{place} is not a game of those results: its number and seed do not fit them")
    return schedule.bot_seeds(index)[seat]
