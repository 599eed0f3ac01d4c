import re
from pathlib import Path

import pytest
from helpers import PIG, SAMPLES, cases, cli, rulebook

from dicecourt.referee.moments import replay
from dicecourt.reports.pages.replay import replay_page
from dicecourt.reports.referee import replay_text

OPENING = "game: switchboard\nplayers: ann, bob\nann roll 2 3; move 2-1:C; shift 2-3 to 0,1\nbob roll 1 3; move 1-1:N\n"


def test_the_terminal_shows_the_position_after_a_turn():
    Path("game").write_text(OPENING.replace("\nann", "\nresult: unfinished\nann"))
    first, last = cli("replay", "game", "--turn", 1).stdout, cli("replay", "game").stdout
    assert "after turn 1: ann roll 2 3; move 2-1:C; shift 2-3 to 0,1" in first
    assert "  2     A  " in first
    assert "B bob: off the board" in first
    assert "B bob: on 1-1:N" in last
    assert "\x1b" not in last
    assert "the game has 2 turns" in cli("replay", "game", "--turn", 3, status=2).stderr
    assert "it holds 1 game" in cli("replay", "game", "--game", 2, status=2).stderr
    assert "would be overwritten" in cli("replay", "game", "--html", "game", status=2).stderr


@pytest.mark.slow
def test_every_case_with_good_headers_replays():
    for case in [case for case in cases()[::3] if "G2" not in case.rules]:
        Path("game").write_text(case.text)
        game = replay("game", 1, rulebook())
        assert (f"game:{case.line}: {case.rules[0]}" if case.line else " after ") in replay_text(
            game, None
        ).splitlines()[-1]
        assert (b"Illegal at line" in replay_page(game, None)) == bool(case.line)


@pytest.mark.parametrize("game", ["switchboard", pytest.param("ireland", marks=pytest.mark.slow)])
def test_the_page_steps_plays_and_scrubs(game, open_page):
    cli("replay", SAMPLES / f"{game}-v1.txt", "--game", 2, "--html", "page.html")
    page = open_page("page.html")
    scrub = page.locator("#scrub")

    def position():
        return page.eval_on_selector_all(
            "#pieces > g", "all => all.map(g => g.dataset.piece + g.style.transform.split('rotate')[0]).sort()"
        )

    opening = position()
    page.click("#next")
    page.keyboard.press("ArrowRight")
    assert scrub.input_value() == "2"
    page.keyboard.press("End")
    assert scrub.input_value() == scrub.get_attribute("max")
    assert position() != opening
    assert page.locator(".token").count() == 3
    assert page.locator(".die").count() == 2
    assert page.locator("#event").inner_text().split(" ", 1)[1] in page.locator("#moves .current").inner_text()
    assert page.locator(".tile" if game == "switchboard" else ".block").count() == (36 if game == "switchboard" else 9)
    scrub.click()
    assert 0.4 < int(scrub.input_value()) / int(scrub.get_attribute("max")) < 0.6
    line = page.locator("#moves [data-step]").nth(14)
    line.click()
    assert "current" in line.get_attribute("class")
    page.keyboard.press("Home")
    assert position() == opening
    page.select_option("#speed", label="fast")
    page.click("#play")
    page.wait_for_function("() => document.getElementById('scrub').value > 2")
    page.keyboard.press(" ")
    assert page.get_attribute("#play", "aria-pressed") == "false"
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_an_illegal_game_stops_at_its_fault_and_its_text_stays_text(open_page):
    hostile = "</script><script>alert(1)</script><img src=x onerror=alert(2)>"
    Path("game").write_text(
        OPENING.replace("\nann", f"\nevent: {hostile}\nann") + f"ann roll {hostile}\nbob roll 1 1\n"
    )
    assert "game:6: G1" in cli("replay", "game", "--html", "page.html", status=1).stdout
    page = open_page("page.html")
    assert "Illegal at line 6: G1" in page.inner_text("#verdict")
    assert hostile in page.inner_text("#moves .illegal")
    assert page.inner_text("#event") == "bob move 1-1:N"
    assert page.locator("img").count() == 0


def test_a_plugins_game_has_a_page_too(open_page):
    Path("game").write_text("game: pig\nplayers: a, b\nresult: forfeit\na roll 5; hold\nb forfeit </script><b>x\n")
    cli("replay", "game", "--html", "page.html", "--turn", 1, "--plugins", PIG)
    page = open_page("page.html")
    assert page.locator("#players .score").all_inner_texts() == ["5", "0"]
    assert page.inner_text("#event") == "b forfeit </script><b>x"


def test_a_roll_noted_as_its_total_is_not_drawn_as_a_die(open_page):
    deal = "a towns 1 2 3 4 6\nb towns 40 41 42 43 44\na ports Larne Cork\nb ports Larne Cork\n"
    Path("log").write_text(f"game: ireland\nplayers: a, b\nresult: unfinished\n{deal}a roll 3\n")
    cli("replay", "log", "--html", "page.html")
    page = open_page("page.html")
    page.keyboard.press("End")
    assert page.locator(".die").count() == 0
    assert page.locator("#dice").inner_text() == "3"


def test_a_guess_says_so_and_every_deduction_is_shown(open_page):
    game = (SAMPLES / "ireland-v1.txt").read_text().split("\n\ngame: ")[0]
    game = re.sub(r"seed: .*\n", "", game)
    game = re.sub(r"(?<=; move )[^;\n]+(?=\n)", "?", game, count=8)
    Path("game").write_text(game)
    cli("replay", "game", "--html", "page.html")
    played, page = replay("game", 1, rulebook()), open_page("page.html")
    assert page.locator("#deduced p").all_inner_texts() == played.deduced
    assert len(played.deduced) > len(played.heading.names) + 1
    step = [moment.event for moment in played.moments].index("move ?")
    for at, is_guess in ((step - 1, False), (step, True)):
        page.evaluate("step => show(step)", at)
        assert page.is_visible("#guess") == is_guess
