"""The built-in judges, and `champion`, which searches with them."""

import itertools
import pickle
import random
import statistics
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from helpers import GAMES, NAMES, ROOT, SAMPLES, cli_json, decisions, game_of
from secret_worlds import SECRETS, twin_decisions

import dicecourt
from dicecourt.core.state import engine_state_of
from dicecourt.entrants.entries.entry import Entry
from dicecourt.games.ireland.champion import HandReader
from dicecourt.games.ireland.codes import MOVING
from dicecourt.games.ireland.game import Champion
from dicecourt.games.ireland.master import HandGuesser
from dicecourt.games.switchboard.judge import WEIGHTS, SwitchboardJudge

TABLES = [("switchboard", seats) for seats in (2, 3, 4)] + [("ireland", seats) for seats in (2, 3, 6)]
UNUSUAL = {"town-cards": 9, "moved-blocks": "anywhere", "waits": 1, "six": "either-die"}


def steps(game, seats, seed, carelessness=0.0, max_turns=300):
    """Every step of a game of `greedy`'s, and its end. The same state is yielded each time."""
    state, rng = game.start(NAMES[:seats], seed, max_turns), random.Random(seed)
    greedy = dicecourt.load_bot("greedy", game)
    while not state.over:
        yield state
        if events := state.outcomes():
            state.apply(rng.choices(*zip(*events, strict=True))[0], settle=False)
        else:
            is_careless = rng.random() < carelessness
            state.apply(rng.choice(state.legal) if is_careless else greedy.choose(state.view()), settle=False)
    yield state


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_chances_add_up_depend_on_the_position_alone_and_leave_it_alone(name, seats):
    game = game_of(name)
    used = game._new_judge()
    for index, state in enumerate(map(engine_state_of, steps(game, seats, seats, 0.2, max_turns=80))):
        before, chances = state.dump(), used.chances(state)
        assert len(chances) == seats
        assert sum(chances) == pytest.approx(1)
        assert min(chances) >= 0
        if not state.over and not state.chance:
            assert state.allows(used.reply(state))
        assert state.dump() == before
        if index % 23 == 0:
            assert game._new_judge().chances(state) == chances


@pytest.mark.parametrize(("name", "seats"), [("switchboard", 3), ("ireland", 2), ("ireland", 4)])
def test_positions_that_share_a_cached_answer_have_the_same_measures(name, seats):
    """A key that left out something which the measures read would make an answer depend on what was asked before."""
    game = game_of(name)
    judge, measures_by_key = game._new_judge(), {}
    for seed in range(6):
        for state in map(engine_state_of, steps(game, seats, seed, 0.2, max_turns=90)):
            for code in [] if state.over else state.legal_codes()[:12]:
                after = state.clone()
                after.push(code)
                if not after.over and (measures := judge.measures(after)):
                    assert measures_by_key.setdefault(judge.key_of(after), measures) == measures
    assert len(measures_by_key) > 500


def test_chances_do_not_depend_on_where_the_blocks_were_before():
    game = dicecourt.load_game("ireland", options={"moved-blocks": "anywhere"})
    used, layouts = game._new_judge(), set()
    for state in itertools.chain.from_iterable(steps(game, 4, seed, 0.5, max_turns=150) for seed in range(3)):
        inner = engine_state_of(state)
        if (layout := tuple(inner.blocked_squares())) not in layouts:
            layouts.add(layout)
            assert used.measures(inner) == game._new_judge().measures(inner)
    assert len(layouts) > 50


def true_towns_guessed(guesser, last_turn):
    """The share of `expert`'s towns that are in the hands which are guessed for it, up to this turn."""
    shares, game = [], game_of("ireland")
    players = [game._policy("greedy")(), game._policy("expert")()]
    for seed in range(40):
        state = engine_state_of(game.start("ab", seed))
        guesser.begin(seed)
        for seat, player in enumerate(players):
            player.begin(state, seat, seed)
        while state.turns <= last_turn and not state.over:
            if state.seat == 0 and not state.chance:
                guesser.watch(masked := state.masked())
                if state.step == MOVING and state.hand_size[1]:
                    guesser.guess(masked)
                    for index in range(50):
                        guesser.deal(masked, index)
                        shares.append((masked.hand[1] & state.hand[1]).bit_count() / state.hand_size[1])
            state.push(state.draw(state.source) if state.chance else players[state.seat].pick(state))
    return statistics.mean(shares)


