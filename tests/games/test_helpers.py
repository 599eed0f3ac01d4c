"""The views' helpers against brute force, and what a sample may hold."""

import itertools
import math
import random
from collections import Counter

import pytest
from helpers import decisions, game_of

from dicecourt.core.state import engine_state_of

WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}


def steps_by_flooding(view, start, closed):
    steps = {start: 0}
    for square in (queue := [start]):
        for beyond in set(view.squares[square].neighbours) - set(steps) - set(closed):
            steps[beyond] = steps[square] + 1
            queue.append(beyond)
    return steps


@pytest.mark.parametrize("blocks", [False, True])
def test_distances_and_tours(blocks):
    lengths = set()
    for state in itertools.islice(decisions(game_of("ireland"), 3, seed=4, max_turns=300), 12, None, 15):
        view = state.view()
        here, exit = view.tokens[view.seat], view.exits[view.seat]
        steps = {start: steps_by_flooding(view, start, view.blocks * blocks) for start in (here, *view.hand)}
        assert view.distances(here, blocks) == steps[here]
        assert view.distance(here.upper(), exit, blocks) == steps[here].get(exit)

        def length(stops, steps=steps, here=here):
            return sum(steps[a].get(b, math.inf) for a, b in itertools.pairwise([here, *stops]))

        shortest, tour = (
            min(length([*order, exit]) for order in itertools.permutations(view.hand)),
            view.tour(blocks=blocks),
        )
        assert (tour.steps, length(tour.stops)) == (shortest, shortest) if tour else shortest == math.inf
        assert not tour or sorted(tour.stops) == sorted([*view.hand, exit])
        lengths.add(shortest)
    assert len(lengths) > 5
    assert (math.inf in lengths) == blocks


def test_a_tour_of_any_towns():
    view = game_of("ireland").start(["a", "b"]).view()
    towns = [name for name, square in view.squares.items() if square.colour == "town"]
    assert view.tour("Larne", [], "Belfast") == (view.distance("Larne", "Belfast"), ("Belfast",))
    twelve = view.tour("Cork", towns[::4][:12], "Dublin")
    assert twelve.steps == sum(itertools.starmap(view.distance, itertools.pairwise(["Cork", *twelve.stops])))
    with pytest.raises(ValueError, match="at most 18"):
        view.tour(towns=towns)
    with pytest.raises(ValueError, match="did you mean Sligo"):
        view.distance("Slig", "Cork")


def test_reach_distance_and_winning_chance():
    chances = set()
    for seed in range(12):
        for state in decisions(game_of("switchboard"), 2, seed, max_turns=200):
            view = state.view()
            if view.decision == "move":
                assert view.reach(sum(view.dice)) == tuple(action.spot for action in view.legal if action.spot)
                winning = [total for total in WAYS if view.finish in view.reach(total)]
                assert view.winning_chance() == sum(WAYS[total] for total in winning) / 36
                distance = view.distance_to_finish()
                assert distance == 1 or (distance if distance and distance <= 12 else None) == min(
                    winning, default=None
                )
                chances.add(view.winning_chance())
    assert len(chances) > 3
    with pytest.raises(ValueError, match="no seat 2"):
        view.reach(7, seat=2)


@pytest.mark.parametrize(("players", "cards"), [(2, 5), (2, 23), (6, 7), (3, 15)])
def test_a_sample_is_a_deal_that_fits_all_that_was_seen(players, cards):
    rng, game = random.Random(1), game_of("ireland", **{"town-cards": cards})
    for state in decisions(game, players, seed=2, max_turns=500):
        real, dealt = engine_state_of(state), engine_state_of(state.view().sample(rng))
        hands = dealt.hand[:players]
        assert [hand.bit_count() for hand in hands] == real.hand_size[:players]
        assert hands[state.seat] == real.hand[state.seat]
        assert (sum(hands) + sum(real.returned)).bit_count() == players * cards  # so no card is in two places
        assert not any(
            hand & seen for held in (dealt, real) for hand, seen in zip(held.hand, real.visited, strict=True)
        )
        ports = dealt.entry[:players] + dealt.exit[:players]
        assert max(Counter(ports).values()) <= 2
        assert min(ports) >= 0
        shown = [seat for seat in range(players) if not real.hand_size[seat]]
        assert all(dealt.exit[at] == real.exit[at] for at in shown)
        assert dealt.known_pile() == real.known_pile()


def test_samples_vary_and_are_even():
    view, rng = game_of("ireland").start(["a", "b"]).view(), random.Random(3)
    hands = [engine_state_of(view.sample(rng)).hand[1 - view.seat] for _ in range(4100)]
    counts = [count for town in range(64) if (count := sum(hand >> town & 1 for hand in hands))]
    assert len(counts) == 41
    assert min(counts) > 420
    assert max(counts) < 580


def test_a_town_that_a_token_must_have_passed_counts_as_visited():
    game = game_of("ireland")
    state = game.state_class(game, ["a", "b"], 0)
    blocks = [f"block {name}" for name, square in game.start("ab").view().squares.items() if square.colour == "red"][:8]
    deal = ["towns 1 2 3 4 6", "towns 7 8 10 11 12", "ports Cork Cork", "ports Larne Larne", "roll 9", "roll 3"]
    for event in [*deal, *blocks, "enter Cork", "enter Larne", "roll 7", "move Clonmel-Youghal:3", "roll 2"]:
        for code in game.read(event, state.names):
            assert engine_state_of(state).allows(code)
            engine_state_of(state).push(code)
    assert state.view().visited == (("Youghal",), ())


def test_a_roll_noted_as_its_total_has_no_dice():
    state = game_of("ireland").start(["a", "b"])
    while state.setting_up:
        state.apply(state.outcomes()[0][0] if state.chance else state.legal[0], settle=False)
    assert (state.view().dice, state.view().total) == (None, None)
    for text, dice, total in (("roll 9", None, 9), ("roll 3", None, 3), ("roll 5 4", (5, 4), 9)):
        twin = state.clone()
        engine_state_of(twin).push(*state.game.read(text, state.names))
        assert (twin.view().dice, twin.view().total) == (dice, total)
