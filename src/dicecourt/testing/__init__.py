"""A test for whoever adds a game."""

from collections.abc import Iterable

from dicecourt.core.game import Game
from dicecourt.testing.properties import PROPERTIES
from dicecourt.testing.random_game import RandomGame

__all__ = ["check_game"]


def check_game(
    game: Game | type[Game], *, players: int | Iterable[int] | None = None, games: int = 3, seed: int = 0,
    max_turns: int = 100,
) -> None:  # fmt: skip
    """Play `games` random games at each table size, and raise `AssertionError` at the first broken property.

    A class is played with its standard board and options. `players` defaults to every size in `game.seats`.
    The games' seeds count up from `seed`, and each is drawn after `max_turns` turns.
    """
    if isinstance(game, type) and issubclass(game, Game):
        game = game()
    if not isinstance(game, Game):
        raise TypeError(f"check_game takes a Game or a subclass of it, not {game!r}")
    sizes = [players] if isinstance(players, int) else list(game.seats if players is None else players)
    if not sizes or games < 1 or max_turns < 1 or not 0 <= seed <= 2**128 - games:
        raise ValueError("check_game needs at least one table size, game and turn, and a seed from 0 to 2**128 - 1")
    for size in sizes:
        game.check_players(size)
    for size in sizes:
        for number in range(games):
            _check_properties(RandomGame(game, size, seed + number, max_turns))


def _check_properties(played: RandomGame) -> None:
    for name, check in PROPERTIES.items():
        try:
            check(played)
        except Exception as error:
            cause = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
            raise AssertionError(f"{played.game.name} breaks '{name}': {cause}\n{played.describe()}") from error
