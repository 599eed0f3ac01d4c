import itertools
import random
from pathlib import Path

import pytest
from helpers import GAMES, PIG, cli_json, decisions, game_of, rulebook
from secret_worlds import SECRETS, twin_decisions

import dicecourt
from dicecourt.games.switchboard.evaluation import EXPERT_WEIGHTS, Evaluation, read_weights


def standing(game, bot, opponents, games, **settings):
    results = dicecourt.run_tournament(game, [bot, *opponents], games=games, seed=2026, strict=True, **settings)
    return next(row for row in results.standings if row.name == bot.partition(":")[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players", "games", "least"),
    [
        ("switchboard", 2, 150, 0.65),
        ("switchboard", 4, 100, 1 / 4),
        ("ireland", 2, 500, 0.53),
        ("ireland", 6, 240, 1 / 6),
    ],
)
def test_expert_beats_greedy(game, players, games, least):
    """benchmarks/ladder.py plays every table size, and enough games for narrow intervals."""
    assert standing(game, "expert", ["greedy"] * (players - 1), games).score_low > least


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "games", "options"),
    [("switchboard", 12, {}), ("ireland", 12, {}), ("pig", 60, {"target": 40})],
)
def test_search_beats_random(game, games, options):
    assert (
        standing(
            game, "search:playouts=60" if game == "pig" else "search", ["random"], games, options=options, plugins=[PIG]
        ).score_low
        > 0.5
    )


def choice(name, state):
    if name == "sampler":  # turns on every card of a sample, so that it shows a leak which the others would ignore
        view = state.view()
        return random.Random(repr(view.sample(random.Random(1)).estimate())).choice(view.legal)
    bot = rulebook().catalog.bot(name, state.game.name)
    return (bot(playouts=20) if name == "search" else bot()).choose(state.view())


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize(
    "name", ["random", "greedy", pytest.param("expert", marks=pytest.mark.slow), "search", "sampler"]
)
def test_hidden_cards_cannot_change_a_choice(name, secret):
    compared = 0
    every = 3 if name == "expert" and secret != "entry" else 1  # the expert is slow, and those secrets last long
    for seed in range(4):
        for one, other in itertools.islice(twin_decisions(secret, 3, seed), 0, None, every):
            if len(one.legal) > 1:
                assert choice(name, one) == choice(name, other)
                compared += 1
    assert compared > 20


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["random", "greedy", pytest.param("expert", marks=pytest.mark.slow), "search"])
def test_future_dice_cannot_change_a_choice(game, name):
    rng, compared = random.Random(1), 0
    for state in decisions(game_of(game), 3, seed=6, max_turns=40):
        if len(state.legal) > 1:
            other = state.view().sample(rng)
            assert other.dump() != state.dump()
            assert choice(name, other) == choice(name, state)
            compared += 1
    assert compared > 25


THROUGH_A_VIEW = """
import random, types
from dicecourt.games.catalog import Catalog
from dicecourt.tournament.schedule.seeds import bot_seeds
SEEDS = {{random.Random(seed).random(): seed for game in range(20) for seed in bot_seeds(1, game, 2)}}
class Mine(Catalog().bot({name!r}, "ireland")):
    def __init__(self):
        super().__init__()
        seed = SEEDS.get(self.rng.random())  # the one that the built-in gets in this seat
        self.rng = types.SimpleNamespace(getrandbits=lambda bits: seed)
    def choose(self, view):
        return super().choose(view)
"""


@pytest.mark.parametrize("name", ["greedy", pytest.param("expert", marks=pytest.mark.slow)])
def test_a_tournament_shows_a_compiled_bot_no_more_than_its_view(name):
    """There it is handed the true state, and here its subclass only a view."""
    Path("mine.py").write_text(THROUGH_A_VIEW.format(name=name))
    for bot, log in ((name, "direct"), ("mine.py", "viewed")):
        cli_json("run", "ireland", f"me={bot}", "random", "--games", 8, "--seed", 1, "--jobs", 1, "--log", log)
    assert Path("direct").read_text() == Path("viewed").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_expert_and_search_repeat_on_any_cores(game):
    """tests/release has them play the same games interpreted."""
    run = "run", game, "expert", "search:playouts=4", "--seed", 3, "--games", 24, "--max-turns", 30
    assert cli_json(*run, "--jobs", 1)["digest"] == cli_json(*run, "--jobs", 3)["digest"]


@pytest.mark.parametrize("bot", ["greedy", pytest.param("expert", marks=pytest.mark.slow)])
def test_large_hands_and_every_option(bot):
    options = {"town-cards": 15, "waits": 1, "moved-blocks": "anywhere"}
    assert standing("ireland", bot, ["random"], 10, options=options).score == 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_switchboards_estimate_owes_nothing_to_the_positions_before_it(players):
    estimates = set()
    for state in decisions(game_of("switchboard"), players, seed=players, max_turns=60):
        for action in state.legal:
            after = state.clone()
            after.apply(action)
            if not after.over:
                estimates.add(estimate := after.estimate())
                assert estimate == Evaluation(read_weights(EXPERT_WEIGHTS)).estimate(after)
    assert len(estimates) > 100