@pytest.mark.parametrize("last_turn", [1, 12], ids=["from its blocks", "from its moves too"])
def test_champion_reads_a_rivals_hand_better_than_master_does(last_turn):
    atlas = game_of("ireland")._atlas
    read, guessed = (true_towns_guessed(kind(atlas, 1000, 50), last_turn) for kind in (HandReader, HandGuesser))
    assert read > 1.1 * guessed


def test_a_winning_roll_is_a_certain_win_and_champion_takes_it():
    judge, champion, wins = dicecourt.load_judge("switchboard"), dicecourt.load_bot("champion", "switchboard"), 0
    for state in itertools.chain.from_iterable(steps(game_of("switchboard"), 2, seed) for seed in range(10)):
        if not state.over and not state.outcomes() and "move 3-4:C" in map(str, state.legal):
            assert judge.chances(state)[state.seat] == 1
            assert str(champion.choose(state.view())) == "move 3-4:C"
            wins += 1
    assert wins >= 8


def other_boards():
    """Switchboard with FINISH on a crossroads in a corner, and a small board of Ireland with other cards."""
    text = game_of("switchboard").boards["switchboard-standard"].read_text()
    text = text.replace('name = "switchboard-standard"', 'name = "corner"').replace('C = "F"', 'S = "G", C = "R"')
    Path("corner.toml").write_text(
        text.replace('6-6 = { N = "Y", W = "Y", C = "Y"', '6-6 = { N = "Y", E = "R", W = "Y", C = "F"')
    )
    return {"switchboard": "corner.toml", "ireland": SAMPLES / "clover-v1.toml"}


@pytest.mark.parametrize("is_trained_board", [True, False])
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow_after_first
def test_favourites_win_about_as_often_as_the_judge_says(name, is_trained_board):
    game = dicecourt.load_game(name, board=None if is_trained_board else other_boards()[name])
    judge, greedy, cases = game._new_judge(), game._policy("greedy")(), []
    for seed in range(500):
        state, said = engine_state_of(game.start("ab", seed, 300)), []
        while not state.over:
            if state.chance:
                said += [(chance, seat) for seat, chance in enumerate(judge.chances(state)) if chance > 0.6]
                state.push(state.draw(state.source))
            else:
                greedy.begin(state, state.seat, 0)
                state.push(greedy.pick(state) if state.count_legal() > 1 else state.nth_legal(0))
        cases += [(chance, state.scores()[seat]) for chance, seat in said]
    chance, score = map(statistics.mean, zip(*cases, strict=True))
    assert len(cases) > 1000
    assert score > 0.6
    assert score == pytest.approx(chance, abs=0.1)  # a `greedy` who is behind takes no risks, so leads are safer


def test_load_judge_follows_a_states_board_and_refuses_what_it_cannot_weigh():
    judge = pickle.loads(pickle.dumps(dicecourt.load_judge("ireland")))
    clover = dicecourt.load_game("ireland", board=other_boards()["ireland"])
    state = clover.start("ab", 1)
    assert isinstance(judge, dicecourt.Judge)
    assert judge.version.startswith("ireland-4-")
    assert judge.chances(state) == dicecourt.load_judge(clover).chances(state) != (0.5, 0.5)
    with pytest.raises(dicecourt.DicecourtError, match="loaded for ireland, not switchboard"):
        judge.chances(game_of("switchboard").start("ab", 1))
    with pytest.raises(TypeError, match="weighs a State"):
        judge.chances(state.view())
    with pytest.raises(ValueError, match="everyone's cards"):
        judge.chances(state.masked())
    with pytest.raises(dicecourt.DicecourtError, match="defines no estimate"):
        dicecourt.load_judge(game_of("pig"))


def test_other_weights_are_another_version_and_too_few_are_refused():
    weights = WEIGHTS.read_bytes()
    assert SwitchboardJudge(b"\1" + weights).version != SwitchboardJudge().version
    with pytest.raises(ValueError, match="other measures"):
        SwitchboardJudge(weights[:-256]).chances(game_of("switchboard")._new_state("ab", 0))


@pytest.mark.parametrize("secret", SECRETS)
def test_hidden_cards_cannot_change_champions_choice(secret):
    twins = [
        [dicecourt.load_bot("champion", game_of("ireland")).choose(state.view()) for state in pair]
        for pair in itertools.islice(twin_decisions(secret, 3, 0), 0, None, 2)
        if len(pair[0].legal) > 1
    ]
    assert twins
    assert all(one == other for one, other in twins)


