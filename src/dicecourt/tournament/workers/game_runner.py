"""Plays the games of a job in this process."""

import contextlib
import io
import os
import sys
from collections.abc import Iterable, Mapping, MutableSequence
from typing import TYPE_CHECKING, cast

from dicecourt.analysis.judges import Meters
from dicecourt.analysis.luck import LuckMeter
from dicecourt.core.engine.constants import NOBODY
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entries.edits import EditWatch
from dicecourt.entrants.hosting.limits import HOST_BYTES, SECOND
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import in_users_terms
from dicecourt.entrants.hosting.remote import RemotePlayer
from dicecourt.referee.transcripts.record import LogWriter
from dicecourt.support import native
from dicecourt.support.errors import DicecourtError
from dicecourt.support.processes import peak_memory, shortage_as_host_error, spare_files
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.outcomes import OUTCOME, Incident, Thinking, add_thinking
from dicecourt.tournament.schedule.tables import Table, rotated
from dicecourt.tournament.schedule.tally import Batch, Tally, first_of_each_kind, whole_luck
from dicecourt.tournament.workers import heartbeat as slot
from dicecourt.tournament.workers.cpu_meter import CpuMeter
from dicecourt.tournament.workers.jobs import Job, Plan
from dicecourt.tournament.workers.match import Match
from dicecourt.tournament.workers.sharing import InDoubt, has_other_children, surroundings

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_MAX_OPENINGS = 256


