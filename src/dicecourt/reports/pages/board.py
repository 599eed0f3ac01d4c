"""A game's board as a page to print, with how to write a game down."""

from dicecourt.core.drawing import PrintedBoard, as_svg
from dicecourt.core.game import Game
from dicecourt.reports.pages.render import render

_NAMES = "ann", "bob", "cat", "dan", "eve", "fay"


def board_page(game: Game) -> bytes:
    state = game.start(_NAMES[: game.seats[0]])
    printed = game.draw_board(state)
    scene = None if printed else game.draw_scene(state)
    headers = {"game": game.name, "players": ", ".join(state.names)}
    if game.board:
        headers["board"] = game.board.name
    if game.changed_options:
        headers["options"] = ", ".join(f"{key}={value}" for key, value in game.changed_options.items())
    explained = {form.partition(" ")[0] for form, _ in printed.events} if printed else set()
    return render(
        "board.html",
        title=game.title or game.name,
        headers=headers,
        printed=printed or PrintedBoard([]),
        opening_svg=as_svg(scene, "", []) if scene else "",
        opening_text="" if printed or scene else game.draw_text(state),
        verbs=[verb for verb in game.verbs() if verb not in explained],
    )
