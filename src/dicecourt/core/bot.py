"""The class that a bot's author subclasses."""

import random
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from dicecourt.core.action import Action
from dicecourt.core.engine.player import Player
from dicecourt.core.view import View, masked_state_of


class Bot:
    """Subclass this and define `choose`. Each game gets a new instance, made with the entrant's parameters."""

    name: ClassVar[str] = ""  # default: the class's name in lower case
    games: ClassVar[Sequence[str] | None] = None  # default: every game

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    @cached_property
    def rng(self) -> random.Random:
        """A generator seeded for this game and seat, which is ready in `__init__`. It tells nothing of the dice."""
        return random.Random(0)  # for an instance made by hand; a tournament sets its own

    def choose(self, view: Any) -> Action | str:
        """Return one of `view.legal`, or its text. This is called only when there are two or more."""
        raise NotImplementedError

    def on_game_end(self, view: Any, scores: tuple[float, ...]) -> None:
        """Learn the result, from this player's last view and each seat's points."""


class CompiledBot(Bot):
    """A built-in bot. A tournament drives its `Player` directly; `choose` is for bots that build on it."""

    _player: Player | None = None

    def player(self) -> Player:
        raise NotImplementedError

    @staticmethod
    def judge_version() -> str:
        """Return the version of the judge that this bot follows. Without one, it plays alike in every release."""
        return ""

    def choose(self, view: View) -> Action:
        if not view.legal:
            raise ValueError("this view has no decision to make")
        state = masked_state_of(view)
        if self._player is None:
            self._player = self.player()
            self._player.begin(state, view.seat, self.rng.getrandbits(48))
        return state.lexicon.action(self._player.pick(state), state.names)


def games_of(bot: type[Bot]) -> tuple[str, ...] | None:
    """Return the games that a bot plays, or None for all. It accepts the common slip `games = ("ireland")`."""
    if bot.games is None:
        return None
    return (bot.games,) if isinstance(bot.games, str) else tuple(map(str, bot.games)) or None


def plays(bot: type[Bot], game: str) -> bool:
    games = games_of(bot)
    return games is None or game in games
