"""Goes through a log and its run's schedule side by side, and adds up the results again."""

import contextlib
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from dicecourt.analysis.judges import Meters, judge_files
from dicecourt.core.game import Game
from dicecourt.referee.scanner import ROW, Template
from dicecourt.referee.stream import CleanGames, GameStream
from dicecourt.referee.transcripts.files import OnRead
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted, listing, quoted, suggestion
from dicecourt.tournament.results.adjusted import ADJUSTED_KEYS
from dicecourt.tournament.results.standings import Results, RunSetup, is_ranked_without_luck, schedule_of
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.results.verification import Discrepancy, Mismatch, Verification
from dicecourt.tournament.schedule.outcomes import OUTCOME, win_by
from dicecourt.tournament.schedule.seals import Seal, seal_fault
from dicecourt.tournament.schedule.tables import Table, rotated
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.stored import StoredGame, StoredShards, open_stored
from dicecourt.tournament.verify.bot import BotCheck, checking_bot
from dicecourt.tournament.verify.logged_game import check_against_schedule, difference_in_rules, outcome_of
from dicecourt.tournament.verify.luck import luck_in, why_not_recomputed
from dicecourt.tournament.verify.published import (
    check_figures,
    check_hashes,
    check_references,
    checked_setup,
    game_played,
    read_results,
    run_info_of,
    unconfirmed_in,
)
from dicecourt.tournament.verify.stages import check_stage, stages_by_first_deal

_MAX_KEPT = 4096


def verify_log(
    log: str | Path,
    results: str | Path | Results,
    *,
    bot: str | None = None,
    commitment: str | None = None,
    board: Paths = (),
    plugins: Paths = (),
    sandbox: bool | None = None,
    on_read: OnRead = None,
    judge: str | Path | None = None,
    skip_luck: bool = False,
    jobs: int | None = 1,
) -> Verification:
    """Check a log against the results of its run, as `dicecourt verify` does.

    :param log: The file that `--log` wrote.
    :param results: The run's `Results`, a file of its JSON, or its folder.
    :param bot: `LABEL=ENTRY`: also confirm this entrant's hash and every choice.
    :param commitment: What `seal` printed: also confirm that the seed comes from its secret.
    :param board: The board's file, if it is not one of the game's own.
    :param plugins: A folder of plugins, or several.
    :param sandbox: Take away the files and network of `bot`. The default, with the folder of a sandboxed run.
    :param on_read: Is told how many more bytes of the log have been read.
    :param judge: The file of the run's own judge, if it had one.
    :param skip_luck: Leave luck-adjusted figures unconfirmed. Recomputing them takes as long as `--adjust-luck` did.
    :param jobs: The processes that recompute them. None uses all cores.
    """
    name = "the results" if isinstance(results, Results) else str(results)
    stored = None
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
    if sandbox is None:
        sandbox = stored is not None and stored.manifest.is_sandboxed
    label, entry = (None, "") if bot is None else _label_and_entry(bot, setup.labels)
    rulebook = Rulebook(as_list(board), None, as_list(plugins))
    game = game_played(published, setup, rulebook.catalog, as_list(board))
    found = Verification(bot=label)
    logged = _Log(GameStream(rulebook, turns_by_line=True), str(log), on_read)
    stored_games = stored.games() if stored else None
    checker = _LogChecker(published, setup, game, logged, stored_games, found, bool(board))
    if isinstance(stored, StoredShards):
        checker.verdicts = stored.manifest.verdicts
    has_luck = setup.judge or any(getattr(row, key) is not None for row in published.standings for key in ADJUSTED_KEYS)
    if has_luck or judge:
        meters = Meters(judge_files(judge), setup.luck_depth)
        if reason := "--skip-luck was given" if skip_luck else why_not_recomputed(setup, game, meters):
            found.notes.append(f"the luck-adjusted figures were not recomputed, so they are not confirmed: {reason}")
        else:
            checker.measure_luck = partial(luck_in, rulebook=rulebook, meters=meters, jobs=jobs)
    if not checker.can_check_stages:
        found.notes.append("--settle went by those figures, so its stages, its stop and the places are not confirmed")
    try:
        run_info = run_info_of(published, setup.labels)
        check_hashes(published, setup, run_info)
        check_references(published, setup)
        if fault := seal_fault(setup.seal, run_info.seed, run_info.entry_hashes, commitment):
            raise Mismatch("seal", fault)
        if setup.seal:
            found.notes.append(_note_on(setup.seal, commitment))
            found.notes.append("a seal covers the entries' hashes, but not whose each is; --bot confirms one's own")
        with contextlib.ExitStack() as stack:
            if stored_games:  # its database must be closed by this thread, and not by a later garbage collection
                stack.callback(stored_games.close)
            if label is not None:
                entry_hash = run_info.entry_hashes[setup.labels.index(label)]
                checker.bot = stack.enter_context(
                    checking_bot(entry, entry_hash, game, rulebook.catalog, setup, sandbox, found)
                )
            totals = checker.add_up()
        with warnings.catch_warnings(action="ignore", category=DicecourtWarning):  # the run has already given them
            rebuilt = totals.results(run_info, published.engine, setup)
        found.digest = rebuilt.digest
        if found.games in checker.verdicts and found.games < published.games:
            found.notes.append(
                f"the log is of a comparison that needed {found.games:,} of the {published.games:,} stored games"
            )
        else:
            check_figures(published, rebuilt, with_luck=checker.measure_luck is not None)
    except Mismatch as mismatch:
        if mismatch.game is None:
            found.discrepancy = Discrepancy(mismatch.kind, mismatch.message, file=name)
        else:
            line = mismatch.line or logged.line
            found.discrepancy = Discrepancy(mismatch.kind, mismatch.message, mismatch.game, str(log), line)
    found.ok = found.discrepancy is None
    found.notes += unconfirmed_in(published, setup)
    found.notes += _caveats(setup, checker.bot)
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


