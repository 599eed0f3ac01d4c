"""Puts one entrant through its logged games. The log plays the other seats.

Unlike `replay --bot`, it plays on a `Match`, since the bot must meet the run's clocks for a timeout to be confirmed.
"""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from dicecourt.catalog import Catalog
from dicecourt.core.engine import constants
from dicecourt.core.engine.player import Forfeit, Player, Recorder
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.entries.resolving import Resolver
from dicecourt.hosting.limits import DEFAULT_LOAD_SECONDS, SECOND, Limits
from dicecourt.hosting.lineup import Lineup
from dicecourt.referee.rehearsal import is_choice
from dicecourt.referee.replayer import opening_of
from dicecourt.results.standings import RunSetup
from dicecourt.results.verification import Mismatch, Verification
from dicecourt.schedule import outcomes
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.listener import WarningListener
from dicecourt.workers import game_end
from dicecourt.workers.game_runner import GameRunner
from dicecourt.workers.in_process import InProcess
from dicecourt.workflows.verify.cursor import Cursor
from dicecourt.workflows.verify.logged_game import LoggedGame

_SLOWER_MACHINE = 10  # a timeout is believed if a machine this many times slower would have had it


class _Departure(Exception):
    """The game is about to leave the log, by this code."""


class _Script(Recorder):
    """Holds each event, as it is played, to the log."""

    def __init__(self, logged: LoggedGame, seat: int) -> None:
        self.cursor, self.seat = Cursor(logged.replayer.record), seat
        self.choices = 0
        self.noted_at = time.monotonic()

    def is_forfeit_of(self, seat: int) -> bool:
        return self.cursor.next_event() == (seat, constants.FORFEIT)

    def note(self, state: EngineState, code: int) -> None:
        cursor = self.cursor
        if (
            cursor.next_event()[1] in (constants.FORFEIT, constants.PASS)
            if state.chance
            else code != cursor.code_for(state)
        ):
            raise _Departure(code)
        self.choices += is_choice(state, self.seat)
        if code != constants.PASS:
            cursor.advance()
        self.noted_at = time.monotonic()


class _LoggedPlayer(Player):
    def __init__(self, script: _Script, seat: int) -> None:
        super().__init__()
        self.instant = True
        self._script, self._seat = script, seat

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        if self._script.is_forfeit_of(seat):
            raise _LoggedForfeit(seat)

    def pick(self, state: EngineState) -> int:
        self.begin(state, self._seat, 0)
        code = self._script.cursor.code_for(state)
        if not state.allows(code):
            raise _Departure(code)
        return code


class _LoggedForfeit(Exception):
    """Of the rival in this seat."""


