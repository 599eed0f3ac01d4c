import random
import statistics
from pathlib import Path

import pytest
from helpers import cli_json, decisions, game_of

import dicecourt
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.state import engine_state_of
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.bots import Master
from dicecourt.games.switchboard.evaluation import JUDGE_WEIGHTS, read_weights
from dicecourt.games.switchboard.players import SwitchboardJudge


def new_judge():
    return engine_of(game_of("switchboard")).judge()


def positions(seats, seed, judge):
    """Every step of a game that the judge's reply plays, and its end. The same state is yielded each time."""
    state = engine_state_of(game_of("switchboard").start("abcd"[:seats], seed, max_turns=300))
    while not state.over:
        yield state
        if state.chance:
            state.settle()
        else:
            state.push(judge.reply(state))
    yield state


def wins_at_once(state):
    return not state.over and state.step == codes.MOVE and state.allows(codes.MOVE + state.finish)


def test_chances_depend_on_the_position_alone_and_leave_it_alone():
    used, steps = new_judge(), set()
    for seed, seats in enumerate([2, 4, 3, 2, 4, 3]):
        for state in positions(seats, seed, used):
            before = state.step, list(state.token), list(state.cell), state.legal_codes()
            chances = used.chances(state)
            assert before == (state.step, list(state.token), list(state.cell), state.legal_codes())
            assert len(chances) == seats and min(chances) >= 0
            assert state.turns >= 299 or sum(chances) == pytest.approx(1)
            if state.turns % 8 == 0:
                assert chances == new_judge().chances(state)
            steps.add(state.step)
    assert steps == {codes.ROLL, codes.MOVE, codes.BUMP, codes.TURN, codes.SHIFT}


def test_a_winning_roll_is_a_certain_win_and_master_takes_it():
    judge, master, wins = new_judge(), Master().player(), 0
    for seed in range(10):
        for state in filter(wins_at_once, positions(2, seed, judge)):
            assert judge.chances(state)[state.seat] == 1
            assert master.pick(state) == codes.MOVE + state.finish
            wins += 1
    assert wins >= 8


def test_the_judge_is_calibrated_where_it_has_an_opinion():
    judge, cases = new_judge(), []
    for seed in range(600):
        said = []
        for state in positions(2, seed, judge):
            if state.chance and not state.over:
                said += [(chance, seat) for seat, chance in enumerate(judge.chances(state)) if chance > 0.6]
        cases += [(chance, state.scores()[seat]) for chance, seat in said]
    assert len(cases) > 1000
    chance, score = map(statistics.mean, zip(*cases, strict=True))
    assert score == pytest.approx(chance, abs=0.04)


def test_other_weights_are_another_version():
    assert SwitchboardJudge([0.5, *read_weights(JUDGE_WEIGHTS)[1:]]).version != new_judge().version


def test_master_cannot_foresee_the_dice():
    rng, compared = random.Random(1), 0
    for state in decisions(game_of("switchboard"), 3, seed=6, max_turns=30):
        if len(state.legal) > 1:
            assert Master().choose(state.view().sample(rng).view()) == Master().choose(state.view())
            compared += 1
    assert compared > 20


def test_master_beats_greedy():
    results = dicecourt.run_tournament("switchboard", ["master", "greedy"], games=20, seed=2026, strict=True, jobs=1)
    assert next(row for row in results.standings if row.name == "master").score_low > 0.5


def test_master_plays_the_same_interpreted(interpreted):
    run = "run", "switchboard", "master", "greedy", "--seed", 3, "--max-turns", 2, "--games", 2, "--jobs", 1
    cli_json(*run, "--log", "fast")
    cli_json(*run, "--log", "slow", env=interpreted)
    assert Path("fast").read_text() == Path("slow").read_text()
