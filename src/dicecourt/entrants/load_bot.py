"""A named bot, as an object to call."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from dicecourt.core.action import Action
from dicecourt.core.bot import Bot, CompiledBot
from dicecourt.core.game import Game
from dicecourt.core.view import View, masked_state_of
from dicecourt.entrants.entries.resolving import Entrant
from dicecourt.entrants.hosting.named import NamedBot, named_bot
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths


def load_bot(name: Entrant, game: str | Game, *, seed: int = 0, plugins: Paths = (), **parameters: object) -> Bot:
    """Return a Python bot, given as for `run_tournament` and ready for `choose(view)`.

    `seed` seeds its `rng`, and other keywords are its parameters.
    """
    catalog = Catalog(plugins)
    game = game if isinstance(game, Game) else catalog.load_game(game, None, None)
    named = named_bot(name, game, catalog, parameters)
    make = partial(_instance, named.cls, random.Random(seed), named.parameters)
    if named.visit:
        return _InItsFolder(named, make)
    bot = make()
    is_compiled = isinstance(bot, CompiledBot) and named.resolver is None
    return _AnySeat(named.cls.name, game.name, make) if is_compiled else bot


def _instance(cls: type[Bot], rng: random.Random, parameters: dict[str, object]) -> Bot:
    bot = cls.__new__(cls)
    bot.rng = rng
    try:
        cls.__init__(bot, **parameters)
    except TypeError as error:
        raise DicecourtError(f"{cls.name} cannot be made with {parameters}: {error}") from error
    return bot


class _InItsFolder(Bot):
    """A folder's bot, which finds its helpers and data as it would in a tournament."""

    def __init__(self, named: NamedBot, make: Callable[[], Bot]) -> None:
        assert named.visit is not None
        self._named = named
        self._visit = named.visit
        with self._visit():
            self._bot = make()
        vars(self).update(name=named.cls.name, rng=self._bot.rng)

    def choose(self, view: View) -> Action | str:
        with self._visit():
            return self._bot.choose(view)

    def on_game_end(self, view: View, scores: tuple[float, ...]) -> None:
        with self._visit():
            self._bot.on_game_end(view, scores)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_bot"), name)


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
