"""A bot's `self.rng`. It chooses just as `random.Random` does, but compiled: that is most of what a simple bot does."""

import random
from collections.abc import Callable
from typing import Any

from dicecourt.core import view as views
from dicecourt.core.bot import Bot
from dicecourt.core.engine.player import Forfeit, History, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.import_scope import ImportScope
from dicecourt.core.state import Legal
from dicecourt.entries.entry import Entry, EntryChanged
from dicecourt.hosting import limits
from dicecourt.hosting.end_hook import has_end_hook
from dicecourt.hosting.entry_scope import in_users_terms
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
    choice = _Choosing.choice


class PythonPlayer(Player):
    def __init__(self, game: Game, bot: type[Bot], entry: Entry, scope: ImportScope | None) -> None:
        Player.__init__(self)
        self.bot, self.parameters = bot, entry.parameters
        self.game, self.entry = game, entry
        self.scope: Any = scope
        self.neighbours = scope.names if scope else set()  # which can grow during a call
        self.view_maker = views.ViewMaker(game.view_class)
        self.has_end_hook = has_end_hook(bot)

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
        self._call(lambda view: self.bot.on_game_end(self.instance, view, scores), views.view_of(masked, self.context))

    def _call(self, method: Callable[[Any], object], argument: object) -> object:
        if self.neighbours:
            self.scope.enter()
        try:
            return method(argument)
        except EntryChanged:
            raise
        except BaseException as error:
            raise self._crash(error) from error
        finally:
            if self.neighbours:
                self.scope.leave()

    def _crash(self, error: BaseException) -> BaseException:
        crash = limits.crash(error)
        if not isinstance(crash, Forfeit):
            return crash
        return Forfeit(*[in_users_terms(text, self.entry, self.scope) for text in crash.args])


def checked_code(state: EngineState, answer: object) -> int:
    """The one door through which a bot's answer reaches the engine."""
    code = state.lexicon.code_of(answer, state.names)
    if code < 0 or not state.allows(code):
        raise limits.illegal(answer, state)
    return code
