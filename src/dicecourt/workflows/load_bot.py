"""A bot on offer, as an object to call."""

import random
from collections.abc import Callable
from functools import partial

from dicecourt.catalog import Catalog
from dicecourt.core.action import Action
from dicecourt.core.bot import Bot, CompiledBot
from dicecourt.core.game import Game
from dicecourt.core.view import View, masked_state_of
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths


def load_bot(name: str, game: str | Game, *, seed: int = 0, plugins: Paths = (), **parameters: object) -> Bot:
    """A built-in or plugin bot, ready for `choose(view)`. `seed` seeds its `rng`; other keywords are its parameters."""
    catalog = Catalog(plugins)
    game_name = game.name if isinstance(game, Game) else catalog.game(game).name
    cls = catalog.bot(name, game_name)
    make = partial(_instance, cls, random.Random(seed), parameters)
    bot = make()
    return _AnySeat(cls.name, game_name, make) if isinstance(bot, CompiledBot) else bot


def _instance(cls: type[Bot], rng: random.Random, parameters: dict[str, object]) -> Bot:
    bot = cls.__new__(cls)
    bot.rng = rng
    try:
        cls.__init__(bot, **parameters)
    except TypeError as error:
        raise DicecourtError(f"{cls.name} cannot be made with {parameters}: {error}") from error
    return bot


class _AnySeat(Bot):
    """A compiled bot keeps plans for one seat of one game, so each seat gets its own, and so does each new game."""

    def __init__(self, name: str, game: str, make: Callable[[], Bot]) -> None:
        vars(self)["name"] = name
        self._game = game
        self._make = make
        self._seats: dict[tuple[str, int, int], tuple[Bot, int]] = {}

    def choose(self, view: View) -> Action | str:
        if view.game != self._game:
            raise DicecourtError(f"this {self.name} was loaded for {self._game}, not {view.game}")
        if len(view.legal) == 1:
            return view.legal[0]
        seat = masked_state_of(view).lexicon.fingerprint, len(view.players), view.seat
        bot, turns = self._seats.get(seat, (None, 0))
        if bot is None or view.turns < turns:
            bot = self._make()
        self._seats[seat] = bot, view.turns
        return bot.choose(view)