def _caveats(setup: RunSetup, bot: BotCheck | None) -> Iterator[str]:
    if setup.only:
        yield f"these results are of game {setup.only} alone"
    elif setup.shard[1] > 1:
        yield "these results are of shard {}/{} alone".format(*setup.shard)
    if bot and (games := bot.doubtful_timeouts):
        yield (
            f"{counted(len(games), 'timeout')} did not happen here, but could on a slower machine: "
            f"see game {listing(games, 'and')}"
        )


_CleanGame = tuple[Template, tuple[int, ...], CleanGames, int]  # with its `ROW`, and its index among those games


class _Log:
    """The games of a log, one at a time."""

    def __init__(self, stream: GameStream, path: str, on_read: OnRead) -> None:
        self._stream = stream
        self.games = itertools.chain.from_iterable(map(self._one_by_one, stream.in_files([path], on_read)))
        self.line: int | None = None  # where the game that was last refereed in full starts

    @staticmethod
    def _one_by_one(games: CleanGames | RefereedGame) -> Iterable[_CleanGame | RefereedGame]:
        if isinstance(games, RefereedGame):
            return [games]
        return zip(games.templates, ROW.iter_unpack(games.rows), itertools.repeat(games), itertools.count())

    def has_ended(self) -> bool:
        coming = list(itertools.islice(self.games, 1))
        self.games = itertools.chain(coming, self.games)
        return not coming

    def in_full(self, game: _CleanGame | RefereedGame | None) -> RefereedGame | None:
        if isinstance(game, tuple):
            (game,) = self._stream.referee_slowly(game[2].passage(game[3]))
        self.line = game.source.line if game else None
        return game


