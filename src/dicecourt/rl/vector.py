"""A compiled batch of games, in Gymnasium's vector API."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from dicecourt.core.engine import constants
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.game import Game
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entries.resolving import Entrant
from dicecourt.entrants.hosting.named import named_bot
from dicecourt.games.catalog import Catalog, load_game
from dicecourt.rl.batch import GameBatch, LearnerGame
from dicecourt.support.errors import DicecourtError

Arrays = dict[str, NDArray[Any]]
Opponent = Entrant
MAX_ENVS = 16_384


class VectorEnv(gymnasium.vector.VectorEnv[Arrays, ArrayLike, NDArray[Any]]):
    """`num_envs` games, in each of which the learner has one seat and `opponent` the others.

    A step is one of the learner's choices. A win is worth 1 and a loss -1; a game at `max_turns` is truncated.
    """

    def __init__(
        self,
        game: str | Game,
        num_envs: int,
        opponent: Opponent = "greedy",
        *,
        players: int = 2,
        seat: int | None = None,
        max_turns: int = 1000,
    ) -> None:
        game = game if isinstance(game, Game) else load_game(game)
        game.check_playable()
        self.num_envs = operator.index(num_envs)
        players = operator.index(players)
        if not 1 <= self.num_envs <= MAX_ENVS:
            raise DicecourtError(f"num_envs is from 1 to {MAX_ENVS}, not {num_envs}")
        game.check_players(players)
        if seat is not None and not 0 <= operator.index(seat) < players:
            raise DicecourtError(f"seat is from 0 to {players - 1}, or None for any, not {seat}")
        encoder = game._encoder(players)
        self._table = game, opponent, players, constants.NOBODY if seat is None else seat, max_turns
        self._rows = self.num_envs
        self._make_games()
        self._is_seeded = self._is_ready = False
        self.metadata = {
            "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP,
            "encoding_version": encoder.version,
        }
        self.single_action_space = spaces.Discrete(encoder.action_count)
        self.single_observation_space = spaces.Dict(
            observation=spaces.Box(0, 1, (encoder.observation_size,), np.float32),
            action_mask=spaces.Box(0, 1, (encoder.action_count,), np.int8),
        )
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def _make_games(self) -> None:
        game, opponent, players, fixed_seat, max_turns = self._table
        self._new_player = _opponent_maker(opponent, game)  # it keeps the copy of a folder's bot in being
        opening = new_engine_state(game, [f"player_{each}" for each in range(players)], max_turns)
        seatings = [[self._new_player() for _ in range(players)] for _ in range(self._rows)]
        self._encoder = game._encoder(players)
        self._batch = GameBatch(self._encoder, [LearnerGame(opening, each, fixed_seat) for each in seatings])

    def __getstate__(self) -> tuple[dict[str, Any], list[Any]]:
        plain = {name: value for name, value in vars(self).items() if name not in ("_new_player", "_encoder", "_batch")}
        return plain, [game.story() for game in self._batch.games] if self._is_seeded else []

    def __setstate__(self, saved: tuple[dict[str, Any], list[Any]]) -> None:
        vars(self).update(saved[0])
        self._make_games()
        with _no_forfeits():
            for game, story in zip(self._batch.games, saved[1], strict=False):
                game.follow(*story)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """Start every game.

        One seed gives row `i` the seed `seed + i`. With none, each row's dice go on from where they were.

        With the option `reset_mask`, an array of booleans, only the rows that it marks start again.
        """
        rows = self._rows_in(options["reset_mask"]) if options and "reset_mask" in options else range(self._rows)
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            seed = [None if seed is None else int(seed) + row for row in range(self._rows)]
        if len(seed) != self._rows:
            raise DicecourtError(f"{self._rows} games need one seed or {self._rows}, not {len(seed)}")
        seeds = [None if each is None else operator.index(each) % 2**64 for each in seed]
        if not self._is_seeded:
            seeds = [int(self.np_random.integers(2**63)) if each is None else each for each in seeds]
        self._is_seeded = True
        self._is_ready = False
        with _no_forfeits():
            self._batch.reset(rows, seeds)
        self._is_ready = True
        return self._observe()

    def _rows_in(self, reset_mask: ArrayLike) -> Sequence[int]:
        mask = np.asarray(reset_mask)
        if mask.shape != (self._rows,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask is {self._rows} booleans, not {mask.dtype} of shape {mask.shape}")
        if not self._is_ready and not mask.all():
            raise gymnasium.error.ResetNeeded("reset every row first; after that, reset_mask can choose some")
        return [row for row in range(self._rows) if mask[row]]

    def step(self, actions: ArrayLike) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Play an action in each game. If any action is masked, this raises `ValueError` and no game moves."""
        if not self._is_ready:
            raise gymnasium.error.ResetNeeded("call reset() before the first step, and after a step that was cut short")
        given = np.asarray(actions)
        if given.shape != (self._rows,) or given.dtype.kind not in "iu":
            raise ValueError(f"actions are {self._rows} integers, not {given.dtype} of shape {given.shape}")
        row = self._batch.choose(given.astype(np.int64))
        if row >= 0:
            raise ValueError(f"action {given[row]} is not legal in game {row}; choose where action_mask is 1")
        rewards = np.zeros(self._rows, np.float32)
        terminated = np.zeros(self._rows, np.bool_)
        truncated = np.zeros(self._rows, np.bool_)
        self._is_ready = False  # an opponent that raises leaves only some games moved
        with _no_forfeits():
            self._batch.step(rewards, terminated, truncated)
        self._is_ready = True
        observations, infos = self._observe()
        return observations, rewards, terminated, truncated, infos

    def _observe(self) -> tuple[Arrays, dict[str, Any]]:
        """Return the observations in new arrays, so that a caller may keep them."""
        observations = np.zeros((self._rows, self._encoder.observation_size), np.float32)
        masks = np.zeros((self._rows, self._encoder.action_count), np.int8)
        seats = np.zeros(self._rows, np.int64)
        self._batch.observe(observations, masks, seats)
        infos = {"seat": seats, "_seat": np.ones(self._rows, np.bool_)}
        return {"observation": observations, "action_mask": masks}, infos


def _opponent_maker(opponent: Opponent, game: Game) -> Callable[[], Player]:
    """An opponent runs in the caller's process, with no clock."""
    return partial(named_bot(opponent, game, Catalog(), {}).new_player, game)


@contextmanager
def _no_forfeits() -> Iterator[None]:
    """In a tournament a faulty bot would lose its game. Here that would teach the learner nonsense, so it is raised."""
    try:
        yield
    except Forfeit as forfeit:
        error = forfeit.__cause__ or DicecourtError(f"the opponent's choice is not legal: {forfeit.detail}")
        raise error from error.__cause__
