import random

import numpy as np
import pytest
from helpers import NAMES, ROOT
from secret_worlds import SECRETS, twin_decisions

from dicecourt import load_game
from dicecourt.core.state import engine_state_of

DECISIONS = ["first block", "enter", "clear before", "move", "lift", "forward", "send", "clear after", "block"]


def decisions(game, players, games=3):
    for seed in range(games):
        state, rng = game.start(NAMES[:players], seed, 250), random.Random(seed)
        while not state.over:
            yield state
            state.apply(rng.choice(state.legal))


@pytest.mark.parametrize(("board", "players"), [(None, 2), (None, 6), (ROOT / "tests/samples/clover-v1.toml", 2)])
def test_actions_and_indices_pair_off(board, players):
    game = load_game("ireland", board=board)
    encoder = game._encoder(players)
    for state in decisions(game, players):
        inner = engine_state_of(state)
        indices = np.flatnonzero(encoder.mask(inner, inner.seat))
        assert sorted(encoder.code_at(inner, index) for index in indices) == sorted(inner.legal_codes())
        for seat in range(players):
            seen = encoder.observation(inner, seat)
            assert seen.min() >= 0
            assert seen.max() <= 1
        assert (encoder.observation(inner, inner.seat) == encoder.observation(inner.masked(), inner.seat)).all()


def test_the_layout_is_as_documented():
    game, players, met = load_game("ireland"), 3, set()
    encoder = game._encoder(players)
    for state in decisions(game, players, games=4):
        view, inner = state.view(), engine_state_of(state)
        names, cards = list(view.squares), [card.id for card in view.deck]
        squares, towns = len(names), sum(square.colour == "town" for square in view.squares.values())
        sizes = [squares] * (2 + players) + [towns] + ([towns] * 4 + [6]) * players + [9, 11, 2] + [len(cards)] * 3
        seen = encoder.observation(inner, view.seat)
        assert (encoder.version, len(seen), encoder.action_count) == (1, sum(sizes), 3 * squares + 1 + players)
        parts = iter(np.split(seen, np.cumsum(sizes)))

        def holds(wanted, among=names, parts=parts):
            return {among[at] for at in np.flatnonzero(next(parts))} == set(wanted) - {None}

        steps = min(view.distance(names[70], stop) for stop in view.hand or view.ports[1:])
        assert next(parts)[70] == np.float32(1 / (1 + steps))
        seats = [(view.seat + place) % players for place in range(players)]
        assert holds(view.blocks)
        assert all(holds([view.tokens[seat]]) for seat in seats)
        assert holds(view.hand)
        for seat in seats:
            entry, exit = view.ports if seat == view.seat else (view.entries[seat], view.exits[seat])
            assert holds([entry])
            assert holds([exit])
            assert holds(view.returned[seat])
            assert holds(view.visited[seat])
            left, waits, kept, *flags = next(parts)
            assert left == np.float32(view.hand_sizes[seat] / (view.hand_sizes[seat] + len(view.returned[seat])))
            assert (waits > 0, kept > 0) == (view.waits[seat] > 0, view.kept_cards[seat] > 0)
            assert flags == [view.owing_turn[seat], seat == view.starter, seat == view.seat]
        (decision,) = np.flatnonzero(next(parts))
        met.add(decision)
        assert view.decision in DECISIONS[decision]
        assert holds([view.total], range(2, 13))
        assert list(next(parts)) == [view.again, np.float32(view.turns / 250)]
        assert holds([view.card], cards)
        assert holds(view.unseen_cards, cards)
        assert holds(view.known_pile[:1], cards)
        for action, code in zip(view.legal, inner.legal_codes(), strict=True):
            kind, index = divmod(encoder.index_of(inner, code), squares)
            assert kind == {"move": 0, "enter": 0, "block": 1, "lift": 2, "clear": 2}.get(action.verb, 3)
            if kind < 3:
                assert names[index] == action.square
            else:
                assert str(action) == ["pass", "wait", *[f"send {state.names[seat]}" for seat in seats[1:]]][index]
    assert len(met) == len(DECISIONS)


@pytest.mark.parametrize("secret", SECRETS)
def test_another_seats_secret_does_not_show(secret):
    encoder, compared = load_game("ireland")._encoder(3), 0
    for seed in range(4):
        for twins in twin_decisions(secret, 3, seed):
            first, second = ([encoder.observation(engine_state_of(twin), seat) for seat in range(3)] for twin in twins)
            assert [(one == other).all() for one, other in zip(first, second, strict=True)] == [True, True, False]
            compared += 1
    assert compared > 10
