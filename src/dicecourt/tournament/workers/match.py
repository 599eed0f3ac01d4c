"""Plays one game: the loop that every decision of a tournament goes through."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from dicecourt.core.engine import constants
from dicecourt.core.engine.player import (
    DEFAULT_GAME_SECONDS,
    DEFAULT_MOVE_SECONDS,
    Forfeit,
    Player,
    Recorder,
    SeatRecorder,
)
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import EngineState
from dicecourt.entrants.hosting.limits import SECOND, Limits
from dicecourt.support import bitsets, clock, native
from dicecourt.support.processes import peak_memory
from dicecourt.tournament.workers import heartbeat as slot
from dicecourt.tournament.workers.sharing import InDoubt, has_threads

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

    from dicecourt.entrants.hosting.remote import RemotePlayer


_FOREVER = 1e9  # seconds, and still 64 bits as nanoseconds
_SLOW = 1_000_000  # after a call of this many nanoseconds, a look at the memory costs little in comparison
_THOUGHT = 50_000  # a shorter call cannot have waited long for the processor, and its CPU time is not worth reading
_THREAD_START = 10_000  # a shorter call cannot have started a thread
_REMOTE_GRACE = 3_000_000_000  # a remote player keeps its own deadline; the supervisor's is only a backstop


def timeout_of(heartbeat: Sequence[int], limits: Limits, now: int, trace: str = "") -> Forfeit:
    """Return the forfeit for the call that a heartbeat shows."""
    limit = heartbeat[slot.LIMIT]
    if limit == slot.LOAD_TIME:
        return Forfeit(
            "timeout", f"it took more than {limits.load_time:g} s to load; --load-time raises the limit", trace
        )
    option = f"--game-time {limits.game_time:g}" if limit == slot.GAME_TIME else f"--move-time {limits.move_time:g}"
    forfeit = Forfeit("timeout", f"it outlasted {option}", trace)
    forfeit.took = now - heartbeat[slot.CALLED_AT] if heartbeat[slot.CALLED_AT] else 0
    return forfeit


class Match:
    """Keeps the clocks, and keeps the heartbeat up to date so that a supervisor can tell who stalled or died."""

    def __init__(
        self, memory: "WriteableBuffer", limits: Limits | None, clocks: tuple[float, float] | None = None
    ) -> None:
        self.memory = memory
        self.heartbeat = native.integers(memory)
        self.limits = limits
        seconds = (limits.move_time, limits.game_time, limits.load_time) if limits else (_FOREVER,) * 3
        self.move_time, self.game_time, self.load_time = [int(min(each, _FOREVER) * SECOND) for each in seconds]
        told = seconds[:2] if limits else clocks or (DEFAULT_MOVE_SECONDS, DEFAULT_GAME_SECONDS)
        self.told_move_time, self.told_game_time = [float(min(each, _FOREVER)) for each in told]
        self.decisions = self.seat = self.cpu_before = 0
        if not native.COMPILED:
            self.spent = native.zeros(constants.MAX_SEATS)
            self.longest = native.zeros(constants.MAX_SEATS)
            self.cpu = native.zeros(constants.MAX_SEATS)
            self.timed = native.zeros(constants.MAX_SEATS)
            self.asked = native.zeros(constants.MAX_SEATS)
            self.setting_up = native.zeros(constants.MAX_SEATS)
            self.starting = native.zeros(constants.MAX_SEATS)

    def reset(self, game: int) -> None:
        self.decisions = self.begun = self.stood_in = 0
        self.unannounced_forfeits: list[tuple[int, str]] = []
        self.heartbeat[slot.GAME] = game
        self.heartbeat[slot.DEADLINE] = 0
        self.heartbeat[slot.SEAT] = constants.NOBODY
        self.heartbeat[slot.CALLED_AT] = 0
        for seat in range(constants.MAX_SEATS):
            self.spent[seat] = self.longest[seat] = self.timed[seat] = self.asked[seat] = self.setting_up[seat] = 0
            self.cpu[seat] = 0

    def start_loading(self, seat: int, remote: bool) -> None:
        self.seat = self.heartbeat[slot.SEAT] = seat
        self.heartbeat[slot.LIMIT] = slot.LOAD_TIME
        self.heartbeat[slot.CALLED_AT] = 0
        grace = self.move_time + 10 * _REMOTE_GRACE if remote else 0
        self.heartbeat[slot.DEADLINE] = clock.now() + self.load_time + grace

    def stop_clock(self) -> None:
        self.heartbeat[slot.DEADLINE] = 0

    def play(
        self,
        state: EngineState,
        random_source: RandomSource,
        players: list[Player],
        seeds: list[int],
        log_writer: Recorder | None,
    ) -> None:
        """Play to the end of the game. If that raises `Forfeit`, `seat` is whose it is, and another call goes on."""
        while self.begun < state.players:
            self.begin(players[self.begun], state, self.begun, seeds[self.begun])
            self.begun += 1
        recorders = [player.recorder for player in players if player.recorder is not None]
        while self.unannounced_forfeits:
            seat, reason = self.unannounced_forfeits.pop(0)
            for recorder in recorders:
                recorder.note_forfeit(seat, reason)
        while not state.over:
            if state.chance:
                code = state.draw(random_source)
            else:
                code = state.nth_legal(0) if state.count_legal() == 1 else self.ask(players[state.seat], state)
                self.decisions += 1
            if log_writer is not None:
                log_writer.note(state, code)
            for recorder in recorders:
                recorder.note(state, code)
            state.push(code)

    def note_forfeit(self, seat: int, reason: str) -> None:
        """Note that a stand-in has taken this seat. The players are told once they have all begun."""
        self.unannounced_forfeits.append((seat, reason))
        self.stood_in = bitsets.plus(self.stood_in, seat)

    def begin(self, player: Player, state: EngineState, seat: int, seed: int) -> None:
        self.starting[seat] = 0
        if player.instant:
            player.begin(state, seat, seed)
            return
        if player.remote:
            self.start_loading(seat, True)
            player.prepare()
        start = self._start_clock(player, seat)
        player.begin(state, seat, seed)
        self.setting_up[seat] = self._time_since(player, start)
        if player.remote:
            self.starting[seat] = cast("RemotePlayer", player).start_allowance()
            cast("RemotePlayer", player).channel.cpu_used()

    def ask(self, player: Player, state: EngineState) -> int:
        seat = state.seat
        self.asked[seat] += 1
        if player.instant and (self.asked[seat] & 31 != 1 or bitsets.has(self.stood_in, seat)):
            code = player.pick(state)
        else:
            self._tell_clocks(player, seat)
            is_metered = not (player.instant or player.remote) and (
                self.longest[seat] > _THOUGHT or not self.timed[seat]
            )
            if is_metered:
                self.cpu_before = native.cpu_nanoseconds()
            start = self._start_clock(player, seat)
            code = player.pick(state)
            took = self._time_since(player, start)
            if self.starting[seat]:  # there is no telling its start from its thinking
                self.starting[seat] = 0
                cast("RemotePlayer", player).channel.cpu_used()
            else:
                if not player.remote:
                    self.cpu[seat] += self._cpu_of_call(took, is_metered) if took > _THOUGHT else took
                self.timed[seat] += 1
                self.spent[seat] += took
                self.longest[seat] = max(self.longest[seat], took)
        return code

    def _cpu_of_call(self, took: int, is_metered: bool) -> int:
        """Return a call's CPU time. If that clock was not read just before it, the last reading sets a limit."""
        before, self.cpu_before = self.cpu_before, native.cpu_nanoseconds()
        return self.cpu_before - before if is_metered else min(took, self.cpu_before - before)

    def _tell_clocks(self, player: Player, seat: int) -> None:
        if isinstance(player.recorder, SeatRecorder):
            recorder = player.recorder
            used = (self.spent[seat] + self.setting_up[seat]) * 1e-9
            recorder.move_time = self.told_move_time
            recorder.time_left = max(0.0, self.told_game_time - used)

    def show_end(self, player: Player, masked: EngineState, scores: tuple[float, ...]) -> None:
        """Show a bot the end of its game. It has the time of one move, whatever is left of its game's."""
        self._tell_clocks(player, masked.seat)
        start = clock.now()
        player.deadline = start + self.move_time
        self.seat = self.heartbeat[slot.SEAT] = masked.seat
        self.heartbeat[slot.LIMIT] = slot.MOVE_TIME
        self.heartbeat[slot.DEADLINE] = player.deadline + (_REMOTE_GRACE if player.remote else 0)
        player.show_end(masked, scores)
        self._time_since(player, start)

    def _start_clock(self, player: Player, seat: int) -> int:
        start = clock.now()
        left = self.game_time - self.spent[seat] - self.setting_up[seat]
        if not player.instant:
            player.deadline = start + min(self.move_time, left) + self.starting[seat]
            self.heartbeat[slot.CALLED_AT] = start
            self.seat = self.heartbeat[slot.SEAT] = seat
            self.heartbeat[slot.LIMIT] = slot.GAME_TIME if left < self.move_time else slot.MOVE_TIME
            self.heartbeat[slot.DEADLINE] = player.deadline + (_REMOTE_GRACE if player.remote else 0)
        return start

    def _time_since(self, player: Player, start: int) -> int:
        now = clock.now()
        if not player.instant:
            if now - start > _THREAD_START and not player.remote and self.heartbeat[slot.MEMORY_ALLOWED]:
                if has_threads():
                    raise InDoubt
                if now - start > _SLOW:
                    self.check_memory()
            self.heartbeat[slot.DEADLINE] = 0
            if now > player.deadline:
                raise self.timeout()
        return now - start

    def timeout(self, trace: str = "") -> Forfeit:
        assert self.limits is not None
        return timeout_of(memoryview(self.memory).cast("B").cast("q"), self.limits, clock.now(), trace)

    def check_memory(self) -> None:
        if 0 < self.heartbeat[slot.MEMORY_ALLOWED] < peak_memory(os.getpid()):
            raise InDoubt

    def add_cpu_of(self, player: "RemotePlayer", seat: int) -> None:
        """Charge a bot in a process of its own for all that the process has done since its game began."""
        self.cpu[seat] += player.channel.cpu_used()

    def add_thinking(self, table: tuple[int, ...], clocks: dict[int, list[int]]) -> None:
        """Add this game to each entrant's timed decisions, their nanoseconds, the longest, and their CPU time."""
        for seat in range(len(table)):
            totals = clocks[table[seat]]
            totals[0] += self.timed[seat]
            totals[1] += self.spent[seat]
            totals[2] = max(totals[2], self.longest[seat])
            totals[3] += self.cpu[seat]

    def thinking(self, seat: int) -> tuple[int, int, int]:
        return self.timed[seat], self.spent[seat], self.longest[seat]
