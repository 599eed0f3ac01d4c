"""The table of Chance effects is the only place that knows an effect by its name."""

import re
from pathlib import Path

import pytest
from helpers import decisions, game_of

import dicecourt
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland.board import EFFECTS, Effect
from dicecourt.games.ireland.players import ExpertPlayer

STANDARD = next(iter(game_of("ireland").boards.values())).read_text()


def game_on(text):
    Path("board.toml").write_text(text)
    return dicecourt.load_game("ireland", board="board.toml")


def game_with_only(effect, monkeypatch):
    """The standard roads, with a deck of one kind of card whose effect is new to the table."""
    monkeypatch.setitem(EFFECTS, "new", effect)
    keys = ", steps = 3" * effect.goes_forward + ', town = "Dublin"' * (effect.goes_to_town or effect.sends_to_town)
    deck = f'chance = [{{ id = "card", effect = "new", count = 9{keys} }}]'
    return game_on(re.sub(r"(?ms)^chance = \[.*?^\]", deck, STANDARD))


def experts_game(game, seed):
    state, source, events = game._new_state(("a", "b"), 60), QuickSource(seed), []
    experts = [ExpertPlayer(), ExpertPlayer()]
    for seat, expert in enumerate(experts):
        expert.begin(state, seat, seed)
    while not state.over:
        events.append(state.draw(source) if state.chance else experts[state.seat].pick(state))
        state.push(events[-1])
    return events


def test_the_effects_play_alike_under_other_names(monkeypatch):
    for name in list(EFFECTS):
        monkeypatch.setitem(EFFECTS, f"other-{name}", EFFECTS[name])
    renamed = game_on(STANDARD.replace('effect = "', 'effect = "other-'))
    assert all(card.effect.startswith("other-") for card in renamed.board.chance)
    for seed in range(3):
        assert experts_game(renamed, seed) == experts_game(game_of("ireland"), seed)


@pytest.mark.parametrize("field", [field for field in Effect._fields[1:] if field != "calls_for_changes"])
def test_the_rules_obey_every_field_of_an_effect(field, monkeypatch):
    def play(effect):
        states = decisions(game_with_only(effect, monkeypatch), 2, seed=1)
        return [(view.seat, view.decision, view.tokens) for view in (state.view() for state in states)]

    assert play(Effect("", **{field: True})) != play(Effect(""))


def test_a_new_effect_can_do_two_things_and_its_positions_are_read_back(monkeypatch):
    game = game_with_only(Effect("a lift to {town}", goes_to_town=True, plays_again=True), monkeypatch)
    turns_in_dublin = 0
    last_seat = None
    for state in decisions(game, 2, seed=1):
        view = state.view()
        assert game.from_position(state.position()).key()[0] == state.key()[0]
        if view.decision == "move":
            turns_in_dublin += view.seat == last_seat and view.tokens[view.seat] == "Dublin"
            last_seat = view.seat
    assert turns_in_dublin > 3


def test_no_effect_asks_for_two_towns_or_two_decisions():
    for effect in EFFECTS.values():
        assert not (effect.sends_to_town and (effect.goes_to_town or effect.goes_forward))