@pytest.mark.slow
def test_champion_cannot_foresee_the_dice():
    rng, compared = random.Random(1), 0
    champion = dicecourt.load_bot("champion", "switchboard")
    for state in decisions(game_of("switchboard"), 3, seed=6, max_turns=20):
        if len(state.legal) > 1:
            assert champion.choose(state.view().sample(rng).view()) == champion.choose(state.view())
            compared += 1
    assert compared > 15


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_champion_beats_greedy(name):
    results = dicecourt.run_tournament(name, ["champion", "greedy"], games=40, seed=2026, strict=True, adjust_luck=True)
    assert next(row for row in results.standings if row.name == "champion").adjusted_low > 0.52


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "seats", "options"),
    [("ireland", 6, {}), ("ireland", 3, UNUSUAL), ("switchboard", 4, {"turn-shifted": "no"})],
)
def test_champion_plays_legally_and_its_games_do_not_depend_on_those_before(name, seats, options):
    run = {"games": seats, "seed": 3, "options": options, "max_turns": 40, "strict": True, "adjust_luck": True}
    dicecourt.run_tournament(name, ["champion", *["greedy"] * (seats - 1)], log="all", jobs=1, **run)
    dicecourt.run_tournament(name, ["champion", *["greedy"] * (seats - 1)], log="last", only=seats, **run)
    assert dicecourt.check_transcripts("all").legal == seats
    assert Path("last").read_text().strip() in Path("all").read_text()


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_gives_the_recorded_games_and_luck(name):
    """Published results depend on these. If the luck must change, the judge's version must too."""
    results = dicecourt.run_tournament(name, ["champion", "greedy"], games=2, seed=5, adjust_luck=True)
    champion = next(row for row in results.standings if row.name == "champion")
    assert (results.setup.judge, results.digest[:12], round(champion.adjusted_score, 6)) == RECORDED[name]


