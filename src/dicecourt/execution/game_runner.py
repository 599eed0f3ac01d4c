"""Plays the games of a job in this process."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.roster import Roster
from dicecourt.execution import heartbeat as slot
from dicecourt.execution.jobs import Job, Plan, Ruling
from dicecourt.execution.match import Match
from dicecourt.scheduling import outcomes
from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.outcomes import OUTCOME, Incident, Thinking
from dicecourt.scheduling.schedule import Table, rotated
from dicecourt.scheduling.tally import Tally
from dicecourt.support import native
from dicecourt.support.processes import peak_memory
from dicecourt.transcripts.write.log_writer import LogWriter

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class _Replayer(Player):
    """Stands in for every bot of a game that has been ruled on."""

    def __init__(self, ruling: Ruling) -> None:
        super().__init__()
        self.instant = True
        self.choices: Iterator[int] = iter(ruling.choices)
        self.ruling = ruling

    def pick(self, state: EngineState) -> int:
        code = next(self.choices, None)
        if code is None:
            raise self.ruling.forfeit
        return code


class GameRunner:
    """Holds the players that this process has loaded."""

    def __init__(self, roster: Roster, memory: "WriteableBuffer | None" = None) -> None:
        self.roster = roster
        memory = bytearray(8 * slot.LENGTH) if memory is None else memory  # with no supervisor to read it
        self.match = Match(memory, roster.limits)
        self.heartbeat = native.integers(memory)
        self.players: dict[int, Player] = {}

    def load(self, entry: int, seat: int = 0) -> str:
        """Returns what the bot calls itself. Raises `Forfeit`."""
        roster, limits = self.roster, self.roster.limits
        shared = roster.shares_process(entry)
        before = peak_memory(os.getpid()) if shared and limits else 0
        allowed = self.heartbeat[slot.MEMORY_ALLOWED]
        if shared and limits:
            self.heartbeat[slot.MEMORY_ALLOWED] = before + limits.memory
        self.match.start_loading(seat, not shared)
        try:
            self.players[entry], name = roster.load(entry)
            self.match.check_memory()
        except Forfeit as forfeit:
            raise self._in_words(forfeit) from None
        finally:
            self.match.stop_clock()
            if allowed and before:  # what one bot takes to load is not held against the others
                self.heartbeat[slot.MEMORY_ALLOWED] = allowed + peak_memory(os.getpid()) - before
        return name

    def _in_words(self, forfeit: Forfeit) -> Forfeit:
        """A remote player knows only that its time ran out; the match knows which limit that was."""
        return self.match.timeout() if forfeit.reason == "timeout" and not forfeit.detail else forfeit

    def close(self) -> None:
        for player in self.players.values():
            player.close()

    def play(self, plan: Plan, job: Job) -> Batch:
        batch, packed, log = Batch(job.deals), bytearray(), bytearray()
        schedule, seatings, kinds = plan.schedule, job.seatings(plan.schedule), set()
        clocks = [[0, 0, 0] for _ in plan.labels]
        for game in job.games:
            deal, rotation = divmod(game, schedule.seats)
            number, table = job.deals[deal] * schedule.seats + rotation, rotated(seatings[deal], rotation)
            self.match.reset(game)
            if incident := self._play_game(plan, number, table, job.ruling, packed, log):
                batch.incidents += [] if incident.kind in kinds else [incident]
                kinds.add(incident.kind)
            for seat, entrant in enumerate(() if job.ruling else table):
                timed, spent, longest = self.match.thinking(seat)
                clock = clocks[entrant]
                clock[:] = clock[0] + timed, clock[1] + spent, max(clock[2], longest)
        for entrant, (timed, spent, longest) in enumerate(clocks):
            if timed:
                batch.thinking[entrant] = Thinking(
                    timed, spent, longest, self.players[plan.entrants[entrant]].peak_memory()
                )
        batch.outcomes, batch.log = bytes(packed), bytes(log)
        if len(job.games) == len(job.deals) * schedule.seats:
            batch.tally = Tally.of(schedule.seats, job.deals, seatings, batch.outcomes)
        return batch

    def _play_game(
        self, plan: Plan, number: int, table: Table, ruling: Ruling | None, packed: bytearray, log: bytearray
    ) -> Incident | None:
        game, match = self.roster.game, self.match
        names = tuple([plan.labels[entrant] for entrant in table])
        state, seed = new_engine_state(game, names, plan.max_turns), plan.schedule.game_seed(number)
        log_writer = LogWriter(names) if plan.log_form else None
        players: list[Player] = []
        incident = None
        try:
            players = [_Replayer(ruling)] * len(table) if ruling else self._seat(plan, table)
            match.play(state, SeededSource(seed), players, plan.schedule.bot_seeds(number), log_writer)
            ending = outcomes.win_by(state.winner)
        except Forfeit as raised:
            forfeit = self._in_words(raised)
            match.stop_clock()
            seat = ruling.seat if ruling else match.seat
            ending = outcomes.forfeit_by(seat, forfeit.reason)
            incident = Incident(number + 1, table[seat], forfeit.reason, forfeit.detail, forfeit.trace)
            if log_writer:
                log_writer.note_forfeit(seat, forfeit.reason)
        for player in players:
            if player.remote:
                scores = [share / outcomes.point(len(table)) for share in outcomes.shares(ending, len(table))]
                player.finish(scores, f"{plan.labels[incident.entrant]} forfeit {incident.reason}" if incident else "")
        packed += OUTCOME.pack(ending, state.turns, match.decisions)
        if log_writer:
            result = "forfeit" if incident else "draw" if ending == outcomes.DRAW else names[state.winner]
            log += log_writer.transcript(game, state, number + 1, seed, result, plan.log_form)
        return incident

    def _seat(self, plan: Plan, table: Table) -> list[Player]:
        for seat, entrant in enumerate(table):
            if plan.entrants[entrant] not in self.players:
                self.load(plan.entrants[entrant], seat)
        return [self.players[plan.entrants[entrant]] for entrant in table]
