import random
from xml.etree import ElementTree

import pytest
from helpers import ROOT

from dicecourt import CheckResult, Verification, compare_bots, load_game, run_tournament

NAMES = ["<b>&ann", "bob\x1b[2J"]


def shown(thing):
    return repr(thing), str(thing), thing._repr_svg_()


@pytest.mark.parametrize("name", ["switchboard", "ireland", "pig"])
def test_states_and_views_show_names_as_text_from_start_to_end(name):
    state = load_game(name, plugins=ROOT / "plugins" / "pig").start(NAMES, seed=1, max_turns=30)
    for _ in range(2):
        for thing in state, state.view():
            line, text, svg = shown(thing)
            assert name in line
            assert "\n" not in line
            assert "\n" in text
            assert "\x1b" not in line + text
            assert "<b>&ann" in "".join(ElementTree.fromstring(svg).itertext())
        state.playout()


def test_a_view_shows_nothing_hidden():
    state, rng = load_game("ireland").start(["a", "b", "c"], seed=2), random.Random(1)
    for _ in range(40):
        twin = state.view().sample(rng)
        assert shown(twin.view()) == shown(state.view())
        assert str(twin) != str(state)
        assert twin._repr_svg_() != state._repr_svg_()
        state.apply(rng.choice(state.legal))


def test_results_print_as_tables():
    results = run_tournament("switchboard", ["greedy", "random"], games=4, seed=1, jobs=1)
    assert str(results).startswith("switchboard: 4 games, seed 1\n")
    assert f"{results.standings[0].score:.3f}" in str(results).splitlines()[3]
    assert results._repr_html_().count("<tr>") == 3
    comparison = compare_bots("switchboard", "greedy", "random", seed=1, jobs=1)
    assert "greedy against random" in str(comparison)
    assert comparison.verdict in comparison._repr_html_()


def test_results_keep_users_text_as_text():
    for result in CheckResult(errors=["<i>\x1b"] * 25), Verification(notes=["<i>\x1b"] * 25):
        assert "<i>\\x1b" in str(result)
        assert str(result).endswith("and 5 more")
        assert "&lt;i&gt;" in result._repr_html_()
        assert "<i>" not in result._repr_html_()