class BotCheck:
    def __init__(self, runner: GameRunner, label: str, setup: RunSetup, found: Verification) -> None:
        self._runner, self._label, self._setup, self._found = runner, label, setup, found
        self.doubtful_timeouts: list[int] = []  # games

    def follow(self, logged: LoggedGame, bot_seeds: list[int]) -> None:
        """Raises `Mismatch` unless the bot does all that the log says it did."""
        record, match, bot = logged.replayer.record, self._runner.match, self._runner.players[0]
        if self._label not in record.names:
            return
        assert record.seed is not None
        seat = record.names.index(self._label)
        script, state, source = _Script(logged, seat), opening_of(record), SeededSource(record.seed)
        players = [bot if each == seat else _LoggedPlayer(script, each) for each in range(len(record.names))]
        match.reset(0)
        while not state.over:
            try:
                match.play(state, source, players, bot_seeds, script)
                break
            except _LoggedForfeit as forfeit:
                script.cursor.advance()
                if logged.replayer.is_forfeited and not script.cursor.waiting:
                    break
                match.note_forfeit(forfeit.args[0], logged.forfeits[forfeit.args[0]])
            except Forfeit as forfeit:
                self._check_forfeit(logged, script, state, forfeit)
                break
            except _Departure as departure:
                self._check_departure(logged, script, state, departure.args[0])
                break
        match.stop_clock()
        self._finish(logged, seat, state)
        self._found.bot_games += 1
        self._found.bot_choices += script.choices

    def _finish(self, logged: LoggedGame, seat: int, state: EngineState) -> None:
        """A bot hears how each game ended, as it did in the run."""
        replayer, bot = logged.replayer, self._runner.players[0]
        last = replayer.forfeiters[-1] if replayer.is_forfeited else None
        if bot.remote and (seat not in logged.forfeits or seat == last):
            seats = self._setup.seats
            scores = [share / outcomes.point(seats) for share in outcomes.shares(logged.ending, seats)]
            bot.finish(scores, "" if last is None else f"{replayer.record.names[last]} forfeit {logged.forfeits[last]}")
        if seat not in logged.forfeits and seat < self._runner.match.begun and bot.wants_end():
            forfeit = None if last is None else (last, logged.forfeits[last])
            game_end.show(self._runner.match, bot, state, seat, logged.ending, logged.number, forfeit)

    def _check_forfeit(self, logged: LoggedGame, script: _Script, state: EngineState, forfeit: Forfeit) -> None:
        if not (script.is_forfeit_of(script.seat) and logged.forfeits[script.seat] == forfeit.reason):
            cause = "this machine may be slower than the run's" if forfeit.reason == "timeout" else forfeit.detail
            raise self._mismatch(logged, script, state, f"forfeits ({forfeit.reason}: {cause})")

    def _check_departure(self, logged: LoggedGame, script: _Script, state: EngineState, code: int) -> None:
        was_asked = is_choice(state, script.seat)
        did = (
            f"chooses '{script.cursor.record.game.spell(code, state.names)}'" if was_asked else "has no choice to make"
        )
        if was_asked and script.is_forfeit_of(script.seat) and logged.forfeits[script.seat] == "timeout":
            took, spent = time.monotonic() - script.noted_at, self._runner.match.thinking(script.seat)[1] / SECOND
            if max(took / self._setup.move_time, spent / self._setup.game_time) * _SLOWER_MACHINE >= 1:
                self.doubtful_timeouts.append(logged.number)
                return
            did += f" in {took:.2g} s of the {self._setup.move_time:g} s allowed (only a stalled machine explains that)"
        raise self._mismatch(logged, script, state, did)

    def _mismatch(self, logged: LoggedGame, script: _Script, state: EngineState, did: str) -> Mismatch:
        (seat, code), record = script.cursor.next_event(), script.cursor.record
        written = "no more"
        if script.cursor.waiting:
            event = (
                f"forfeit {logged.forfeits[seat]}"
                if code == constants.FORFEIT
                else record.game.spell(code, state.names)
            )
            written = f"'{state.names[seat]} {event}'"
        message = f"game {logged.number}, turn {state.turns + 1}: the log has {written}, but {self._label} {did}"
        return Mismatch(
            "choice", message, logged.number, script.cursor.waiting[-1].line if script.cursor.waiting else None
        )


@contextlib.contextmanager
def checking_bot(
    given: str, entry_hash: str, game: Game, catalog: Catalog, setup: RunSetup, sandbox: bool, found: Verification
) -> Iterator[BotCheck]:
    """The bot has a process of its own, so that one which hangs or dies does so as it did in the run."""
    assert found.bot is not None
    resolver = Resolver(game.name, catalog, Path.cwd(), WarningListener().notice, (), sandbox)
    try:
        entry = resolver.resolve(given)
    except DicecourtError as error:
        raise DicecourtError(f"{given} cannot be loaded: {error}") from None
    if not entry_hash:
        found.notes.append(f"release 1.0 stored no entry hash, so only the choices of {found.bot} are confirmed")
    elif entry.digest != entry_hash:
        hashes = f"its hash is {entry.digest}, and the results have {entry_hash[:64]}"
        raise Mismatch("entry", f"{given} is not the entry that played as {found.bot}: {hashes}")
    limits = Limits.of_flags(setup.move_time, setup.game_time, setup.memory, setup.load_time or DEFAULT_LOAD_SECONDS)
    clocks = setup.move_time, setup.game_time
    had_limits = setup.isolate or not setup.only
    lineup = Lineup(game, (entry,), limits if had_limits else None, True, sandbox, catalog.folders, clocks=clocks)
    if sandbox:
        from dicecourt.hosting.sandbox import check_available

        check_available(lineup.host_settings)
    with InProcess(lineup) as host:
        if isinstance(loaded := host.load(0), Forfeit):
            raise DicecourtError(f"{given} cannot be loaded: {loaded.detail}")
        yield BotCheck(host.runner, found.bot, setup, found)
