"""The replay page's layout, camera, address and graph."""

from functools import cache

import pytest
from helpers import SAMPLES, cli

SIZES = [(360, 640), (390, 720), (844, 390), (1366, 657)]
PHONE = SIZES[1]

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
    check("a control moved", controls.length >= 8 && places() === opening);
    check("a control is off the screen", controls.every((node) => inside(box(node), screen)));
    check("a control is small", controls.every((node) => Math.min(box(node).width, box(node).height) >= 44));
    check("the slider is short", box(scrub).width >= 250);
    const name = board.querySelector(".tile-name, .town-name"), isDesktop = innerWidth > 1000;
    const least = game.frames[step].betterFocus ? 0 : isDesktop ? 7 : 11;
    check("names are small", parseFloat(getComputedStyle(name).fontSize) * board.getScreenCTM().a >= least);
    const land = board.querySelector(".land");
    check("some of Ireland is out of view", !isDesktop || !land || inside(box(land), box(board)));
    for (const hand of document.getElementById("players").children) {
      check("a hand is hidden", !isDesktop || inside(box(hand), screen));
      check("a hand is cut short", hand.scrollHeight <= hand.clientHeight + 1);
    }
  }
  return troubles;
}"""

# Finds what moved from the pieces themselves, and not from what the page says of the step. A token that rides on a
# tile, or that steps aside for another, is not the piece that moved.
MOVERS = """() => {
  const scrub = document.getElementById("scrub"), board = document.getElementById("board").getBoundingClientRect();
  const covers = [...document.querySelectorAll("#lens")];
  const places = () => new Map([...document.querySelectorAll("#pieces > [data-piece]")]
    .filter((node) => /^(tile|block|token)/.test(node.dataset.piece)).map((node) => [node, node.style.transform]));
  const distance = (a, b = "1e9 0") => {
    const [from, to] = [a, b].map((text) => text.match(/-?[\\d.e]+(?=px| |$)/g));
    return Math.hypot(from[0] - to[0], from[1] - to[1]);
  };
  let before = places(), moves = 0;
  const unseen = [];
  for (let step = 1; step <= scrub.max; step++) {
    scrub.value = step;
    scrub.dispatchEvent(new Event("input"));
    const now = places(), moved = [...now.keys()].filter((node) => now.get(node) !== before.get(node));
    const far = (node) => (/^token/.test(node.dataset.piece) ? distance(now.get(node), before.get(node)) : 1e10);
    const [mover] = moved.sort((a, b) => far(b) - far(a));
    if (mover) {
      const { left, top, right, bottom } = mover.getBoundingClientRect();
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const isCovered = covers.map((node) => node.getBoundingClientRect())
        .some((box) => box.left < x && x < box.right && box.top < y && y < box.bottom);
      const isInside = left > board.left && right < board.right && top > board.top && bottom < board.bottom;
      moves++;
      if (isCovered || !isInside) unseen.push(`${step} ${document.getElementById("event").textContent}`);
    }
    before = now;
  }
  return [moves, unseen];
}"""


LONG_NAMES = [f"{letter * 32}={bot}" for letter, bot in zip("abcdef", ["greedy", "random"] * 3, strict=True)]
ANALYSED = ["--analyse", "--depth", 0]

# For each page, the words of the run that plays its game, and the flags that replay it. With no run, it is a sample.
PAGES = {
    "switchboard": (["switchboard", *["random"] * 2, "--games", 6, "--seed", 3], ["--game", 3]),
    "ireland": (["ireland", *["random"] * 6, "--games", 6, "--seed", 3], ["--game", 2]),
    "analysed": (None, ["--game", 2, *ANALYSED]),
    "long": (["switchboard", *["random"] * 4, "--games", 8, "--seed", 1, "--max-turns", 400], ["--game", 6]),
    "six": (["ireland", *LONG_NAMES, "--games", 6, "--seed", 5], ["--game", 2, *ANALYSED]),
}


@pytest.fixture(scope="module")
def page_called(tmp_path_factory):
    """Return a page's file, which is written when a test first asks for it."""
    folder = tmp_path_factory.mktemp("pages")

    @cache
    def page_called(name):
        run, flags = PAGES[name]
        log = SAMPLES / "ireland-v1.txt"
        if run:
            log = folder / name
            cli("run", *run, "--jobs", 1, "--log", log)
        cli("replay", log, *flags, "--html", folder / f"{name}.html")
        return folder / f"{name}.html"

    return page_called


