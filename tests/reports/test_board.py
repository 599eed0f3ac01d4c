from pathlib import Path

from helpers import PIG, cli

import dicecourt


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
    assert "options: waits=1" in Path("game").read_text() and dicecourt.check_transcripts("game").legal == 1


def test_switchboard_a_plugin_and_a_guarded_file():
    cli("board", "switchboard", "--html", "board.html")
    assert "<title>2-1:C</title>" in Path("board.html").read_text()
    cli("board", "pig", "--plugins", PIG, "--html", "board.html")
    assert "game: pig" in Path("board.html").read_text()
    Path("notes").write_text("mine")
    assert "no earlier page" in cli("board", "ireland", "--html", "notes", status=2).stderr
