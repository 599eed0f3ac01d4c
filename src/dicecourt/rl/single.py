"""One game of a learner against bots, in Gymnasium's plain API."""

import operator
import warnings
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from dicecourt.core.game import Game
from dicecourt.rl.vector import Arrays, Opponent, VectorEnv
from dicecourt.support.errors import DicecourtWarning

Observation = NDArray[np.float32]


class SingleEnv(gymnasium.Env[Observation, int]):
    """A `VectorEnv` of one game, with a flat observation and `action_masks()`, as Stable-Baselines3 expects.

    Gymnasium lets a learner send any action at all. So a masked one forfeits the game, as it would in a tournament.
    """

    def __init__(
        self,
        game: str | Game,
        opponent: Opponent = "greedy",
        *,
        players: int = 2,
        seat: int | None = None,
        max_turns: int = 1000,
    ) -> None:
        self._games = VectorEnv(game, 1, opponent, players=players, seat=seat, max_turns=max_turns)
        self.metadata = {"render_modes": [], "encoding_version": self._games.metadata["encoding_version"]}
        self.observation_space = self._games.single_observation_space["observation"]  # type: ignore[index]
        self.action_space = self._games.single_action_space
        self._seen: Arrays | None = None
        self._seat = 0
        self._is_over = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._seen, infos = self._games.reset(seed=seed)
        self._seat = int(infos["seat"][0])
        self._is_over = False
        return self._seen["observation"][0], {"seat": self._seat}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return an array that is true at the index of each legal action."""
        if self._seen is None:
            raise gymnasium.error.ResetNeeded("call reset() before action_masks()")
        mask: NDArray[np.bool_] = self._seen["action_mask"][0].astype(np.bool_)
        return mask

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._is_over or self._seen is None:
            raise gymnasium.error.ResetNeeded("call reset() before the first step, and after each game")
        index = operator.index(action)
        mask = self._seen["action_mask"][0]
        if not (0 <= index < len(mask) and mask[index]):
            warnings.warn("a masked action forfeits the game; choose where action_masks() is true", DicecourtWarning, 2)
            self._is_over = True
            return self._seen["observation"][0].copy(), -1.0, True, False, {"seat": self._seat, "forfeit": True}
        self._seen, rewards, won, drawn, _ = self._games.step([index])
        self._is_over = bool(won[0] or drawn[0])
        return self._seen["observation"][0], float(rewards[0]), bool(won[0]), bool(drawn[0]), {"seat": self._seat}