@pytest.fixture
def visit(page_called, open_page):
    def visit(name, size=SIZES[0]):
        page = open_page(page_called(name))
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return page

    return visit


def view(page):
    return [float(number) for number in page.get_attribute("#board", "viewBox").split()]


@pytest.mark.parametrize(
    "name",
    [pytest.param("switchboard", marks=pytest.mark.slow), pytest.param("ireland", marks=pytest.mark.slow), "analysed"],
)
@pytest.mark.slow
def test_a_game_is_legible_and_its_controls_stay_put_from_start_to_end(name, visit):
    for size in SIZES:
        page = visit(name, size)
        assert page.evaluate(SURVEY, 37) == {}, size
    page.keyboard.press("End")
    assert name != "switchboard" or "Turn 1000 " in page.inner_text("#turn")


@pytest.mark.parametrize(
    ("name", "fewest_moves"),
    [
        ("analysed", 20),
        pytest.param("long", 100, marks=pytest.mark.slow),
        pytest.param("six", 100, marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_the_piece_that_moved_is_in_view_at_every_step_on_a_phone(name, fewest_moves, visit):
    moves, unseen = visit(name, PHONE).evaluate(MOVERS)
    assert moves > fewest_moves
    assert unseen == []


@pytest.mark.slow
def test_the_move_played_and_the_better_one_are_both_in_view_on_a_phone(visit):
    steps = visit("six", PHONE).evaluate("""() => game.frames.flatMap((frame, step) => {
        if (!frame.betterFocus) return [];
        show(step);
        const board = element("board"), box = (node) => node.getBoundingClientRect();
        const isInView = (focus) => {
            const { x, y } = new DOMPoint(focus[4], focus[5]).matrixTransform(board.getScreenCTM()), { left, right, top, bottom } = box(board);
            return left < x && x < right && top < y && y < bottom;
        };
        const label = box(element("better-label")), isUnder = ({ x, y, width, height }) =>
            label.left < x + width / 2 && x + width / 2 < label.right && label.top < y + height / 2 && y + height / 2 < label.bottom;
        return [isInView(frame.focus) && isInView(frame.betterFocus) && ![...board.querySelectorAll(".token")].map(box).some(isUnder)];
    })""")  # noqa: E501
    assert len(steps) > 20
    assert all(steps)


@pytest.mark.slow
def test_no_text_is_cut_and_nothing_covers_the_board_on_the_smallest_phone(visit):
    cut = visit("six", (320, 568)).evaluate("""() => game.frames.filter((frame, step) => {
        if (step % 5 && !frame.card) return false;
        show(step);
        const isCut = (node) => node.scrollHeight > node.clientHeight + 1 || node.getBoundingClientRect().right > innerWidth;
        return element("lens").offsetWidth || [...document.querySelectorAll("#caption, #caption > p, #players li, #analysis, nav")].some(isCut);
    }).map((frame) => frame.event)""")  # noqa: E501
    assert cut == []


def test_a_phone_states_the_result_at_the_end(visit):
    page = visit("analysed", PHONE)
    assert not page.is_visible("#outcome")
    assert page.is_visible("#hint")
    page.click("#last")
    assert " wins after " in page.inner_text("#outcome")
    assert page.is_visible("#outcome")


@pytest.mark.slow
def test_space_opens_a_heading_and_plays_nothing(visit):
    page = visit("analysed", SIZES[-1])
    page.keyboard.press("r")
    page.locator("#totals summary").press(" ")
    assert page.is_visible("#totals p >> nth=0")
    assert page.get_attribute("#play", "aria-pressed") == "false"


@pytest.mark.slow
def test_a_losers_costliest_move_stands_out_and_a_tap_near_it_goes_there(visit):
    page = visit("six", PHONE)
    page.keyboard.press("r")
    steps = page.evaluate("game.analysis")
    costs = [
        (step["cost"] or 0, index, step["seat"])
        for index, each in enumerate(steps)
        for step in each["steps"]
        if steps[-1]["chances"][step["seat"]] < 1
    ]
    _, index, seat = max(costs)
    assert page.text_content("#graph .worst text") == "ABCDEF"[seat]
    biggest = max((step["cost"] or 0, index) for index, each in enumerate(steps) for step in each["steps"])[1]
    assert page.locator(f'#graph [data-index="{biggest}"]').count()
    assert page.inner_text(f'#moves [data-step="{index}"] .error').endswith(f"{max(costs)[0]:.1%}")
    page.locator("#graph").scroll_into_view_if_needed()
    box = page.eval_on_selector("#graph .worst", "node => node.getBoundingClientRect().toJSON()")
    page.mouse.click(box["x"] + box["width"] / 2 + 9, box["y"] + box["height"] / 2)
    assert page.input_value("#scrub") == str(index)


@pytest.mark.slow
def test_the_view_is_steered_by_keys_mouse_and_touch_and_then_follows_again(visit, browser):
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
    if browser.browser_type.name == "chromium":  # only its protocol can send two fingers
        touch = page.context.new_cdp_session(page)
        for kind, places in (("touchStart", [100, 150]), ("touchMove", [75, 175]), ("touchEnd", [])):
            points = [{"x": x, "y": 200, "id": finger} for finger, x in enumerate(places)]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        assert view(page)[2] == pytest.approx(width / 2)
    wider = view(page)[2] * 1.2
    page.mouse.wheel(0, 200)
    page.wait_for_function("(old) => document.getElementById('board').viewBox.baseVal.width > old", arg=wider)
    steered = view(page)
    page.keyboard.press("ArrowRight")
    assert view(page) == steered
    assert page.get_attribute("#follow", "aria-pressed") == "false"
    page.keyboard.press("f")
    assert page.evaluate(SURVEY, 301) == {}


def test_space_plays_and_pauses_after_a_click(visit):
    page = visit("analysed")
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


@pytest.mark.parametrize("key", ["End", pytest.param("r", marks=pytest.mark.slow)])
def test_the_result_waits_for_the_end_or_to_be_asked_for(key, visit):
    page = visit("analysed", SIZES[-1])

    def given_away():
        text = page.inner_text("body")
        is_graph_bare = page.get_attribute("#unseen", "x") != "0%"
        return [" wins after " in text, is_graph_bare]

    assert not any(given_away())
    page.keyboard.press(key)
    assert all(given_away())


def test_the_graph_scrubs_and_its_marks_lead_to_their_steps(visit):
    page = visit("analysed", SIZES[-1])
    page.keyboard.press("r")
    graph = page.locator("#graph").bounding_box()
    page.mouse.move(graph["x"] + 5, graph["y"] + 30)
    page.mouse.down()
    page.mouse.move(graph["x"] + graph["width"] / 2, graph["y"] + 30)
    page.mouse.up()
    assert int(page.input_value("#scrub")) / int(page.get_attribute("#scrub", "max")) == pytest.approx(0.5, abs=0.02)
    page.locator("#graph .costly").first.click()
    assert "%; better: " in page.inner_text("#remarks")
    page.keyboard.press("Home")
    page.keyboard.press("n")
    assert page.locator(f'#graph [data-index="{page.input_value("#scrub")}"]').count()