class _LogChecker:
    def __init__(
        self,
        published: Results,
        setup: RunSetup,
        game: Game,
        log: _Log,
        stored: Iterator[StoredGame] | None,
        found: Verification,
        has_board_file: bool,
    ) -> None:
        self._published = published
        self._setup = setup
        self._game = game
        self._log = log
        self._stored = stored
        self._found = found
        self._schedule = schedule_of(published)
        self._has_board_file = has_board_file
        self._deals = range(setup.games // setup.seats)[setup.shard[0] - 1 :: setup.shard[1]]
        self.verdicts: tuple[int, ...] = ()  # the log of a comparison may end after any of these games
        self.bot: BotCheck | None = None
        self.measure_luck: Callable[[list[Passage]], Iterable[int]] | None = None
        self._unmeasured: list[Passage] = []
        self._names: dict[Table, tuple[str, ...]] = {}
        self._fitting: dict[Template, tuple[str, ...] | None] = {}  # each one's players, if all else is as in the run

    @property
    def can_check_stages(self) -> bool:
        return self.measure_luck is not None or not is_ranked_without_luck(self._setup)

    def add_up(self) -> Totals:
        schedule = self._schedule
        seats = self._setup.seats
        only = self._setup.only
        totals = Totals.for_schedule(schedule, self._setup.anchor)
        if only:
            deal, rotation = divmod(only - 1, seats)
            deals = range(deal, deal + 1)
            table = rotated(next(schedule.seatings(deals)), rotation)
            packed = self._take(only, table)
            totals.add(Batch(deals, packed, tally=Tally.of_one(only - 1, table, packed)))
        else:
            all_seatings = schedule.seatings(self._deals)
            stages = stages_by_first_deal(schedule) if self.can_check_stages else {}
            stops = [*[games // seats for games in self.verdicts], *stages]
            ends = sorted({*range(0, len(self._deals), 1000), *stops, len(self._deals)})
            for start, end in itertools.pairwise(ends):
                deals = self._deals[start:end]
                if not deals or (self._found.games in self.verdicts and self._log.has_ended()):
                    break
                if start in stages:
                    check_stage(stages[start], schedule, totals.tally)
                seatings = list(itertools.islice(all_seatings, len(deals)))
                packed = b"".join(
                    [
                        self._take(deal * seats + at + 1, rotated(seating, at))
                        for deal, seating in zip(deals, seatings, strict=True)
                        for at in range(seats)
                    ]
                )
                luck = list(self.measure_luck(self._unmeasured)) if self.measure_luck else []
                self._unmeasured.clear()
                totals.add(Batch(deals, packed, tally=Tally.of(seats, deals, seatings, packed, luck), luck=luck))
        if extra := self._log.in_full(next(self._log.games, None)):
            number = _number_of(extra)
            if number is not None and self._is_scheduled(number):
                raise Mismatch("repeated", f"game {number} is repeated, after the last game", number)
            message = f"the log goes on after the last of the run's {counted(self._found.games, 'game')}"
            raise Mismatch("extra", message, number or self._found.games + 1)
        return totals

    def _is_scheduled(self, number: int) -> bool:
        only = self._setup.only
        return number == only if only else (number - 1) // self._setup.seats in self._deals

    def _take(self, number: int, table: Table) -> bytes:
        """Check that the log's next game is this one, and return its packed outcome."""
        game = next(self._log.games, None)
        names = self._names.get(table) or self._names_at(table)
        seed = self._schedule.game_seed(number - 1)
        outcome = None
        if isinstance(game, tuple) and number not in self._published.forfeited and not self.measure_luck:
            template, (_, line, _, number_plus_1, decisions, turns, low, high), _, _ = game
            if template not in self._fitting:
                self._fit(template)
            if self._fitting[template] == names and number_plus_1 == number + 1 and high << 64 | low == seed:
                outcome = win_by(template.winner), turns, decisions
                self._log.line = line
        outcome = outcome or self._check_in_full(self._log.in_full(game), number, names, seed)
        if self._stored is not None:
            kept = next(self._stored, None)
            if kept is None or kept.number != number:
                raise Mismatch("extra", f"game {number} is in the log, but not in the run's folder", number)
            if outcome != (kept.ending, kept.turns, kept.decisions):
                message = f"game {number} is altered: its ending or its length is not that in the run's folder"
                raise Mismatch("altered", message, number)
        self._found.games += 1
        return OUTCOME.pack(*outcome)

    def _names_at(self, table: Table) -> tuple[str, ...]:
        if len(self._names) == _MAX_KEPT:
            self._names.clear()
        names = self._names[table] = tuple([self._setup.labels[entrant] for entrant in table])
        return names

    def _fit(self, template: Template) -> None:
        """Decide once for each heading whether its games can pass without `_check_in_full`."""
        if len(self._fitting) == _MAX_KEPT:
            self._fitting.clear()
        record = template.record
        fits = (
            template.is_seeded
            and not template.is_unfinished
            and not difference_in_rules(record, self._game, self._setup)
        )
        has_hash = "board-hash" in template.headers or not self._game.board
        has_bot = self.bot and self._found.bot in record.names
        self._fitting[template] = record.names if fits and has_hash and not has_bot else None

    def _check_in_full(
        self, refereed: RefereedGame | None, number: int, names: tuple[str, ...], seed: int
    ) -> tuple[int, int, int]:
        """Return the game's ending, turns and decisions. Every message about a game comes from here."""
        if refereed is None:
            message = f"game {number} is missing: the log ends after {counted(self._found.games, 'game')}"
            raise Mismatch("missing", message, number)
        written = _number_of(refereed)
        if written is not None and written < number and self._is_scheduled(written):
            raise Mismatch("repeated", f"game {written} is repeated, in the place of game {number}", written)
        if written != number and (written is not None or refereed.replayer):
            other = "a game with no number" if written is None else f"game {written}"
            raise Mismatch("missing", f"game {number} is missing or out of order: {other} is in its place", number)
        board = refereed.headers.get("board")
        if not (refereed.replayer or self._has_board_file or board is None or board in self._game.boards):
            raise DicecourtError(f"game {number} names the board {quoted(board)}; give its file with --board")
        replayer = check_against_schedule(refereed, number, names, seed, self._game, self._setup)
        logged = outcome_of(replayer, number, self._setup, self._published.forfeited.get(number))
        if self.measure_luck:
            self._unmeasured.append(refereed.source)
        if self.bot:
            self.bot.follow(logged, self._schedule)
        return logged.ending, logged.turns, logged.decisions


def _number_of(refereed: RefereedGame) -> int | None:
    text = refereed.headers.get("number", "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else None
