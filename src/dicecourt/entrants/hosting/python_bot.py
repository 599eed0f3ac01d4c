"""A Python bot as a `Player` in this process."""

import random
from collections.abc import Callable
from typing import Any

from dicecourt.core import view as views
from dicecourt.core.bot import Bot
from dicecourt.core.engine.player import Forfeit, History, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import Legal
from dicecourt.entrants.entries.entry import EntryChanged
from dicecourt.entrants.hosting import limits
from dicecourt.support import native

_getrandbits = random.Random.getrandbits


def _choice(rng: Any, seq: Any) -> Any:
    index = count = len(seq)
    if not count:
        raise IndexError("Cannot choose from an empty sequence")
    bits = native.highest_bit(count) + 1
    while index >= count:
        index = _getrandbits(rng, bits)
    if isinstance(seq, Legal):
        legal = seq
        return legal._nth(index)
    return seq[index]


class _Choosing:
    """A compiled class, whose methods Python calls with no bound method in between."""

    def choice(self, seq: Any) -> Any:
        """Choose a random element from a non-empty sequence."""
        return _choice(self, seq)


class BotRandom(random.Random, _Choosing):
    """A bot's `self.rng`. Its `choice` gives what Python's does, compiled, since simple bots do little else."""

    choice = _Choosing.choice


class PythonPlayer(Player):
    """Makes a new instance of a bot's class for each game, and calls it.

    `visit` is a context for each call, if one is needed. `reword` puts an error's text in its author's terms.
    """

    def __init__(
        self, game: Game, bot: type[Bot], parameters: dict[str, Any], visit: Any, reword: Callable[[str], str]
    ) -> None:
        Player.__init__(self)
        self.game = game
        self.bot = bot
        self.parameters = parameters
        self.visit = visit
        self.reword = reword
        self.view_maker = views.ViewMaker(game.view_class)
        self.has_end_hook = bot.on_game_end is not Bot.on_game_end

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self.recorder = history = History(state, seat)
        self.context = views.ViewContext(self.game, history)
        self._call(self._make_bot, seed)

    def _make_bot(self, seed: int) -> None:
        self.instance = instance = self.bot.__new__(self.bot)
        vars(instance)["rng"] = BotRandom(seed)
        instance.__init__(**self.parameters)  # type: ignore[misc]
        self.choose: Callable[[views.View], object] = instance.choose

    def pick(self, state: EngineState) -> int:
        return checked_code(state, self._call(self.choose, self.view_maker.view_of(state, self.context)))

    def wants_end(self) -> bool:
        return self.has_end_hook

    def show_end(self, masked: EngineState, scores: tuple[float, ...]) -> None:
        self._call(lambda view: self.instance.on_game_end(view, scores), views.view_of(masked, self.context))

    def _call(self, method: Callable[[Any], object], argument: object) -> object:
        try:
            if self.visit is None:
                return method(argument)
            with self.visit():
                return method(argument)
        except EntryChanged:
            raise
        except BaseException as error:
            raise self._crash(error) from error

    def _crash(self, error: BaseException) -> BaseException:
        crash = limits.crash(error)
        if not isinstance(crash, Forfeit):
            return crash
        return Forfeit(*[self.reword(text) for text in crash.args])


def checked_code(state: EngineState, answer: object) -> int:
    """Return the code of a bot's answer. Raises `Forfeit` unless it is legal, since the engine checks nothing."""
    code = state.lexicon.code_of(answer, state.names)
    if code < 0 or not state.allows(code):
        raise limits.illegal(answer, state)
    return code
