import json
import math
import re
from itertools import pairwise
from pathlib import Path

import pytest
from helpers import GAMES, SAMPLES, cli, rulebook

from dicecourt.referee.moments import replay
from dicecourt.reports.pages.replay import frames_of

OPENING = "game: switchboard\nplayers: ann, bob\nresult: unfinished\nann roll 2 3; move 2-1:C; shift 2-3 to 0,1\n"
LOOKS = {
    "move": "route",
    "shift": "shifted",
    "turn": "shifted",
    "bump": "bumped",
    "block": "reached",
    "lift": "vacated",
    "clear": "vacated",
    "send": "reached",
}


def drawn(data, frame, kind="marks"):
    return [(x, y, data["shapes"][shape]) for x, y, _, shape in frame.get(kind, [])]


def sample(game, number=2):
    return replay(str(SAMPLES / f"{game}-v1.txt"), number, rulebook())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("number", [pytest.param(1, marks=pytest.mark.slow), 2])
def test_each_step_is_marked_and_its_focus_holds_what_was_marked(game, number):
    played = sample(game, number)
    data = frames_of(played)
    for before, frame in pairwise(data["frames"]):
        svg, verb = "".join(svg for *_, svg in drawn(data, frame)), frame["event"].split()[0]
        assert verb not in LOOKS or f'class="mark {LOOKS[verb]}' in svg, frame
        assert ("mark win" in svg) == (frame is data["frames"][-1] and played.result in played.heading.names)
        if verb == "block" and frame["turn"]:
            assert drawn(data, before)[0][:2] == drawn(data, frame)[0][:2]
            assert "jump" in svg
        if verb in ("draw", "send"):
            assert re.fullmatch(r"[\w-]+: .+ .+", frame["card"])
        for x, y, _ in drawn(data, frame):
            left, top, width, height, *_ = frame["focus"]
            assert (left < x < left + width and top < y < top + height) or "mark win" in svg


def test_a_route_follows_the_pathway_and_a_shift_shows_both_cells():
    Path("game").write_text(OPENING)
    moments = replay("game", 1, rulebook()).moments
    game = moments[0].state.game
    route = game.draw_event(moments[1].state, 0, "move 2-1:C", "").points
    assert route == [(100, 67), (100, 100), (100, 133), (100, 167), (100, 200)]
    data = frames_of(replay("game", 1, rulebook()))
    cells = {re.search(r"mark (\w+)", svg)[1]: (x, y) for x, y, svg in drawn(data, data["frames"][3]) if "rect" in svg}
    assert cells == {"vacated": (300, 200), "shifted": (100, 0)}
    rows = game.draw_scene(moments[3].state).pieces["rows"].svg
    assert re.findall(r">(\d)<", rows) == list("0123456")


def test_no_towns_name_is_under_a_ring():
    state = sample("ireland").moments[0].state
    svg = state.game.draw_scene(state).backdrop
    towns = re.findall(r'square (?:town|port)" cx="(.*?)" cy="(.*?)"', svg)
    names = re.findall(r'town-name" x="(.*?)" y="(.*?)">(.*?)<', svg)
    assert len(names) == len(towns) > 40
    for x, y, name in names:
        for cx, cy in towns:
            across, down = abs(float(cx) - float(x)) - 2.8 * len(name), abs(float(cy) - float(y)) - 4.5
            assert math.hypot(max(across, 0), max(down, 0)) > 9.25, name


@pytest.mark.slow
def test_the_better_move_is_drawn_and_a_turn_starts_with_no_dice_or_card(open_page):
    cli("replay", SAMPLES / "ireland-v1.txt", "--game", 2, "--html", "page.html", "--analyse", "--depth", 0)
    page = open_page("page.html")
    data = json.loads(page.text_content("#game"))
    wanted = [any(step["best"] not in (None, "pass", "wait") for step in each["steps"]) for each in data["analysis"]]
    assert any(wanted)
    assert ["better" in frame for frame in data["frames"]] == wanted
    page.evaluate("index => show(index)", wanted.index(True))
    assert "better" in page.text_content("#better-label")
    assert page.eval_on_selector(".better .mark", "mark => getComputedStyle(mark).fill") == "none"
    stale = """() => {
        const index = game.frames.findIndex((frame, at) => at && game.frames[at - 1].card && /^roll/.test(frame.event));
        game.frames[index].event = "clear Cork";
        return [index - 1, index].map(positionAt).map(({ dice, card }) => [dice.length, card !== ""]);
    }"""
    assert page.evaluate(stale) == [[2, True], [0, False]]


@pytest.mark.parametrize("game", GAMES)
def test_a_move_has_a_route_just_when_it_is_legal(game):
    cli("run", game, "random", "random", "--games", 2, "--seed", 3, "--log", "log")
    moments = replay("log", 1, rulebook()).moments[:400]
    moves = [(before.state, after.seat) for before, after in pairwise(moments) if after.event.startswith("move")]
    ends = sorted({each.event for each in moments if each.event.startswith("move")})
    assert len(moves) > 30
    for state, seat in moves:
        legal = {str(action) for action in state.legal if action.verb == "move"}
        for event in legal.union(ends[::3]):
            pieces = state.game.draw_event(state, seat, event, "").pieces
            assert any("mark route" in piece.svg for piece in pieces) == (event in legal), event


def test_a_fault_has_the_line_and_the_rule_that_check_gives(open_page):
    Path("game").write_text(OPENING + "bob roll 1 1; move 6-6:C\n")
    Path("game.jsonl").write_text(cli("convert", "game", "--to", "jsonl").stdout)
    (fault,) = json.loads(cli("check", "game.jsonl", "--explain", "--format", "json", status=1).stdout)["faults"]
    cli("replay", "game.jsonl", "--html", "page.html", status=1)
    shown = open_page("page.html").inner_text("#verdict")
    assert f"Illegal at line 1: {fault['rule']}" in shown
    assert fault["line"] == 1
    assert fault["explanation"]["rule_text"] in shown
    assert "Legal for bob: 'move 2-3:C'" in shown


def last_frame(text):
    Path("game").write_text(text)
    data = frames_of(replay("game", 1, rulebook()))
    return data, data["frames"][-1]


def test_a_put_a_resignation_and_an_illegal_move_are_each_drawn():
    data, frame = last_frame(OPENING + "bob put ann 1-1:C stands\n")
    assert [(x, y) for x, y, svg in drawn(data, frame) if "reached" in svg] == [(100, 100)]
    data, frame = last_frame(OPENING.replace("result: unfinished\n", "") + "bob resigns\n")
    assert [(x, y) for x, y, svg in drawn(data, frame) if "mark win" in svg] == [(100, 200)]
    assert "ann wins by the resignation of bob" in cli("replay", "game").stdout
    data, frame = last_frame(OPENING + "bob roll 1 1; move 6-6:C\n")
    assert [(x, y) for x, y, svg in drawn(data, frame, "illegal") if "reached" in svg] == [(600, 600)]
