"""`verify --bot`: puts one entrant through its logged games, with the seeds and limits that it had in the run."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.game import Game
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.entries.resolving import Resolver, splits
from dicecourt.entrants.hosting.limits import SECOND, Limits
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.sandbox import BuildSandbox, check_available
from dicecourt.entrants.intake.download import item_at
from dicecourt.entrants.intake.drafts import draft_of
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.processes import MEGABYTE
from dicecourt.tournament.listener import WarningListener
from dicecourt.tournament.results.standings import RunSetup
from dicecourt.tournament.results.verification import Mismatch, Verification
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.tables import Lane, Schedule
from dicecourt.tournament.settings import DEFAULT_LOAD_SECONDS
from dicecourt.tournament.verify.logged_game import LoggedGame
from dicecourt.tournament.workers.choice_checker import ChoiceChecker
from dicecourt.tournament.workers.game_runner import show_game_end
from dicecourt.tournament.workers.in_process import InProcess

_SLOWER_MACHINE = 10  # a timeout is believed if a machine this many times slower would have had it


class BotCheck:
    """As in the run, the bot has a copy for each rotation, and no copy is shown the same dice twice."""

    def __init__(self, host: InProcess, label: str, setup: RunSetup, found: Verification) -> None:
        self._host = host
        self._match = host.runner.match
        self._bot = host.runner.players[0]
        self._lanes: dict[int, Lane] = {}  # by rotation, the one that its copy has played in
        self._label = label
        self._setup = setup
        self._found = found
        self.doubtful_timeouts: list[int] = []  # the numbers of the games

    def follow(self, logged: LoggedGame, schedule: Schedule) -> None:
        """Raise `Mismatch` unless the bot does all that the log says it did in this game."""
        record = logged.replayer.record
        if self._label not in record.names:
            return
        seat = record.names.index(self._label)
        self._bot = self._copy_for(schedule.lane_of(*divmod(logged.number - 1, schedule.seats)))
        seed = schedule.bot_seeds(logged.number - 1)[seat]
        checker = ChoiceChecker(record, seat, self._match, self._bot, seed, stop_at_difference=True)
        checker.run()
        if checker.differences:
            self._check_difference(checker, logged.number, seat)
        self._show_end(checker, logged, seat)
        self._found.bot_games += 1
        self._found.bot_choices += checker.confirmed

    def _copy_for(self, lane: Lane) -> Player:
        rotation = lane[0]
        players = self._host.runner.players
        if rotation not in players:
            load_copy(self._host, rotation)
        if self._lanes.setdefault(rotation, lane) != lane:
            self._lanes[rotation] = lane
            players[rotation].close()  # it starts again for its next game
        return players[rotation]

    def _check_difference(self, checker: ChoiceChecker, number: int, seat: int) -> None:
        """Raise `Mismatch`, unless the log has a timeout that a slower machine could explain."""
        (difference,) = checker.differences
        setup = self._setup
        if forfeit := checker.forfeit:
            cause = "this machine may be slower than the run's" if forfeit.reason == "timeout" else forfeit.detail
            did = f"forfeits ({forfeit.reason}: {cause})"
        elif difference.chosen == "nothing":
            did = "has no choice to make"
        else:
            did = f"chooses '{difference.chosen}'"
            if difference.logged == "forfeit timeout":
                took = checker.seconds
                spent = self._match.thinking(seat)[1] / SECOND
                if max(took / setup.move_time, spent / setup.game_time) * _SLOWER_MACHINE >= 1:
                    self.doubtful_timeouts.append(number)
                    return
                did += f" in {took:.2g} s of the {setup.move_time:g} s allowed (only a stalled machine explains that)"
        logged = "no forfeit" if difference.logged == "no forfeit" else f"'{self._label} {difference.logged}'"
        message = f"game {number}, turn {difference.turn}: the log has {logged}, but {self._label} {did}"
        raise Mismatch("choice", message, number, difference.line)

    def _show_end(self, checker: ChoiceChecker, logged: LoggedGame, seat: int) -> None:
        """Tell the bot how the game ended, as the run did."""
        replayer = logged.replayer
        last = replayer.forfeiters[-1] if replayer.is_forfeited else None
        if self._bot.remote and (seat not in logged.forfeits or seat == last):
            seats = self._setup.seats
            scores = list(outcomes.scores(logged.ending, seats))
            event = "" if last is None else f"{replayer.record.names[last]} forfeit {logged.forfeits[last]}"
            self._bot.finish(scores, event)
        if seat not in logged.forfeits and checker.has_begun and self._bot.wants_end():
            forfeit = None if last is None else (last, logged.forfeits[last])
            show_game_end(self._match, self._bot, checker.state, seat, logged.ending, logged.number, forfeit)


@contextlib.contextmanager
def checking_bot(
    given: str, entry_hash: str, game: Game, catalog: Catalog, setup: RunSetup, sandbox: bool, found: Verification
) -> Iterator[BotCheck]:
    """Check the entry's hash and load it, in a process of its own so that it can hang or die as it did in the run."""
    assert found.bot is not None
    resolver = resolver_for(game, catalog, setup, sandbox, Path.cwd())
    try:
        entry = entry_that_played(given, entry_hash, resolver)
    except DicecourtError as error:
        raise DicecourtError(f"{given} cannot be loaded: {error}") from None
    if not entry_hash:
        found.notes.append(f"release 1.0 stored no entry hash, so only the choices of {found.bot} are confirmed")
    elif entry.digest != entry_hash:
        hashes = f"its hash is {entry.digest}, and the results have {entry_hash[:64]}"
        raise Mismatch("entry", f"{given} is not the entry that played as {found.bot}: {hashes}")
    with InProcess(lineup_for(entry, game, catalog, setup, sandbox)) as host:
        load_copy(host, 0)
        yield BotCheck(host, found.bot, setup, found)


