"""A Python bot in this process."""

import random
from collections.abc import Callable, Mapping
from typing import Any

from dicecourt.core import view as views
from dicecourt.core.bot import Bot
from dicecourt.core.engine.player import Player
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.entrants.hosting import blame


class BotRandom(random.Random):
    def choice(self, seq: Any) -> Any:
        """Chooses just as `random.Random` does, but compiled: it is most of what a simple bot does."""
        count = len(seq)
        if not count:
            raise IndexError("Cannot choose from an empty sequence")
        bits, index = count.bit_length(), count
        while index >= count:
            index = self.getrandbits(bits)
        return seq[index]


class PythonPlayer(Player):
    def __init__(self, game: Game, bot: type[Bot], parameters: Mapping[str, object]) -> None:
        Player.__init__(self)
        self.bot, self.parameters = bot, parameters
        self.game = game

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self.context = views.ViewContext(self.game)
        try:
            instance = self.bot.__new__(self.bot)
            vars(instance)["rng"] = BotRandom(seed)
            instance.__init__(**self.parameters)  # type: ignore[misc]
            self.choose: Callable[[views.View], object] = instance.choose
        except BaseException as error:
            raise blame.crash(error) from error

    def pick(self, state: EngineState) -> int:
        view = views.view_of(state, self.context)
        try:
            answer = self.choose(view)
        except BaseException as error:
            raise blame.crash(error) from error
        return checked_code(state, answer)


def checked_code(state: EngineState, answer: object) -> int:
    """The one door through which a bot's answer reaches the engine."""
    code = state.lexicon.code_of(answer, state.names)
    if code < 0 or not state.allows(code):
        raise blame.illegal(answer, state)
    return code