class GameRunner:
    """Holds the players that this process has loaded."""

    def __init__(
        self, lineup: Lineup, memory: "WriteableBuffer | None" = None, start_times: MutableSequence[int] | None = None
    ) -> None:
        self.lineup = lineup
        self._is_supervised = memory is not None
        memory = bytearray(8 * slot.LENGTH) if memory is None else memory
        self.match = Match(memory, lineup.limits, lineup.clocks)
        self.heartbeat = native.integers(memory)
        self.players: dict[int, Player] = {}
        self.hosted: set[int] = set()  # the entries whose own code has run in this worker
        self.edits = EditWatch(lineup.entries)
        self._start_times = [0] * len(lineup.entries) if start_times is None else start_times  # shared by a pool
        self._remote = set(filter(lineup.has_own_process, range(len(lineup.entries))))
        self._live = LiveBots(self.players)
        self._openings: dict[tuple[tuple[str, ...], int], EngineState] = {}
        self._seated: list[int] = []  # entries
        self._meter: CpuMeter | None = None  # of this game
        self._overruns: list[tuple[int, int]] = []  # each timeout of this job: its entrant and its nanoseconds
        self._log = io.BytesIO()  # kept for the next job, since fresh memory costs a page fault for each page
        self._luck: LuckMeter | None = None
        if lineup.judge_files:  # before any bot, which would be blamed for what the judge takes or changes as it loads
            with contextlib.suppress(DicecourtError):  # the first job reports it
                self._luck = Meters(lineup.judge_files, lineup.luck_depth).of(lineup.game)
        self._surroundings = surroundings()

    def speaker(self) -> int:
        """Return the entry whose bot is being called, or was last."""
        return self._seated[min(self.match.seat, len(self._seated) - 1)]

    def admit(self, entry: int) -> str:
        """Load a bot, make sure that it can start, and return what it calls itself. Raise `Forfeit` if it cannot."""
        self._take_seats([entry])
        name = self.load(entry)
        if isinstance(player := self.players[entry], RemotePlayer):
            self.match.start_loading(0, True)
            try:
                player.trial_start = self._start_times[entry] = player.try_out()
            except Forfeit as forfeit:
                raise self._with_limit_named(forfeit) from None
            finally:
                self.match.stop_clock()
        return name

    def _take_seats(self, entries: list[int]) -> None:
        self._seated = entries
        if self._remote:
            self._live.make_room([entry for entry in entries if entry in self._remote])

    def load(self, entry: int, seat: int = 0) -> str:
        """Load a bot, and return what it calls itself. Raise `Forfeit` if it cannot be loaded."""
        self.edits.check([entry])
        if self._is_supervised and self.lineup.shares_process(entry):
            self._host(entry)
        self.match.start_loading(seat, entry in self._remote)
        try:
            self.players[entry], name = self.lineup.load(entry)
        except Forfeit as forfeit:
            self._check_blame(entry)
            raise self._with_limit_named(forfeit) from None
        finally:
            self.match.stop_clock()
            self.edits.check([entry])
            self._check_surroundings([entry])
        if isinstance(player := self.players[entry], RemotePlayer):
            player.trial_start = self._start_times[entry]
        elif entry in self.hosted:
            self._check_resources()
        return name

    def _host(self, entry: int) -> None:
        """Note that an entry's code runs in this worker.

        All the bots in a worker together get the memory that one may use, so none can be over its limit unseen.
        """
        if not self.hosted and self.lineup.limits:
            self.heartbeat[slot.MEMORY_ALLOWED] = max(
                1, peak_memory(os.getpid()) + self.lineup.limits.memory - HOST_BYTES
            )
        self.hosted.add(entry)

    def _check_blame(self, entry: int) -> None:
        """Raise `InDoubt` if a bot that failed in the worker may have been tripped by another's code."""
        if entry in self.hosted and len(self.hosted) > 1:
            raise InDoubt([entry])

    def _check_surroundings(self, entries: Iterable[int]) -> None:
        if self.hosted and surroundings() != self._surroundings:
            raise InDoubt(self.hosted.intersection(entries))

    def _check_resources(self) -> None:
        self.match.check_memory()
        remote = [player.channel.process.pid for player in self.players.values() if isinstance(player, RemotePlayer)]
        if has_other_children(remote):
            raise InDoubt

    def _with_limit_named(self, forfeit: Forfeit) -> Forfeit:
        """Return the forfeit with the limit that it broke. A remote player knows only that its time ran out."""
        if forfeit.reason != "timeout" or forfeit.detail:
            return forfeit
        return self.match.timeout(in_users_terms(self.lineup.entries[self.speaker()], None, forfeit.trace))

    def close(self) -> None:
        for player in reversed(self.players.values()):  # a fork holds the pipes of those before it open
            player.close()

    def play(self, plan: Plan, job: Job) -> Batch:
        batch = Batch(job.deals)
        packed = bytearray()
        log = self._log
        log.seek(0)
        schedule = plan.schedule
        seatings = job.seatings(plan.schedule)
        seated = set[int]().union(*seatings)
        clocks = {entrant: [0, 0, 0, 0] for entrant in sorted(seated)}
        luck = self._luck_meter(plan)
        for game in job.games:
            deal, rotation = divmod(game, schedule.seats)
            number = job.deals[deal] * schedule.seats + rotation
            table = rotated(seatings[deal], rotation)
            self.match.reset(game)
            batch.incidents += self._play_game(plan, number, table, job.blamed, packed, log, luck)
            batch.log_ends.append(log.tell())
            if luck:
                batch.luck += whole_luck(luck.total)
            self.match.add_thinking(table, clocks)
            if meter := self._meter:
                batch.cpu += [(each, meter.used(at), self.match.thinking(at)[0]) for at, each in enumerate(table)]
                self._meter = None
        if self.hosted:  # a doubt has the whole job played again, so once is enough
            self._check_surroundings(self.hosted)
            self._check_resources()
        batch.incidents = first_of_each_kind(batch.incidents)
        batch.thinking = self._thinking(plan, clocks)
        self.edits.check(plan.entrants[entrant] for entrant in seated)
        batch.outcomes = bytes(packed)
        batch.log = bytes(log.getbuffer()[: log.tell()])
        if len(job.games) == len(job.deals) * schedule.seats:
            batch.tally = Tally.of(schedule.seats, job.deals, seatings, batch.outcomes, batch.luck)
        return batch

    def _thinking(self, plan: Plan, clocks: dict[int, list[int]]) -> dict[int, Thinking]:
        thinking = {}
        for entrant, (timed, spent, longest, cpu) in clocks.items():
            if timed and (player := self.players.get(plan.entrants[entrant])):
                thinking[entrant] = Thinking(timed, spent, longest, player.peak_memory(), timed, cpu)
        while self._overruns:
            entrant, took = self._overruns.pop()
            add_thinking(thinking, {entrant: Thinking(1, took, took)})
        return thinking

    def _luck_meter(self, plan: Plan) -> LuckMeter | None:
        if not plan.judge or plan.meters_cpu:
            return None
        self._luck = self._luck or Meters(self.lineup.judge_files, self.lineup.luck_depth).of(self.lineup.game)
        if self._luck.judge.version != plan.judge:
            raise DicecourtError(f"the judge has changed: a worker has {self._luck.judge.version}, not {plan.judge}")
        return self._luck

    def _play_game(
        self,
        plan: Plan,
        number: int,
        table: Table,
        blamed: Mapping[int, Forfeit],
        packed: bytearray,
        log: io.BytesIO,
        luck: LuckMeter | None,
    ) -> list[Incident]:
        """Play one game, add its outcome to `packed` and its transcript to `log`, and return its forfeits."""
        match = self.match
        names = tuple(map(plan.labels.__getitem__, table))
        state = self._opening(names, plan.max_turns)
        seed = plan.schedule.game_seed(number)
        source = SeededSource(seed)
        bot_seeds = plan.schedule.bot_seeds(number)
        log_writer = LogWriter(names) if plan.log_form else None
        if luck:
            luck.begin(state, seed, log_writer)
        players: list[Player] = []
        forfeits: dict[int, Forfeit] = {}
        decisive: tuple[int, str] | None = None  # the seat and reason of a forfeit that ended the game
        while not state.over:
            try:
                self._seat(players, plan, table, blamed)
                if plan.meters_cpu and not forfeits:
                    self._meter = CpuMeter(cast("list[RemotePlayer]", players))
                match.play(state, source, players, bot_seeds, luck or log_writer)
            except Forfeit as raised:
                seat = match.seat
                forfeits[seat] = self._charge(raised, table[seat], state)
                if log_writer:
                    log_writer.note_forfeit(seat, raised.reason)
                if plan.stand_in is None or len(forfeits) == len(table) - 1:  # the point is then decided
                    decisive = seat, raised.reason
                    break
                stand_in = plan.stand_in().player()
                players[seat : seat + 1] = [stand_in]  # a bot that failed to load has not been seated
                stand_in.begin(state, seat, bot_seeds[seat])
                match.note_forfeit(seat, raised.reason)
        reasons = {seat: each.reason for seat, each in forfeits.items()} if forfeits else {}
        ending = outcomes.ending_of(state.over, state.winner, reasons)
        self._end_game(players, state, names, ending, number, decisive)
        packed += OUTCOME.pack(ending, state.turns, match.decisions)
        if log_writer:
            game = self.lineup.game
            result = _result_word(ending, names)
            plays_on = len(forfeits) > (1 if decisive else 0)
            try:
                log.write(log_writer.transcript(game, state, number + 1, seed, result, plan.log_form, plays_on))
            except DicecourtError:
                if not plan.log_is_optional:
                    raise
        if not forfeits:
            return []
        return [Incident(number + 1, table[seat], *forfeit.args) for seat, forfeit in forfeits.items()]

    def _charge(self, raised: Forfeit, entrant: int, state: EngineState) -> Forfeit:
        """Stop the clock of the seat that has failed, and return its forfeit with all that is known of the cause."""
        self._check_blame(self._seated[self.match.seat])
        forfeit = self._with_limit_named(raised)
        self.match.stop_clock()
        if not forfeit.took:
            return forfeit
        self._overruns.append((entrant, forfeit.took))
        took = f"at turn {state.turns + 1}: that call had taken {forfeit.took / SECOND:.3g} s"
        return Forfeit(forfeit.reason, f"{forfeit.detail}, {took}", forfeit.trace)

    def _end_game(
        self,
        players: list[Player],
        state: EngineState,
        names: tuple[str, ...],
        ending: int,
        number: int,
        decisive: tuple[int, str] | None,
    ) -> None:
        """Tell the players how the game ended."""
        match = self.match
        for seat, player in enumerate(players):
            if player.remote:
                match.add_cpu_of(cast("RemotePlayer", player), seat)
                last_forfeit = f"{names[decisive[0]]} forfeit {decisive[1]}" if decisive else ""
                player.finish(list(outcomes.scores(ending, len(names))), last_forfeit)
        for seat, player in enumerate(players):
            if player.instant or seat >= match.begun:
                continue
            if player.wants_end() and seat not in outcomes.forfeits_in(ending):
                show_game_end(match, player, state, seat, ending, number + 1, decisive)

    def _opening(self, names: tuple[str, ...], max_turns: int) -> EngineState:
        """Return a new game's state. A built-in game's is copied, which is quicker than laying it out again."""
        game = self.lineup.game
        if not game.has_c_tables:
            return new_engine_state(game, names, max_turns)
        if (names, max_turns) not in self._openings:
            if len(self._openings) == _MAX_OPENINGS:
                self._openings.clear()
            self._openings[names, max_turns] = new_engine_state(game, names, max_turns)
        return self._openings[names, max_turns].clone()

    def _seat(self, players: list[Player], plan: Plan, table: Table, blamed: Mapping[int, Forfeit]) -> None:
        """Fill the seats that are still empty."""
        self._take_seats(list(map(plan.entrants.__getitem__, table)))
        for seat in range(len(players), len(table)):
            entry = self._seated[seat]
            if seat in blamed:
                self.match.start_loading(seat, False)
                raise blamed[seat]
            if entry not in self.players:
                self.load(entry, seat)
            players.append(self.players[entry])


