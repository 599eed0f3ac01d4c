"""Walks a log and its run's schedule side by side, and adds up the results again."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from dicecourt.core.game import Game
from dicecourt.referee.stream import GameStream, StreamedGame
from dicecourt.results.adjusted import ADJUSTED_KEYS
from dicecourt.results.standings import Results, RunSetup, Totals, schedule_of
from dicecourt.results.verification import Discrepancy, Mismatch, Verification
from dicecourt.schedule.outcomes import OUTCOME
from dicecourt.schedule.seals import Seal, seal_fault
from dicecourt.schedule.tables import Table, rotated
from dicecourt.schedule.tally import Batch, Tally
from dicecourt.store.reading import StoredGame, open_stored
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted, listing, quoted, suggestion
from dicecourt.transcripts.files import OnRead
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workflows.verify.bot_check import BotCheck, checking_bot
from dicecourt.workflows.verify.figures import hold_to_log, run_info_of
from dicecourt.workflows.verify.logged_game import hold_to_schedule, outcome_of
from dicecourt.workflows.verify.published import checked_setup, game_played, read_results


def verify_log(
    log: str | Path,
    results: str | Path | Results,
    *,
    bot: str | None = None,
    commitment: str | None = None,
    board: Paths = (),
    plugins: Paths = (),
    sandbox: bool = False,
    on_read: OnRead = None,
) -> Verification:
    """Hold a log to the results of its run, as `dicecourt verify` does.

    :param log: The file that `--log` wrote.
    :param results: The run's `Results`, a file of its JSON, or its folder.
    :param bot: `LABEL=ENTRY`: also confirm this entrant's hash and every choice.
    :param commitment: What `seal` printed: also confirm that the seed comes from its secret.
    :param board: The board's file, if it is not one of the game's own.
    :param plugins: A folder of plugins, or several.
    :param sandbox: Take away the files and network of `bot`.
    :param on_read: Is told how many more bytes of the log have been read.
    """
    name, stored = "the results" if isinstance(results, Results) else str(results), None
    if isinstance(results, Results):
        published = results
    elif os.path.isdir(results):
        stored = open_stored(results)
        published = stored.results()
    else:
        published = read_results(results)
    setup = checked_setup(published, name)
    if sandbox and bot is None:
        raise DicecourtError("--sandbox is for the bot that --bot names; without that, no bot is run")
    label, entry = (None, "") if bot is None else _label_and_entry(bot, setup.labels)
    rulebook = Rulebook(as_list(board), None, as_list(plugins))
    game = game_played(published, setup, rulebook.catalog, as_list(board))
    found = Verification(bot=label)
    streamed = GameStream(rulebook).in_files([str(log)], on_read)
    walk = _Walk(published, setup, game, streamed, stored.games() if stored else None, found, bool(board))
    try:
        run_info = run_info_of(published, setup.labels)
        if fault := seal_fault(setup.seal, run_info.seed, run_info.entry_hashes, commitment):
            raise Mismatch("seal", fault)
        if any(getattr(row, key) is not None for row in published.standings for key in ADJUSTED_KEYS):
            found.notes.append("the luck-adjusted scores and ratings were not recomputed, so they are not confirmed")
        if setup.seal:
            found.notes.append(_note_on(setup.seal, commitment))
        with contextlib.ExitStack() as stack:
            if label is not None:
                entry_hash = run_info.entry_hashes[setup.labels.index(label)]
                walk.bot = stack.enter_context(
                    checking_bot(entry, entry_hash, game, rulebook.catalog, setup, sandbox, found)
                )
            totals = walk.add_up()
        with warnings.catch_warnings(action="ignore", category=DicecourtWarning):  # they were the run's to give
            rebuilt = totals.results(run_info, published.engine, setup)
        found.digest = rebuilt.digest
        hold_to_log(published, rebuilt)
    except Mismatch as mismatch:
        if mismatch.game is None:
            found.discrepancy = Discrepancy(mismatch.kind, mismatch.message, file=name)
        else:
            line = mismatch.line or walk.line
            found.discrepancy = Discrepancy(mismatch.kind, mismatch.message, mismatch.game, str(log), line)
    found.ok = found.discrepancy is None
    found.notes += _limits_of(setup, walk.bot)
    return found


def _label_and_entry(bot: str, labels: list[str]) -> tuple[str, str]:
    label, _, entry = bot.partition("=")
    if not entry:
        raise DicecourtError(f"--bot takes LABEL=ENTRY, such as {labels[0]}=mine.py, not {quoted(bot)}")
    if label not in labels:
        hint = suggestion(label, labels) or f"; there are {listing(labels, 'and')}"
        raise DicecourtError(f"--bot: no entrant is labelled {quoted(label)}{hint}")
    return label, entry


def _note_on(seal: Seal, commitment: str | None) -> str:
    if commitment is None:
        return "the run is sealed, which proves nothing until you give the published --commitment"
    if not seal.beacon:
        return "the seed comes from the commitment, but with no beacon the organiser could steer it through an entry"
    return f"the seed comes from the commitment and the beacon {seal.beacon!r}; compare that with its source"


def _limits_of(setup: RunSetup, bot: BotCheck | None) -> Iterator[str]:
    if setup.only:
        yield f"these results are of game {setup.only} alone"
    elif setup.shard[1] > 1:
        yield "these results are of shard {}/{} alone".format(*setup.shard)
    if bot and (games := bot.doubtful_timeouts):
        yield (
            f"{counted(len(games), 'timeout')} did not happen here, but could on a slower machine: "
            f"see game {listing(games, 'and')}"
        )


class _Walk:
    def __init__(
        self,
        published: Results,
        setup: RunSetup,
        game: Game,
        streamed: Iterator[StreamedGame],
        stored: Iterator[StoredGame] | None,
        found: Verification,
        has_board_file: bool,
    ) -> None:
        self._published, self._setup, self._game = published, setup, game
        self._streamed, self._stored, self._found = streamed, stored, found
        self._schedule, self._has_board_file = schedule_of(published), has_board_file
        self._deals = range(setup.games // setup.seats)[setup.shard[0] - 1 :: setup.shard[1]]
        self.bot: BotCheck | None = None
        self.line: int | None = None  # where the game in hand starts

    def add_up(self) -> Totals:
        schedule, seats, only = self._schedule, self._setup.seats, self._setup.only
        totals = Totals.for_schedule(schedule, self._setup.anchor)
        if only:
            deal, rotation = divmod(only - 1, seats)
            deals = range(deal, deal + 1)
            table = rotated(next(schedule.seatings(deals)), rotation)
            packed = self._take(only, table)
            totals.add(Batch(deals, packed, tally=Tally.of_one(only - 1, table, packed)))
        else:
            for deal, seating in zip(self._deals, schedule.seatings(self._deals), strict=True):
                deals = range(deal, deal + 1)
                packed = b"".join([self._take(deal * seats + at + 1, rotated(seating, at)) for at in range(seats)])
                totals.add(Batch(deals, packed, tally=Tally.of(seats, deals, [seating], packed)))
        if extra := self._next():
            number = _number_of(extra)
            if number is not None and self._is_scheduled(number):
                raise Mismatch("repeated", f"game {number} is repeated, after the last game", number)
            message = f"the log goes on after the last of the run's {counted(self._found.games, 'game')}"
            raise Mismatch("extra", message, number or self._found.games + 1)
        return totals

    def _next(self) -> StreamedGame | None:
        streamed = next(self._streamed, None)
        self.line = streamed.line if streamed else None
        return streamed

    def _is_scheduled(self, number: int) -> bool:
        only = self._setup.only
        return number == only if only else (number - 1) // self._setup.seats in self._deals

    def _take(self, number: int, table: Table) -> bytes:
        """The outcome of the log's next game, which must be this one."""
        streamed, schedule, setup = self._next(), self._schedule, self._setup
        if streamed is None:
            message = f"game {number} is missing: the log ends after {counted(self._found.games, 'game')}"
            raise Mismatch("missing", message, number)
        written = _number_of(streamed)
        if written is not None and written < number and self._is_scheduled(written):
            raise Mismatch("repeated", f"game {written} is repeated, in the place of game {number}", written)
        if written != number and (written is not None or streamed.replayer):
            other = "a game with no number" if written is None else f"game {written}"
            raise Mismatch("missing", f"game {number} is missing or out of order: {other} is in its place", number)
        board = streamed.headers.get("board")
        if not (streamed.replayer or self._has_board_file or board is None or board in self._game.boards):
            raise DicecourtError(f"game {number} names the board {quoted(board)}; give its file with --board")
        names = tuple([setup.labels[entrant] for entrant in table])
        replayer = hold_to_schedule(streamed, number, names, schedule.game_seed(number - 1), self._game, setup)
        logged = outcome_of(replayer, number, setup, self._published.forfeited.get(number))
        if self.bot:
            self.bot.follow(logged, schedule.bot_seeds(number - 1))
        outcome = logged.ending, logged.turns, logged.decisions
        if self._stored is not None:
            kept = next(self._stored, None)
            if kept is None or kept.number != number:
                raise Mismatch("extra", f"game {number} is in the log, but not in the run's folder", number)
            if outcome != (kept.ending, kept.turns, kept.decisions):
                message = f"game {number} is altered: its ending or its length is not that in the run's folder"
                raise Mismatch("altered", message, number)
        self._found.games += 1
        return OUTCOME.pack(*outcome)


def _number_of(streamed: StreamedGame) -> int | None:
    text = streamed.headers.get("number", "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else None
