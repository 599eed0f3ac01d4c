"""The replay page's layout, camera, address and graph."""

import re

import pytest
from helpers import SAMPLES, cli

SIZES = [(360, 640), (390, 720), (844, 390), (1366, 657)]

# Goes through a game by the slider, and returns each kind of trouble with the first step that has it.
SURVEY = """(stride) => {
  const troubles = {}, scrub = document.getElementById("scrub"), board = document.getElementById("board");
  const box = (node) => node.getBoundingClientRect();
  const inside = (a, b) => a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const controls = [...document.querySelectorAll("nav > *, #lens > *")].filter((node) => node.offsetWidth);
  const places = () => JSON.stringify(controls.map(box));
  const opening = places();
  for (let step = 0; step <= scrub.max; step += stride) {
    scrub.value = step;
    scrub.dispatchEvent(new Event("input"));
    const check = (trouble, isFine) => isFine || (troubles[trouble] ??= step);
    check("a control moved", controls.length >= 10 && places() === opening);
    check("a control is off the screen", controls.every((node) => inside(box(node), screen)));
    check("a control is small", controls.every((node) => Math.min(box(node).width, box(node).height) >= 44));
    check("the slider is short", box(scrub).width >= 250);
    const name = board.querySelector(".tile-name, .town-name");
    check("names are small", parseFloat(getComputedStyle(name).fontSize) * board.getScreenCTM().a >= 11);
    const players = document.getElementById("players"), acting = players.querySelector(".acting");
    for (const hand of innerWidth > 1000 ? players.children : acting ? [acting] : []) {
      check("a hand is hidden", inside(box(hand), box(players)) && inside(box(hand), screen));
      check("a hand is cut short", hand.scrollHeight <= hand.clientHeight + 1);
    }
    const token = board.querySelector(`[data-piece=token${[...players.children].indexOf(acting)}]`);
    if (token) check("the acting token is out of view", inside(box(token), box(board)));
  }
  return troubles;
}"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for game, players, number in (("switchboard", 2, 3), ("ireland", 6, 2)):
        cli("run", game, *["random"] * players, "--games", 6, "--seed", 3, "--log", folder / game)
        cli("replay", folder / game, "--game", number, "--html", folder / f"{game}.html")
    analysed = ["--analyse", "--depth", 0, "--html", folder / "analysed.html"]
    cli("replay", SAMPLES / "ireland-v1.txt", "--game", 2, *analysed)
    return folder


@pytest.fixture
def visit(pages, open_page):
    def visit(name, size=SIZES[0]):
        page = open_page(pages / f"{name}.html")
        page.emulate_media(reduced_motion="reduce")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return page

    return visit


def view(page):
    return [float(number) for number in page.get_attribute("#board", "viewBox").split()]


@pytest.mark.parametrize("name", ["switchboard", "ireland", "analysed"])
def test_a_game_is_legible_and_its_controls_stay_put_from_start_to_end(name, visit):
    for size in SIZES:
        page = visit(name, size)
        assert page.evaluate(SURVEY, 37) == {}, size
    page.keyboard.press("End")
    assert name != "switchboard" or "Turn 1000 " in page.inner_text("#turn")


def test_the_view_is_steered_by_keys_mouse_and_touch_and_then_follows_again(visit):
    page = visit("ireland")
    page.locator("#scrub").fill("224")
    followed = view(page)
    page.keyboard.press("+")
    left, _, width, _ = view(page)
    assert width == pytest.approx(followed[2] / 1.4)
    page.keyboard.press("d")
    assert view(page)[0] > left
    page.mouse.move(100, 100)
    page.mouse.down()
    page.mouse.move(160, 100)
    page.mouse.up()
    assert view(page)[0] == pytest.approx(left)
    touch = page.context.new_cdp_session(page)
    for kind, places in (("touchStart", [100, 150]), ("touchMove", [75, 175]), ("touchEnd", [])):
        points = [{"x": x, "y": 200, "id": finger} for finger, x in enumerate(places)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert view(page)[2] == pytest.approx(width / 2)
    page.mouse.wheel(0, 200)
    page.wait_for_function("(old) => document.getElementById('board').viewBox.baseVal.width > old", arg=width * 0.6)
    steered = view(page)
    page.keyboard.press("ArrowRight")
    assert view(page) == steered and page.get_attribute("#follow", "aria-pressed") == "false"
    page.keyboard.press("f")
    assert page.evaluate(SURVEY, 301) == {}


def test_space_plays_and_pauses_after_a_click(visit):
    page = visit("ireland")
    page.click("#first")
    for playing in ("true", "false"):
        page.keyboard.press(" ")
        assert page.get_attribute("#play", "aria-pressed") == playing
    assert page.input_value("#scrub") != "0"


def test_the_address_holds_the_step(visit):
    page = visit("analysed")
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**/*#1")
    page.reload()
    assert page.input_value("#scrub") == "1"
    for address, step in (("#7", "7"), ("#99999999", page.get_attribute("#scrub", "max")), ("#<b>", "0")):
        page.evaluate(
            "(hash) => new Promise((done) => { addEventListener('hashchange', done); location.hash = hash; })", address
        )
        assert page.input_value("#scrub") == step


@pytest.mark.parametrize("key", ["End", "r"])
def test_the_result_waits_for_the_end_or_to_be_asked_for(key, visit):
    page = visit("analysed", SIZES[-1])

    def given_away():
        text = page.inner_text("body")
        is_graph_bare = page.get_attribute("#unseen", "x") != "0%"
        return [" wins after " in text, bool(re.search(r"result: \w", text)), is_graph_bare]

    assert not any(given_away())
    page.keyboard.press(key)
    assert all(given_away())


def test_the_graph_scrubs_and_its_marks_lead_to_their_steps(visit):
    page = visit("analysed", SIZES[-1])
    page.keyboard.press("r")
    page.click("#graph")
    assert int(page.input_value("#scrub")) / int(page.get_attribute("#scrub", "max")) == pytest.approx(0.5, abs=0.02)
    for look, words in (("lucky", "luck +"), ("unlucky", "luck -"), ("costly", "; better: ")):
        page.locator(f"#graph .{look}").first.click()
        assert words in page.inner_text("#remarks")
    page.keyboard.press("Home")
    page.keyboard.press("n")
    assert page.locator(f'#graph [data-index="{page.input_value("#scrub")}"]').count()
