"""Random games that reach every step, for the tests of positions."""

from functools import cache

from helpers import game_of

from dicecourt.testing.games import RandomGame

TABLES = [
    ("switchboard", 2, 150, {}),
    ("switchboard", 4, 150, {}),
    ("ireland", 2, 300, {}),
    ("ireland", 6, 150, {"waits": 1, "moved-blocks": "anywhere"}),
    ("ireland", 3, 60, {"setup": "free", "town-cards": 6}),
]


@cache
def played(table, seed):
    name, players, max_turns, options = TABLES[table]
    game = RandomGame(game_of(name, **options), players, seed, max_turns)
    game.play()
    return game
