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

_MAX_STARTS = 1000


class LearnerGame:
    """One row of a batch, which plays one game after another. It has a bot for every seat, since the learner's may
    change.
    """

    def __init__(self, opening: EngineState, players: list[Player], fixed_seat: int) -> None:
        self.opening = opening
        self.state = opening.clone()
        self.players = players
        self.recorders: list[Recorder] = []  # of this game's opponents
        self.fixed_seat = fixed_seat  # or NOBODY
        self.seat = 0
        self.source = QuickSource(0)
        self.first_counter = 0  # that of the source as this game began
        self.codes: list[int] = []  # of this game so far
        self.chosen = constants.PASS

    def start(self) -> None:
        for _ in range(_MAX_STARTS):
            seat = self.source.below(0, self.state.players) if self.fixed_seat < 0 else self.fixed_seat
            self._seat_players(seat, self.source.counter)
            self.play_on()
            if not self.state.over:
                return
        raise DicecourtError(f"{_MAX_STARTS} games ended before the learner had a choice; raise max_turns")

    def _seat_players(self, seat: int, counter: int) -> None:
        self.state.copy_from(self.opening)
        self.seat = seat
        self.source.counter = self.first_counter = counter
        self.codes = []
        self.recorders = []
        for other in range(self.state.players):
            if other != seat:
                player = self.players[other]
                player.begin(self.state, other, self.source.word(0))
                if player.recorder is not None:
                    self.recorders.append(player.recorder)

    def story(self) -> tuple[int, int, list[int], int]:
        """Return what `follow` needs to bring another row to this point."""
        return self.seat, self.first_counter, self.codes.copy(), self.source.counter

    def follow(self, seat: int, first_counter: int, codes: list[int], counter: int) -> None:
        """A bot cannot be copied, so the opponents are shown this game again, and come to remember what they did."""
        self._seat_players(seat, first_counter)
        for code in codes:
            if not self.state.chance and self.state.seat != seat and self.state.count_legal() > 1:
                player = self.players[self.state.seat]
                player.pick(self.state)
            self.push(code)
        self.source.counter = counter

    def push(self, code: int) -> None:
        for recorder in self.recorders:
            recorder.note(self.state, code)
        self.codes.append(code)
        self.state.push(code)

    def play_on(self) -> None:
        state = self.state
        events = 0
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


class GameBatch:
    """Steps all the games at once. It trusts each array to be contiguous and of the right type and size, and to be all
    0 if it is for output.
    """

    def __init__(self, encoder: Encoder, games: list[LearnerGame]) -> None:
        self.encoder = encoder
        self.games = games

    def reset(self, rows: Sequence[int], seeds: Sequence[int | None]) -> None:
        for row in rows:
            game = self.games[row]
            seed = seeds[row]
            if seed is not None:
                game.source.counter = seed
            game.start()

    def choose(self, actions: Any) -> int:
        """Note each game's action without playing it. Return the first row whose action is not legal, or -1."""
        indices = native.integers(actions)
        for row in range(len(self.games)):
            game = self.games[row]
            if not game.state.over:
                if not 0 <= indices[row] < self.encoder.action_count:
                    return row
                game.chosen = self.encoder.code_at(game.state, indices[row])
                if game.chosen < 0:
                    return row
        return -1

    def step(self, rewards: Any, terminated: Any, truncated: Any) -> None:
        """Play what was chosen. A row whose game had ended starts another instead."""
        reward = native.floats(rewards)
        won = native.flags(terminated)
        drawn = native.flags(truncated)
        for row in range(len(self.games)):
            game = self.games[row]
            if game.state.over:
                game.start()
                continue
            game.push(game.chosen)
            game.play_on()
            if game.state.winner != constants.NOBODY:
                won[row] = 1
                reward[row] = 1 if game.state.winner == game.seat else -1
            elif game.state.over:
                drawn[row] = 1

    def observe(self, observations: Any, masks: Any, seats: Any) -> None:
        values = native.floats(observations)
        flags = native.flags(masks)
        seat = native.integers(seats)
        encoder = self.encoder
        for row in range(len(self.games)):
            game = self.games[row]
            seat[row] = game.seat
            encoder.observe(game.state, game.seat, native.floats_from(values, row * encoder.observation_size))
            if game.state.over:
                flags[row * encoder.action_count] = 1  # the next action is ignored, but a policy needs one to pick
            else:
                encoder.mark_legal(game.state, native.flags_from(flags, row * encoder.action_count))
