from itertools import islice

import pytest
from helpers import decisions, game_of
from secret_worlds import twin_decisions

from dicecourt.analysis.costs import cost_of
from dicecourt.core.state import engine_state_of


@pytest.mark.parametrize("secret", ["towns", "exit"])
def test_a_rivals_secret_does_not_change_a_cost(secret):
    judge, costs, is_telling = game_of("ireland")._new_judge(), [], False
    for twins in islice(twin_decisions(secret, 2, 1), 15):
        first, second = map(engine_state_of, twins)
        played = first.legal_codes()[-1]
        costs.append(cost_of(judge, first, played, 1))
        assert cost_of(judge, second, played, 1) == costs[-1]
        is_telling |= judge.chances(first) != judge.chances(second)
    assert is_telling
    assert any(cost.points for cost in costs)


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_the_best_action_costs_nothing(depth):
    game, costs = game_of("switchboard"), []
    judge = game._new_judge()
    for state in map(engine_state_of, islice(decisions(game, 2, 3), 12)):
        costs.append(cost_of(judge, state, state.legal_codes()[-1], depth))
        assert cost_of(judge, state, costs[-1].best, depth) == (0, costs[-1].best)
    assert min(costs).points >= 0
    assert max(costs).points > 0


def test_dropping_poor_actions_early_hardly_changes_the_costs(monkeypatch):
    game = game_of("ireland")
    judge = game._new_judge()
    states = [engine_state_of(state).clone() for state in islice(decisions(game, 2, 3), 4, 50)]

    def costs():
        return [cost_of(judge, state, state.legal_codes()[0], 1).points for state in states]

    quick = costs()
    monkeypatch.setattr("dicecourt.analysis.costs._CUTS", {})
    thorough = costs()
    assert all(one <= other for one, other in zip(quick, thorough, strict=True))
    assert sum(quick) > 0.95 * sum(thorough) > 0
