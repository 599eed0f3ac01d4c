import pytest
from secret_worlds import SECRETS, twin_decisions

import dicecourt
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.game import Master

ENGINE = engine_of(dicecourt.load_game("ireland"))
UNUSUAL = {"town-cards": 9, "moved-blocks": "anywhere", "waits": 1}


def self_play(engine, judge, players, seed):
    state, source = engine.new_state(tuple("abcdef"[:players]), 1000), QuickSource(seed)
    while not state.over:
        yield state
        code = state.draw(source) if state.chance else judge.reply(state)
        assert state.allows(code)
        state.push(code)
    yield state


@pytest.mark.parametrize("players", range(2, 7))
def test_chances_add_up_at_every_step_and_leave_the_state_alone(players):
    judge = ENGINE.judge()
    for state in self_play(ENGINE, judge, players, seed=players):
        before, chances = state.dump(), judge.chances(state)
        assert sum(chances) == pytest.approx(1) and min(chances) >= 0
        assert state.dump() == before


def test_answers_do_not_depend_on_what_was_asked_before():
    judge = ENGINE.judge()
    for index, state in enumerate(self_play(ENGINE, judge, 3, seed=8)):
        if index % 7 == 0 and not state.over:
            assert ENGINE.judge().chances(state) == judge.chances(state)
            assert state.chance or ENGINE.judge().reply(state) == judge.reply(state)


def test_favourites_win_as_often_as_the_judge_says():
    judge, said, won = ENGINE.judge(), 0, 0
    for seed in range(400):
        for state in self_play(ENGINE, judge, 2, 10**12 * (seed + 1)):
            if state.step == codes.THROW and state.turns <= 20:
                chances = judge.chances(state)
        said += max(chances) / 400
        won += (chances[state.winner] == max(chances)) / 400
    assert won > 0.65 and said == pytest.approx(won, abs=0.05)


@pytest.mark.parametrize("secret", SECRETS)
def test_hidden_cards_cannot_change_masters_choice(secret):
    twins = [
        (Master().choose(one.view()), Master().choose(other.view()))
        for one, other in twin_decisions(secret, 3, 0)
        if len(one.legal) > 1 and one.game.name == "ireland"
    ]
    assert twins and all(one == other for one, other in twins)


@pytest.mark.parametrize(("players", "options"), [(2, {}), (6, {}), (3, UNUSUAL)])
def test_master_plays_legally_and_repeats_its_games(players, options):
    bots = ["master", *["greedy"] * (players - 1)]
    settings = {"games": players, "seed": 3, "options": options, "max_turns": 50, "strict": True}
    one, other = (dicecourt.run_tournament("ireland", bots, **settings) for _ in range(2))
    assert one.digest == other.digest
