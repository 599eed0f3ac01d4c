"""One game with a learner in every seat, in PettingZoo's turn-by-turn API."""

import operator
import secrets
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from dicecourt.core.engine import constants
from dicecourt.core.engine.positions import position_of
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.game import Game
from dicecourt.core.state import new_engine_state
from dicecourt.games.catalog import load_game
from dicecourt.support.errors import DicecourtError

Observation = dict[str, NDArray[Any]]
_RENDER_MODES = ["ansi", "human"]
_MAX_STARTS = 1000


def env(
    game: str | Game, players: int = 2, *, max_turns: int = 1000, render_mode: str | None = None
) -> "AECEnv[str, Observation, int | None]":
    """Return a PettingZoo environment whose agents are `player_0`, `player_1` and so on, by seat.

    A step is a choice between two or more actions. A win is worth 1 and a loss -1; a game at `max_turns` is truncated.
    """
    game = game if isinstance(game, Game) else load_game(game)
    game.check_playable()
    return OrderEnforcingWrapper(TurnEnv(game, operator.index(players), max_turns, render_mode))


class TurnEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, game: Game, players: int, max_turns: int, render_mode: str | None) -> None:
        super().__init__()
        game.check_players(players)
        if render_mode not in (None, *_RENDER_MODES):
            raise DicecourtError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self._game = game
        self._max_turns = max_turns
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        encoder = game._encoder(players)
        self.metadata = {
            "name": f"{game.name}_v{encoder.version}",
            "encoding_version": encoder.version,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.action_spaces = {agent: spaces.Discrete(encoder.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (encoder.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (encoder.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._state = new_engine_state(game, self.possible_agents, max_turns)
        self._state.source = QuickSource(secrets.randbits(64))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_state": self._state.dump()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self.__dict__.update(saved)
        self._state = new_engine_state(self._game, self.possible_agents, self._max_turns)
        self._state.load(saved["_state"])

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. With no seed, the dice go on from where they were."""
        source = self._state.source if seed is None else QuickSource(operator.index(seed) % 2**64)
        for _ in range(_MAX_STARTS):
            self._state = new_engine_state(self._game, self.possible_agents, self._max_turns)
            self._state.source = source
            self._play_to_a_choice()
            if not self._state.over:
                break
        else:
            raise DicecourtError(f"{_MAX_STARTS} games ended before anyone had a choice; raise max_turns")
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}; there are {', '.join(self.possible_agents)}")
        seat = self.possible_agents.index(agent)
        encoder = self._game._encoder(self._state.players)
        return {"observation": encoder.observation(self._state, seat), "action_mask": encoder.mask(self._state, seat)}

    def step(self, action: int | None) -> None:
        """Play an action. A masked action raises `ValueError`, and changes nothing."""
        state = self._state
        if state.over:
            self._was_dead_step(action)
            return
        encoder = self._game._encoder(state.players)
        index = -1 if action is None else operator.index(action)
        code = encoder.code_at(state, index) if 0 <= index < encoder.action_count else -1
        if code < 0:
            raise ValueError(f"action {action} is not legal for {self.agent_selection}; choose where action_mask is 1")
        state.push(code)
        self._play_to_a_choice()
        if state.winner != constants.NOBODY:
            self.rewards = {agent: 1.0 if seat == state.winner else -1.0 for seat, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif state.over:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def _play_to_a_choice(self) -> None:
        state = self._state
        state.settle()
        while not state.over and state.count_legal() == 1:
            state.push(state.nth_legal(0))
            state.settle()
        self.agent_selection = self.possible_agents[state.seat]

    def render(self) -> str | None:
        """Return the position as a line of text, hidden cards included."""
        if self.render_mode == "ansi":
            return position_of(self._state)
        if self.render_mode == "human":
            print(position_of(self._state))
        else:
            gymnasium.logger.warn("render() needs a render_mode: 'ansi' or 'human'")
        return None

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""