def entry_that_played(given: str, entry_hash: str, resolver: Resolver) -> Entry:
    """Resolve an entry. A lone file or a notebook may have played as the folder that `intake` made of it."""
    file = next((split.path for split in splits(given) if os.path.isfile(resolver.folder / split.path)), None)
    if file and entry_hash:
        with tempfile.TemporaryDirectory() as work, contextlib.suppress(DicecourtError):
            item = item_at(resolver.folder / file)
            folder = draft_of([(item.name, item)], Path(work)).folder
            entry = resolver.resolve(f"{folder}{given.removeprefix(file)}").known_by([entry_hash])
            if entry.digest == entry_hash:
                return replace(entry, source=given)
    return resolver.resolve(given).known_by([entry_hash])


def resolver_for(game: Game, catalog: Catalog, setup: RunSetup | None, sandbox: bool, folder: Path) -> Resolver:
    if sandbox:
        check_available(game)
    confinement = BuildSandbox(setup.memory * MEGABYTE if setup else 0) if sandbox else None
    return Resolver(game.name, catalog, folder, WarningListener().notice, (), confinement)


def lineup_for(entry: Entry, game: Game, catalog: Catalog, setup: RunSetup | None, sandbox: bool) -> Lineup:
    """Return a copy of the entry for each seat, each in a process of its own and under the run's limits."""
    if setup is None:
        return Lineup(game, (entry,), None, True, sandbox, catalog.folders)
    # Release 1.1 gave 60 for a default that a long move time had raised, so that value is read generously.
    load_time = setup.load_time or DEFAULT_LOAD_SECONDS
    load_time = max(load_time, setup.move_time) if load_time == DEFAULT_LOAD_SECONDS else load_time
    limits = Limits(setup.move_time, setup.game_time, setup.memory * MEGABYTE, load_time)
    had_limits = setup.isolate or not setup.only
    clocks = setup.move_time, setup.game_time
    return Lineup(
        game, (entry,) * setup.seats, limits if had_limits else None, True, sandbox, catalog.folders, clocks=clocks
    )


def load_copy(host: InProcess, index: int) -> None:
    try:
        host.load(index)
    except Forfeit as forfeit:
        raise DicecourtError(f"{host.runner.lineup.entries[index].source} cannot be loaded: {forfeit.detail}") from None
