"""The bots that a learner plays against. They run in the caller's process, with no clock."""

import random
from collections.abc import Callable

from dicecourt.catalog import Catalog
from dicecourt.core.bot import Bot, CompiledBot, plays
from dicecourt.core.engine.player import History, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.view import ViewContext, view_of
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted


class _PythonOpponent(Player):
    def __init__(self, bot_class: type[Bot], game: Game) -> None:
        super().__init__()
        self.bot_class, self.game = bot_class, game

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self.recorder = history = History(state, seat)
        self.context = ViewContext(self.game, history)
        self.bot = self.bot_class.__new__(self.bot_class)
        vars(self.bot)["rng"] = random.Random(seed)  # ready in `__init__`, as in a tournament
        self.bot_class.__init__(self.bot)

    def pick(self, state: EngineState) -> int:
        answer = self.bot.choose(view_of(state, self.context))
        code = state.lexicon.code_of(answer, state.names)
        if code < 0 or not state.allows(code):
            raise DicecourtError(f"the opponent {self.bot.name} chose {quoted(str(answer))}, which is not legal")
        return code


def player_maker(opponent: str | type[Bot], game: Game) -> Callable[[], Player]:
    bot = Catalog().bot(opponent, game.name) if isinstance(opponent, str) else opponent
    if not (isinstance(bot, type) and issubclass(bot, Bot)):
        raise DicecourtError(f"opponent is a bot's name or a subclass of Bot, not {quoted(repr(bot))}")
    if not plays(bot, game.name):
        raise DicecourtError(f"the opponent {bot.name} does not play {game.name}")
    if issubclass(bot, CompiledBot) and bot.choose is CompiledBot.choose:
        return bot().player
    return lambda: _PythonOpponent(bot, game)
