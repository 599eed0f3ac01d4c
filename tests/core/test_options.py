"""A game's options, however its author spells them."""

import json
import sys
from pathlib import Path

import pytest
from helpers import GAMES, PIG, cli, cli_json, game_of

import dicecourt

DECLARED = """known_options = {
        "max_stake": Option(20, range(1, 100)),
        "Mode": Option("Fast", ("Fast", "Slow")),
        "handicap": Option(0, range(-5, 6)),
        "level": Option("1", ("1", "2")),
        "limit": Option(0, range(10, 20)),
        "target":"""
CHOSEN = {"max_stake": 7, "Mode": "Slow", "handicap": -1, "level": "2"}
ALL = CHOSEN | {"limit": 0, "target": 100}
RUN = "run", "pig", "holder", "random", "--games", 2, "--seed", 1, "--jobs", 1, "--plugins", "plugins"


@pytest.fixture
def plugin():
    Path("plugins").mkdir()
    source = (PIG / "dicecourt_pig.py").read_text()
    Path("plugins/fussy_pig.py").write_text(source.replace('known_options = {"target":', DECLARED))


@pytest.mark.parametrize("name", [*GAMES, "pig"])
def test_a_view_has_every_option_with_its_default(name):
    game = game_of(name)
    assert game.start("ab").view().options == {key: option.default for key, option in game.known_options.items()}


def test_a_program_is_told_every_option_and_every_field_of_a_card():
    Path("keeper.py").write_text(
        "import json, sys\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    if message['type'] == 'start': open('start.json', 'w').write(json.dumps(message))\n"
        "    if message['type'] == 'choose': print(message['legal'][0], flush=True)\n"
    )
    cli("run", "ireland", f"exec:{sys.executable} keeper.py", "random", "--games", 2, "--max-turns", 1, "--jobs", 1)
    start = json.loads(Path("start.json").read_text())
    assert start["options"]["six"] == "total"
    assert start["board"]["deck"][0].keys() == {"id", "effect", "count", "steps", "town", "text", "does"}


@pytest.mark.parametrize("given", [CHOSEN, {"MAX-STAKE": "7", "mode": "slow", "handicap": "-1", "level": 2}])
def test_options_take_the_authors_spelling(plugin, given):
    game = dicecourt.load_game("pig", options=given, plugins="plugins")
    assert game.options == ALL
    state = game.start("ab")
    assert game.from_position(state.position()).position() == state.position()


def test_a_value_that_is_not_on_offer_is_refused(plugin):
    with pytest.raises(dicecourt.DicecourtError, match="handicap takes -5 to 5, not '-6'"):
        dicecourt.load_game("pig", options={"handicap": -6}, plugins="plugins")


@pytest.mark.parametrize("words", [("--set", "max_stake=7,mode=Slow,handicap=-1,level=2"), ("--config", "cup.toml")])
def test_options_come_back_from_a_log_and_a_store(plugin, words):
    Path("cup.toml").write_text('set = { max_stake = 7, Mode = "Slow", handicap = -1, level = "2" }')
    results = cli_json(*RUN, *words, "--log", "log.txt", "--out", "out")
    assert dicecourt.load_game("pig", options=results["setup"]["options"], plugins="plugins").options == ALL
    assert dicecourt.verify_log("log.txt", "out", plugins="plugins").ok
    state, _ = next(iter(next(iter(dicecourt.read_transcripts("log.txt", plugins="plugins"))).positions()))
    assert state.game.options == ALL
    assert cli_json("run", "--out", "out", "--games", 4)["setup"]["options"] == results["setup"]["options"]
