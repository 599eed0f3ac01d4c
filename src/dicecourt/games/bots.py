"""The built-in bots that play any game, as a plugin. `Search` uses only the public API, so it also serves as an
example.
"""

import math

from dicecourt.core.action import Action
from dicecourt.core.bot import Bot, CompiledBot
from dicecourt.core.engine.player import Player, RandomPlayer
from dicecourt.core.hooks import hookimpl
from dicecourt.core.state import State
from dicecourt.core.view import View
from dicecourt.support.errors import DicecourtError


class Random(CompiledBot):
    """Uniform over the legal actions."""

    def player(self) -> Player:
        return RandomPlayer()


class Search(Bot):
    """Monte Carlo search over samples of what is hidden; `playouts` a decision.

    Every action is tried on the same samples, so that luck cancels out, and after each round the worse half is
    dropped (sequential halving).
    """

    def __init__(self, playouts: int = 300) -> None:
        if type(playouts) is not int or playouts < 1:
            raise DicecourtError(f"playouts takes a whole number from 1, not {playouts!r}")
        self.playouts = playouts

    def choose(self, view: View) -> Action:
        actions = list(view.legal)
        self.rng.shuffle(actions)  # so that ties fall at random
        points = dict.fromkeys(actions, 0.0)
        left = self.playouts
        while len(actions) > 1 and left > 0:
            rounds = math.ceil(math.log2(len(actions)))
            for _ in range(max(1, left // (rounds * len(actions)))):
                sample = view.sample(self.rng)
                for action in actions:
                    points[action] += _points_after(sample.clone(), action)[view.seat]
                left -= len(actions)
            actions = sorted(actions, key=points.__getitem__, reverse=True)[: (len(actions) + 1) // 2]
        return actions[0]


def _points_after(state: State, action: Action) -> tuple[float, ...]:
    state.apply(action)
    return state.estimate() or state.playout()


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    return [Random, Search]
