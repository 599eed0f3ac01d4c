import itertools
import math
from pathlib import Path

import pytest
from helpers import PIG, cli
from msgspec.structs import replace

import dicecourt
from dicecourt.games.ireland.map import Map


def test_every_irish_square_is_named_and_no_name_hides_a_number(open_page):
    cli("board", "ireland", "--html", "board.html", "--set", "waits=1")
    page, board = open_page("board.html"), dicecourt.load_game("ireland").board
    sheet = page.locator(".sheet").first
    assert sheet.locator(".named").all_text_contents() == list(board.junctions)
    numbers = [square.name.partition(":")[2] for square in board.squares]
    assert sheet.locator(".place text").all_text_contents() == numbers
    assert not sheet.evaluate("""sheet => {
        const boxes = look => [...sheet.querySelectorAll(look)].map(each => each.getBoundingClientRect());
        const names = boxes(".named");
        return boxes(".place text").map(box => [box.x + box.width / 2, box.y + box.height / 2])
            .filter(([x, y]) => names.some(box => box.left < x && x < box.right && box.top < y && y < box.bottom));
    }""")
    Path("game").write_text(page.inner_text("#headers") + page.inner_text("#unfinished"))
    assert "options: waits=1" in Path("game").read_text()
    assert dicecourt.check_transcripts("game").legal == 1


def test_switchboard_a_plugin_and_a_guarded_file():
    cli("board", "switchboard", "--html", "board.html")
    assert "<title>2-1:C</title>" in Path("board.html").read_text()
    assert '<circle class="entry" cx="100" cy="67"' in Path("board.html").read_text()  # 1-1:N
    cli("board", "pig", "--plugins", PIG, "--html", "board.html")
    assert "game: pig" in Path("board.html").read_text()
    Path("notes").write_text("mine")
    assert "no earlier page" in cli("board", "ireland", "--html", "notes", status=2).stderr


@pytest.mark.slow
def test_every_road_shows_and_every_card_is_explained(open_page):
    cli("board", "ireland", "--html", "board.html")
    page, board = open_page("board.html"), dicecourt.load_game("ireland").board
    items = page.locator("li").all_text_contents()
    assert len(items) == len(board.roads) + len(board.chance)
    assert "F7-F8: no squares" in items
    assert all(f"{card.words} ({card.count})" in items for card in board.chance)
    middles = page.locator(".sheet").first.evaluate("""sheet => {
        const names = [...sheet.querySelectorAll(".named")].map(name => name.getBBox());
        return [...sheet.querySelectorAll(".way")].map(way => way.getPointAtLength(way.getTotalLength() / 2))
            .map(({x, y}) => names.some(box => box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height));
    }""")  # noqa: E501
    assert not [road for road, is_hidden in zip(board.roads, middles, strict=True) if is_hidden and not road.squares]


@pytest.mark.parametrize("placed", [0, pytest.param(1, marks=pytest.mark.slow), 20])
def test_a_board_with_no_places_is_laid_out_by_its_roads(placed):
    board = dicecourt.load_game("ireland").board
    bare = {
        "towns": tuple(town if at < placed else replace(town, at=None) for at, town in enumerate(board.towns)),
        "forks": tuple(replace(fork, at=None) for fork in board.forks),
        "roads": tuple(replace(road, via=()) for road in board.roads),
    }
    chart = Map(replace(board, coast=(), **bare))
    towns = chart.at[: len(board.towns)]
    assert max(math.dist(line[0], line[-1]) for line in chart.roads) < 200  # on a map of 700
    assert min(itertools.starmap(math.dist, itertools.combinations(towns, 2))) > 8
    assert min(itertools.starmap(math.dist, itertools.combinations(chart.at, 2))) > 7  # a square is 7.2 across