RECORDED = {
    "switchboard": ("switchboard-3-ff6ef77c", "46bfe55afcbf", 0.907355),
    "ireland": ("ireland-4-5d145669", "176b36f23357", 0.79308),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_the_numbers_are_the_same_interpreted(name, interpreted):
    board = ["--board", other_boards()[name]] if name == "ireland" else []  # a small one, with small tables
    run = "run", name, "greedy", "random", "--seed", 3, "--max-turns", 4, "--games", 2, "--adjust-luck", *board
    fast, slow = cli_json(*run, "--jobs", 1), cli_json(*run, "--jobs", 1, env=interpreted)
    assert slow["engine"] == "interpreted"
    scores = [[row["adjusted_score"] for row in each["standings"]] for each in (fast, slow)]
    assert scores[0] == scores[1] != [0.5, 0.5]


@pytest.fixture
def trainer(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # the script sets it, and this puts it back afterwards
    return __import__("train_judge")


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_the_trainer_learns_and_the_judge_runs_what_it_learnt(name, trainer, monkeypatch):
    monkeypatch.setattr(trainer.PLAYS[name], "positions", {2: 300, 3: 300})
    monkeypatch.setattr(trainer, "STEPS", 60)
    game, shipped = game_of(name), trainer.PLAYS[name].weights_file.read_bytes()
    assert trainer.new_learner(game, shipped, 1).packed() == shipped  # so training goes on from where it was

    learner = trainer.new_learner(game, b"", 1)
    played = trainer.play_round(game, shipped, random.Random(1))
    before = learner.slopes(*played[3])[1].mean()
    learner.fit([played], 1e-3)
    assert learner.slopes(*played[3])[1].mean() < before / 2

    judge = trainer.PLAYS[name](game, learner.packed()).judge
    for state in map(engine_state_of, itertools.islice(steps(game, 3, 1), 60)):
        if measures := judge.measures(state):
            judge.glance(state.clone())
            in_integers = np.float32([judge.chance[:3]])
            assert learner.slopes(np.frombuffer(measures, np.int16).reshape(1, 3, -1), in_integers)[1].max() < 0.004**2


def own_decisions(name, seats, seeds):
    for seed in seeds:
        for state in steps(game_of(name), seats, seed, max_turns=120):
            if not state.over and not state.chance:
                yield state


@pytest.mark.parametrize(("name", "seats"), [("switchboard", 2), ("ireland", 2), ("ireland", 4)])
@pytest.mark.slow_after_first
def test_no_position_is_worth_more_than_its_best_action(name, seats):
    judge, excess = dicecourt.load_judge(name), defaultdict(list)
    for state in own_decisions(name, seats, range(2 if name == "switchboard" else 12)):
        best = max(judge.values(state).values())
        excess[state.view().decision].append(judge.chances(state)[state.seat] - best)
    assert len(excess) > 1
    assert max(map(statistics.mean, excess.values())) < 0.005
    assert max(map(max, excess.values())) < 0.1


@pytest.mark.slow
def test_a_cleared_block_in_hand_is_worth_no_more_than_its_best_square():
    judge, excess = dicecourt.load_judge("ireland"), []
    for state in own_decisions("ireland", 2, range(40)):
        for action in state.legal if state.view().decision == "move" else ():
            if action.verb == "clear" and state.view().distance(state.view().tokens[state.seat], action.square) < 5:
                cleared = state.clone()
                cleared.apply(action, settle=False)
                excess.append(judge.chances(cleared)[state.seat] - max(judge.values(cleared).values()))
    assert len(excess) > 30
    assert max(excess) < 0.03


def test_a_card_that_is_played_is_not_counted_as_kept():
    position = (
        "ireland/1 turns=27 seat=1 step=move dice=5+6 starter=1 tokens=Knock/F18-Dublin:3 hands=Enniskillen/Tullow "
        "returned=Westport+Knock+Limerick+Youghal/Derry+Strabane+Tullamore+Galway ports=Cork+Larne/Shannon+Dublin "
        "blocks=F21+F31+F32+F18-Dublin:4+Roscrea-F27:5+Kilkenny-F30:4+F28-Waterford:1+Clonmel-Youghal:2 "
        "kept=-/roadworks pile=green-lights+bypass"
    )
    judge, state = dicecourt.load_judge("ireland"), game_of("ireland").from_position(position)
    state.apply("clear F18-Dublin:4", settle=False)
    assert judge.chances(state)[1] == pytest.approx(max(judge.values(state).values()), abs=0.03)


@pytest.mark.parametrize("name", GAMES)
def test_values_are_the_chances_after_each_action(name):
    judge, compared = dicecourt.load_judge(name), 0
    for state in itertools.islice(own_decisions(name, 3, [4]), 0, 60, 3):
        before, some = state.key(), list(state.legal)[:5]
        assert list(judge.values(state)) == list(state.legal)
        assert judge.values(state, some) == dicecourt.Judge.values(judge, state, some)
        assert state.key() == before
        compared += len(some)
    assert compared > 20
    with pytest.raises(ValueError, match="is not legal here"):
        judge.values(game_of(name).start("ab", 1), ["roll 1 1"])


def test_values_see_the_shifts_that_turning_a_tile_opens():
    judge = dicecourt.load_judge("switchboard")
    bumps = (state for state in own_decisions("switchboard", 4, range(30)) if "turn 90" in map(str, state.legal))
    turns = list(itertools.islice(bumps, 25))
    assert len(turns) == 25
    assert [judge.values(state) for state in turns] == [dicecourt.Judge.values(judge, state) for state in turns]


def test_a_new_judge_makes_champion_a_changed_entrant_whose_games_are_not_made_up(monkeypatch):
    run = {"games": 2, "seed": 1, "jobs": 1, "max_turns": 4, "out": "run"}
    dicecourt.run_tournament("ireland", ["champion", "greedy"], **run)
    stored = [row["transcript"] for row in dicecourt.read_games("run", transcripts=True)]
    with monkeypatch.context() as patch:
        patch.setattr(Entry, "judge_version", "")  # release 1.2 kept no transcripts, and named no judge
        dicecourt.run_tournament("ireland", ["champion", "greedy"], **run | {"out": "old"})
    monkeypatch.setattr(Champion, "judge_version", lambda: "ireland-9-0")
    with pytest.raises(dicecourt.DicecourtError, match="champion"):
        dicecourt.run_tournament("ireland", ["champion", "greedy"], **run | {"games": 4})
    assert all(stored)
    assert [row["transcript"] for row in dicecourt.read_games("run", transcripts=True)] == stored
    assert [row["transcript"] for row in dicecourt.read_games("old", transcripts=True)] == [None, None]
