"""Lets the states and views that a process unpickles share one game, whose tables take milliseconds to build."""

import pickle
from functools import lru_cache
from typing import Any


class SharedGame:
    """Stands for a game in a pickle, and is unpickled as that game."""

    def __init__(self, game: object) -> None:
        self._game = game

    def __reduce__(self) -> tuple[Any, ...]:
        kept = vars(self._game)
        if "_pickled_game" not in kept:
            kept["_pickled_game"] = pickle.dumps(self._game)
        return _game_from, (type(self._game), kept["_pickled_game"])


@lru_cache(16)
def _game_from(game_class: type, pickled: bytes) -> object:
    """The class is part of the cache's key, since a plugin that is loaded again has new classes of the same names."""
    return pickle.loads(pickled)
