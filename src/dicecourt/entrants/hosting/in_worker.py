"""A Python bot in this process."""

import random
from collections.abc import Callable
from typing import Any

from dicecourt.core import view as views
from dicecourt.core.bot import Bot
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.import_scope import ImportScope
from dicecourt.entrants.bundles.bundle import EntryChanged
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting import blame
from dicecourt.entrants.hosting.entry_scope import in_users_terms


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
    def __init__(self, game: Game, bot: type[Bot], entry: Entry, scope: ImportScope | None) -> None:
        Player.__init__(self)
        self.bot, self.parameters = bot, entry.parameters
        self.game, self.entry = game, entry
        self.scope: Any = scope
        self.neighbours = scope.names if scope else set()  # which can grow during a call

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self.context = views.ViewContext(self.game)
        if self.neighbours:
            self.scope.enter()
        try:
            instance = self.bot.__new__(self.bot)
            vars(instance)["rng"] = BotRandom(seed)
            instance.__init__(**self.parameters)  # type: ignore[misc]
            self.choose: Callable[[views.View], object] = instance.choose
        except EntryChanged:
            raise
        except BaseException as error:
            raise self._crash(error) from error
        finally:
            if self.neighbours:
                self.scope.leave()

    def pick(self, state: EngineState) -> int:
        view = views.view_of(state, self.context)
        if self.neighbours:
            self.scope.enter()
        try:
            answer = self.choose(view)
        except EntryChanged:
            raise
        except BaseException as error:
            raise self._crash(error) from error
        finally:
            if self.neighbours:
                self.scope.leave()
        return checked_code(state, answer)

    def _crash(self, error: BaseException) -> BaseException:
        crash = blame.crash(error)
        if not isinstance(crash, Forfeit):
            return crash
        return Forfeit(*[in_users_terms(text, self.entry, self.scope) for text in crash.args])


def checked_code(state: EngineState, answer: object) -> int:
    """The one door through which a bot's answer reaches the engine."""
    code = state.lexicon.code_of(answer, state.names)
    if code < 0 or not state.allows(code):
        raise blame.illegal(answer, state)
    return code