def _result_word(ending: int, names: tuple[str, ...]) -> str:
    """Return what a transcript's `result:` says."""
    winner = outcomes.winner_in(ending)
    if winner != NOBODY:
        return names[winner]
    return "draw" if outcomes.is_draw(ending, len(names)) else "forfeit"


MAX_LIVE = 32  # whatever their size
_MAX_SMALL = 128
_ROOM_FOR_SMALL = 2 << 30  # bytes, for all of them together
_FILES_EACH = 2
_FILES_IN_RESERVE = 16  # for starting a process, and for imports


class LiveBots:
    """Closes the players that have waited longest. Such a player starts again before its next game."""

    def __init__(self, players: Mapping[int, Player]) -> None:
        self._players = players  # by entry
        self._live: dict[int, None] = {}  # entries, least recently used first
        self._most = 0

    def make_room(self, entries: list[int]) -> None:
        """Make room for these entries, which are about to run together."""
        if not self._most:
            with shortage_as_host_error():
                self._most = max(1, min(_MAX_SMALL, (spare_files() - _FILES_IN_RESERVE) // _FILES_EACH))
        for entry in entries:
            self._live[entry] = self._live.pop(entry, None)
        while len(self._live) > len(entries) and self._is_crowded():
            del self._live[oldest := next(iter(self._live))]
            if oldest in self._players:
                self._players[oldest].close()

    def _is_crowded(self) -> bool:
        if len(self._live) > self._most:
            return True
        sizes = (self._players[entry].peak_memory() for entry in self._live if entry in self._players)
        return len(self._live) > MAX_LIVE and sum(sizes) > _ROOM_FOR_SMALL


def show_game_end(
    match: Match,
    player: Player,
    state: EngineState,
    seat: int,
    ending: int,
    game: int,
    last_forfeit: tuple[int, str] | None,
) -> None:
    """Call a bot's `on_game_end`. If that fails, the game's result stands and a warning is printed.

    `last_forfeit` is the seat and reason of a forfeit that ended the game.
    """
    if last_forfeit and player.recorder:
        player.recorder.note_forfeit(*last_forfeit)
    scores = outcomes.scores(ending, state.players)
    final = state.clone()
    final.set_progress(seat, state.previous_seat, state.turns, True, outcomes.winner_in(ending))
    try:
        match.show_end(player, final.masked(), scores)
    except Forfeit as failure:
        match.stop_clock()
        detail = failure.detail or match.timeout().detail
        message = f"warning: on_game_end failed after game {game}, whose result stands: {detail}\n{failure.trace}"
        print(message.rstrip(), file=sys.stderr, flush=True)
