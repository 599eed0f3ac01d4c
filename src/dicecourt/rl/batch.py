"""Many games of one learner against bots, each played on to the learner's next choice."""

from collections.abc import Sequence
from typing import Any

from dicecourt.core.engine import constants
from dicecourt.core.engine.evaluation import Encoder
from dicecourt.core.engine.player import Player, Recorder
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState
from dicecourt.support import native
from dicecourt.support.errors import DicecourtError

_MOST_STARTS = 1000


class Table:
    """One game after another. `players` has a bot for every seat, since the learner's seat may change."""

    def __init__(self, opening: EngineState, players: list[Player], fixed_seat: int) -> None:
        self.opening, self.state = opening, opening.clone()
        self.players = players
        self.recorders: list[Recorder] = []  # of this game's opponents
        self.fixed_seat = fixed_seat  # or NOBODY
        self.seat = 0
        self.source = QuickSource(0)
        self.chosen = constants.PASS

    def start(self) -> None:
        for _ in range(_MOST_STARTS):
            self.state.copy_from(self.opening)
            self.seat = self.source.below(0, self.state.players) if self.fixed_seat < 0 else self.fixed_seat
            self.recorders = []
            for seat in range(self.state.players):
                if seat != self.seat:
                    player = self.players[seat]
                    player.begin(self.state, seat, self.source.word(0))
                    if player.recorder is not None:
                        self.recorders.append(player.recorder)
            self.play_on()
            if not self.state.over:
                return
        raise DicecourtError(f"{_MOST_STARTS} games ended before the learner had a choice; raise max_turns")

    def push(self, code: int) -> None:
        for recorder in self.recorders:
            recorder.note(self.state, code)
        self.state.push(code)

    def play_on(self) -> None:
        state, events = self.state, 0
        while not state.over:
            if state.chance:
                self.push(state.draw(self.source))
            elif state.count_legal() == 1:
                self.push(state.nth_legal(0))
            elif state.seat == self.seat:
                return
            else:
                player = self.players[state.seat]
                self.push(player.pick(state))
            events += 1
            if events == 1000:
                events = native.check_signals()


class Batch:
    """It trusts its arrays to be contiguous, of the right type and size, and all 0 where they are to be written."""

    def __init__(self, encoder: Encoder, tables: list[Table]) -> None:
        self.encoder, self.tables = encoder, tables

    def reset(self, seeds: Sequence[int | None]) -> None:
        for row in range(len(self.tables)):
            table, seed = self.tables[row], seeds[row]
            if seed is not None:
                table.source.counter = seed
            table.start()

    def choose(self, actions: Any) -> int:
        """Note each table's action and play none. Returns the first row whose action is not legal, or -1."""
        indices = native.integers(actions)
        for row in range(len(self.tables)):
            table = self.tables[row]
            if not table.state.over:
                if not 0 <= indices[row] < self.encoder.action_count:
                    return row
                table.chosen = self.encoder.code_at(table.state, indices[row])
                if table.chosen < 0:
                    return row
        return -1

    def step(self, rewards: Any, terminated: Any, truncated: Any) -> None:
        """Play what was chosen. A table whose game had ended starts another instead."""
        reward, won, drawn = native.floats(rewards), native.flags(terminated), native.flags(truncated)
        for row in range(len(self.tables)):
            table = self.tables[row]
            if table.state.over:
                table.start()
                continue
            table.push(table.chosen)
            table.play_on()
            if table.state.winner != constants.NOBODY:
                won[row], reward[row] = 1, 1 if table.state.winner == table.seat else -1
            elif table.state.over:
                drawn[row] = 1

    def observe(self, observations: Any, masks: Any, seats: Any) -> None:
        values, flags, seat = native.floats(observations), native.flags(masks), native.integers(seats)
        encoder = self.encoder
        for row in range(len(self.tables)):
            table = self.tables[row]
            seat[row] = table.seat
            encoder.observe(table.state, table.seat, native.floats_from(values, row * encoder.observation_size))
            if table.state.over:
                flags[row * encoder.action_count] = 1  # the next action is ignored, but a policy needs one to pick
            else:
                encoder.mark_legal(table.state, native.flags_from(flags, row * encoder.action_count))
