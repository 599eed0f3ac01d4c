"""A Chance card does what its steps say, for the bots and for the referee."""

import itertools
import json
import random
import re
import sys
from pathlib import Path

import pytest
from decks import write_board, write_deck, write_invented_deck, write_random_deck
from helpers import cli, decisions, game_of, write_bot

import dicecourt
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.state import engine_state_of, state_around
from dicecourt.testing import check_game

START = """game: ireland
players: ann, bob, cat
options: setup=free
result: unfinished
ann towns Waterford Newry Portlaoise Arklow Longford; ports Shannon Dublin
bob towns Donegal Tipperary Sligo Enniskillen Derry; ports Cork Belfast
cat towns Knock Tralee Bantry Omagh Trim; ports Dublin Larne
ann block F2; block F4; block F6
bob block F10; block F15; block F21
cat block F31; block F8; block F1-F2:1
ann enter Shannon
bob enter Cork
cat enter Dublin
bob roll 4 2; move Clonmel-Youghal:4; draw it"""
UNSEEN = re.sub(r"(towns|ports)([\w ]*)", lambda deal: deal[1] + " ?" * deal[2].count(" "), START)
HERE = "Clonmel-Youghal:4"


def verdict(text):
    Path("game.txt").write_text(text + "\n")
    result = dicecourt.check_transcripts("game.txt", board="box.toml")
    assert not result.errors
    assert not result.trusted
    return result.faults[0].rule if result.faults else "legal"


def view_after(rest):
    """Return bob's view once his card has been obeyed."""
    Path("game.txt").write_text(f"{START}{rest}\n")
    position = cli("replay", "game.txt", "--board", "box.toml", "--position").stdout
    state = dicecourt.load_game("ireland", board="box.toml", options={"setup": "free"}).from_position(position)
    return state.view(1)


@pytest.mark.parametrize(
    ("does", "rest", "field", "expected"),
    [
        (["put me Cork", "again"], "", "tokens", ("Shannon", "Cork", "Dublin")),
        (["put me Sligo"], "", "returned", ((), ("Sligo",), ())),
        (["put rivals Naas"], "", "tokens", ("Naas", HERE, "Naas")),
        (["put rival Naas"], "; send cat", "tokens", ("Shannon", HERE, "Naas")),
        (["put me nearest port"], "", "tokens", ("Shannon", "Cork", "Dublin")),
        (["put me nearest town"], "", "tokens", ("Shannon", "Youghal", "Dublin")),
        (["swap rival"], "; choose ann", "tokens", (HERE, "Shannon", "Dublin")),
        (["swap next"], "", "tokens", ("Shannon", "Dublin", HERE)),
        (["move me 2 back"], "; move Youghal", "tokens", ("Shannon", "Youghal", "Dublin")),
        (["miss me 2", "miss me 1"], "", "turns_owed", (0, 3, 0)),
        (["miss rivals 2"], "", "turns_owed", (1, 0, 1)),
        (["miss rival 3", "put rival Naas"], "; choose ann", "turns_owed", (3, 0, 0)),
        (["give me"], "; give bob Naas", "hand_sizes", (5, 6, 5)),
        (["take everyone"], "; take bob Sligo; take cat Trim; take ann Newry", "hand_sizes", (4, 4, 4)),
        (["pass next"], "; take bob Sligo; give cat Sligo", "hand_sizes", (5, 4, 6)),
        (["keep", "owes me 0"], "", "kept_cards", (0, 1, 0)),
        (["may remove block", "miss me 1"], "", "turns_owed", (0, 0, 0)),
    ],
)
def test_a_step_does_what_it_says(does, rest, field, expected):
    write_deck(it=does)
    assert getattr(view_after(rest), field) == expected


