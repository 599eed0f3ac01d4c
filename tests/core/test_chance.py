import math
import pickle
import random
from collections import Counter
from pathlib import Path

import pytest
from helpers import ROOT

import dicecourt
from dicecourt import DicecourtError, load_bot, load_game
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.state import engine_state_of

NAMES = ["ann", "bob"]
PLUGINS = [ROOT / "plugins" / "pig", Path(__file__).with_name("hidden_game")]
BUILT_IN = ["switchboard", "ireland"]


def unsettled(name, seed=1):
    """Every state of a game that is played by hand, from before its deal."""
    game, rng = load_game(name, plugins=PLUGINS), random.Random(seed)
    state = game.state_class(game, NAMES, 150)
    while not state.over:
        yield state.clone()
        event = rng.choices(*zip(*state.outcomes(), strict=True))[0] if state.chance else rng.choice(state.legal)
        state.apply(str(event), settle=False)


@pytest.mark.parametrize("name", [*BUILT_IN, "pig", "high-card"])
def test_outcomes_agree_with_seeded_draws(name):
    kinds = {state.outcomes()[0][0].verb: state for state in reversed(list(unsettled(name))) if state.chance}
    assert name != "ireland" or {"roll", "draw"} <= kinds.keys()
    source = SeededSource(5)
    for state in kinds.values():
        odds, seen = state.outcomes(), Counter(engine_state_of(state).draw(source) for _ in range(6000))
        assert sum(chance for _, chance in odds) == pytest.approx(1)
        assert seen.keys() == {event.code for event, _ in odds}
        for event, chance in odds:
            assert abs(seen[event.code] - 6000 * chance) <= 4.5 * math.sqrt(6000 * chance * (1 - chance))


def test_chance_cards_are_weighted_by_those_unseen():
    state = next(each for each in unsettled("ireland") if each.chance and each.outcomes()[0][0].verb == "draw")
    unseen = state.view().unseen_cards
    assert {str(event): p for event, p in state.outcomes()} == {
        f"draw {card}": count / sum(unseen.values()) for card, count in unseen.items()
    }


def test_a_plugins_own_draw_gives_the_odds(monkeypatch):
    state = next(unsettled("pig"))
    monkeypatch.setattr(type(state), "draw", lambda self, luck: 6 if luck.below(1, 2) else 1 + luck.below(1, 3))
    assert [(event.code, p) for event, p in state.outcomes()] == [(1, 1 / 6), (2, 1 / 6), (3, 1 / 6), (6, 1 / 2)]
    monkeypatch.setattr(type(state), "draw", lambda self, luck: next(6 for _ in iter(int, 1) if luck.below(1, 2)))
    with pytest.raises(ValueError, match="cannot be listed"):
        state.outcomes()


def test_a_position_takes_a_chosen_roll_and_refuses_others():
    state = load_game("switchboard").from_position("switchboard/1")
    assert len(state.outcomes()) == 36
    state.apply("roll 2 5")
    assert state.view().dice == (2, 5)
    assert state.outcomes() == []
    with pytest.raises(ValueError, match="not legal"):
        state.apply("roll 2 5")


@pytest.mark.parametrize("name", [*BUILT_IN, "pig"])
def test_keys_follow_positions(name):
    states = list(unsettled(name))[:150]
    for state in states:
        assert state.game.from_position(state.position(), seed=9, max_turns=150).key() == state.key()
    assert len({state.key() for state in states}) == len({state.position() for state in states}) > 10


def test_an_onlooker_sees_its_own_cards_and_samples_the_movers_turn():
    rng, sampled = random.Random(1), 0
    for state in [each for each in unsettled("ireland") if not each.chance]:
        other, mover = state.view(1 - state.seat), state.view()
        for view in (other, pickle.loads(pickle.dumps(other))):
            assert view.seat != state.seat
            assert not view.legal
            assert not set(view.hand) & set(mover.hand)
            assert len(view.hand) == mover.hand_sizes[view.seat]
            assert view.exits[state.seat] is None or not mover.hand
            try:
                sample = view.sample(rng)
            except ValueError:
                assert mover.decision in ("lift", "block")
                continue
            assert sample.seat == state.seat
            assert sample.view(view.seat).as_dict() == view.as_dict()
            assert sample.legal == state.game.from_position(sample.position(), names=NAMES).legal
            sampled += 1
    assert sampled > 100
    with pytest.raises(ValueError, match="no seat 2"):
        state.view(2)


def test_seat_dice_do_not_depend_on_choices():
    sample = load_game("ireland").start(NAMES, 3).view().sample(random.Random(1), seat_dice=True)

    def rolls(state, seed):
        rng, seen = random.Random(seed), {}
        while state.turns < 40 and not state.over:
            if state.seat == 1 and state.view().dice:
                seen[state.turns] = state.view().dice
            state.apply(rng.choice(state.legal))
        return list(seen.values())[:12]

    assert rolls(sample.clone(), 1) == rolls(pickle.loads(pickle.dumps(sample)), 2) != []


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_policy_plays_as_the_loaded_bot_does(name):
    bot = load_bot("greedy", name)
    for seed in range(3):
        by_hand = load_game(name).start(NAMES, seed, as_logged=True)
        compiled, short = by_hand.clone(), by_hand.clone()
        while not by_hand.over:
            by_hand.apply(bot.choose(by_hand.view()))
        assert compiled.playout(policy="greedy") == by_hand.scores
        assert compiled.key() == by_hand.key()
        assert short.playout(policy="expert", turns=2) == (0, 0)
        assert short.turns == 2
        assert short.legal
    with pytest.raises(ValueError, match="random, greedy, expert, master or champion, not 'gredy'"):
        short.playout(policy="gredy")


def test_load_bot_takes_parameters_and_names_what_is_wrong():
    view = load_game("ireland").start(NAMES).view()
    assert load_bot("search", load_game("ireland"), playouts=5).choose(view) in view.legal
    with pytest.raises(DicecourtError, match="depth"):
        load_bot("search", "ireland", depth=2)
    with pytest.raises(DicecourtError, match="loaded for switchboard"):
        load_bot("greedy", "switchboard").choose(view)


@pytest.mark.parametrize("name", [pytest.param("switchboard", marks=pytest.mark.slow), "ireland", "pig"])
def test_positions_replay_a_log_with_its_own_dice(name):
    dicecourt.run_tournament(name, ["random"] * 2, games=2, seed=4, log="log.txt", plugins=PLUGINS, jobs=1)
    for game in dicecourt.read_transcripts("log.txt", plugins=PLUGINS):
        positions = list(game.positions())
        state = positions[0][0].game.start(game.players, int(game.headers["seed"]), as_logged=True)
        for position, action in positions:
            assert position.position() == state.position()
            state.apply(action)
            position.apply(action)
            assert position.position() == state.position()
        assert state.over
        assert pickle.loads(pickle.dumps(game)) == game
    game.turns.append(game.turns[-1])
    with pytest.raises(DicecourtError, match="G4"):
        game.positions()


def test_positions_are_not_guessed():
    dicecourt.run_tournament("ireland", ["greedy"] * 2, games=2, seed=4, log="log.txt", jobs=1)
    game = next(dicecourt.read_transcripts("log.txt"))
    del game.headers["seed"]
    game.turns[0].events[0] = "towns ? ? ? ? ?"
    with pytest.raises(DicecourtError, match="not noted"):
        game.positions()