@pytest.mark.parametrize("start", [START, UNSEEN], ids=["seen", "unseen"])
@pytest.mark.parametrize(
    ("does", "rest", "expected"),
    [
        (["move me 2"], "\ncat roll 1 1", "I12"),
        (["may move me 2"], "\ncat roll 1 1", "legal"),
        (["move me 2 back"], "; move Clonmel-Youghal:2", "I12"),
        (["move me 2 back"], "; put bob Youghal", "legal"),
        (["move me 8 back"], "; move Cork-Clonakilty:2", "legal"),
        (["put me Cork", "again"], "; put bob Cork; again\nbob roll 1 1", "legal"),
        (["put me Cork", "again"], "\ncat roll 1 1", "I6"),
        (["miss me 2"], "; miss bob 2 turns", "legal"),
        (["miss me 2"], "; owes bob 2", "legal"),
        (["miss me 2"], "; owes bob 1", "G7"),
        (["miss me 2"], "; put bob Sligo", "G7"),
        (["swap rival"], "; swap with ann\ncat roll 1 1", "legal"),
        (["swap rival"], "\ncat roll 1 1", "I12"),
        (["swap rival"], "; choose bob", "I12"),
        (["put rival Naas"], "; send ann to Naas", "legal"),
        (["put rival Naas"], "; send ann to Knock", "G7"),
        (["give rival"], "; give cat ?\ncat roll 1 1", "legal"),
        (["give me"], "; give ann Naas", "I12"),
        (["give me"], "; give bob Cork", "I12"),
        (["give me"], "\ncat roll 1 1", "I12"),
        (["pass next"], "; take bob ?; give cat ?", "legal"),
        (["pass next"], "; take bob Sligo; give cat Naas", "I12"),
        (["remove block"], "; remove block F2\ncat roll 1 1", "legal"),
        (["remove block"], "; remove block F3", "I12"),
        (["move block"], "; clear F2 to F4", "I4"),
        (["move block"], "; remove block F2; add block F2\ncat roll 1 1", "legal"),
        (["keep", "again"], "; use it\nbob roll 1 1", "legal"),
        (["keep", "again"], "\nbob roll 1 1", "I6"),
        (["keep", "miss next 1"], "\ncat roll 1 1; move F18-Dublin:3\nbob use it\nann roll 1 1", "legal"),
        ([], "\ncat roll 1 1", "legal"),
    ],
)
def test_a_record_is_held_to_the_card(start, does, rest, expected):
    write_deck(it=does)
    assert verdict(start + rest) == expected


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ('does = ["fly me"]', "chance\\[0\\].does: 'fly me': a step starts with put, move"),
        ('does = ["put me Crok"]', "there is no town 'crok'; did you mean Cork"),
        ('does = ["miss me 0"]', "its number is from 1 to 99"),
        ('does = ["move rival 3"]', "written like 'move me 3', 'move me 3 back' or 'move block'"),
        ('does = ["swap me"]', "it can touch rival or next"),
        ('does = ["may again"]', "only a step that starts with a choice"),
        ('does = ["again", "keep"]', "keep stands alone, as the first step"),
        ('does = ["other", "again"]', "other is the last step"),
        ('does = ["put me Cork", "move me 1 back"]', "back is along the move that drew the card"),
        (f"does = {json.dumps(['again'] * 9)}", "9 steps is over the limit of 8"),
        ('does = ["again"], effect = "miss"', "give does or effect, not both"),
        ("count = 2", "say what the card does"),
    ],
)
def test_a_step_that_makes_no_sense_is_refused(card, message):
    with pytest.raises(dicecourt.DicecourtError, match=message):
        dicecourt.load_game("ireland", board=write_board(f'chance = [{{ id = "it", {card} }}]'))


def test_the_effects_are_names_for_steps():
    standard = game_of("ireland")
    cards = [
        f'{{ id = "{card.id}", count = {card.count}, does = {json.dumps(card.does)} }}'
        for card in standard.board.chance
    ]
    spelt_out = dicecourt.load_game("ireland", board=write_board(f"chance = [{', '.join(cards)}]"))
    assert spelt_out.board.chance == standard.board.chance
    assert spelt_out.board_hash == standard.board_hash
    named = dicecourt.load_game("ireland", board=write_deck(it=["Go galway", "forward 2", "miss"]))
    assert named.board.chance[0].does == ("put me Galway", "may move me 2", "miss me 1")


SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_bot_plays_any_deck_and_the_log_verifies(seed):
    board = write_random_deck(random.Random(seed))
    bots = ["random", "greedy", "expert", "master", "champion"][: 3 + seed % 3]
    settings = {"board": board, "players": len(bots), "games": len(bots), "max_turns": 50, "jobs": 1, "seed": seed}
    results = dicecourt.run_tournament("ireland", bots, log="log", strict=True, adjust_luck=seed % 4 == 0, **settings)
    assert dicecourt.verify_log("log", results, board=board).ok
    Path("typed").write_text(Path("log").read_text().replace("; ", " ;  "))  # for the slow reader
    checked = dicecourt.check_transcripts("typed", board=board)
    assert checked.seed_verified == len(bots), checked


@pytest.mark.parametrize("seed", SEEDS)
def test_every_position_of_any_deck_is_read_back(seed):
    game = dicecourt.load_game("ireland", board=write_random_deck(random.Random(seed)))
    state, source, rng = game._new_state("abc", 150), QuickSource(seed), random.Random(seed)
    while not state.over:
        text = state_around(state).position()
        again = game.from_position(text, names="abc", max_turns=150)
        assert again.position() == text
        assert engine_state_of(again).legal_codes() == state.legal_codes(), text
        state.push(state.draw(source) if state.chance else rng.choice(state.legal_codes()))


@pytest.mark.slow
def test_the_invented_deck_has_the_properties_of_any_game():
    check_game(dicecourt.load_game("ireland", board=write_invented_deck()), games=1, max_turns=200)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_learner_can_name_every_action_of_any_deck(seed):
    game = dicecourt.load_game("ireland", board=write_random_deck(random.Random(seed)))
    for state in itertools.islice(decisions(game, 3, seed=seed), 300):
        view = state.view()
        assert [view.action_at(view.action_index(action)) for action in view.legal] == list(view.legal)
        assert view.observation().max() <= 1


def test_a_card_that_is_given_or_taken_is_seen_only_by_its_holder():
    board = write_deck(count=4, one=["give everyone"], other=["take me", "take rival"], third=["pass rival"])
    bot = write_bot("mine.py", "print(*view.events, sep='\\n', file=open('python', 'w')); return view.legal[0]")
    program = "import json, sys\nfor line in sys.stdin:\n    m = json.loads(line)\n"
    program += "    print(*m.get('events', []), sep='\\n', file=open('program', 'a'))\n"
    Path("program.py").write_text(program + "    if 'legal' in m: print(m['legal'][0], flush=True)\n")
    bots = [f"python={bot}", f"program=exec:{sys.executable} program.py", "greedy"]
    dicecourt.run_tournament(
        "ireland", bots, board=board, players=3, games=3, seed=1, max_turns=150, jobs=1, strict=True
    )
    for name in "python", "program":
        told = set(re.findall(r"(?:give|take) (\w+) (\S+)", Path(name).read_text()))
        assert {(holder == name, town == "?") for holder, town in told} == {(True, False), (False, True)}


def test_a_view_does_not_depend_on_the_card_that_a_rival_is_given():
    write_deck(it=["give me"])
    views = []
    for town in "Youghal", "Naas":  # bob has just passed the first
        Path("game.txt").write_text(f"{START}; give bob {town}\ncat roll 1 1; move F18-Dublin:3\n")
        (game,) = dicecourt.read_transcripts("game.txt", board="box.toml")
        view = [state.view() for state, _ in game.positions()][-1]
        views.append((view.as_dict(), view.events, view.sample(random.Random(1)).position()))
    assert views[0] == views[1]


def test_no_deck_makes_a_turn_endless():
    board = write_deck(count=9, it=["again", "miss everyone 99", "move me 1", "give everyone", "take everyone"])
    results = dicecourt.run_tournament(
        "ireland", ["random", "expert"], board=board, games=2, seed=1, jobs=1, max_turns=300
    )
    assert results.games == 2


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "games"), [("expert", 400), ("champion", 30)])
def test_the_strong_bots_beat_greedy_on_the_invented_deck(bot, games):
    results = dicecourt.run_tournament("ireland", [bot, "greedy"], board=write_invented_deck(), games=games, seed=1)
    assert results.standings[0].name == bot
    assert results.standings[0].score > 0.55
