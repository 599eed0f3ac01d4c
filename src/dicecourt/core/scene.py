"""A position as the replay page draws it."""

from typing import NamedTuple


class Piece(NamedTuple):
    """Something that the page slides and turns when it changes. `svg` is markup, with any user's text escaped."""

    x: float
    y: float
    degrees: int
    svg: str


class Scene(NamedTuple):
    box: tuple[float, float, float, float]  # what must be in view: left, top, width, height
    backdrop: str  # SVG that is the same throughout a game
    pieces: dict[str, Piece]  # later ones lie on top
    seats: list[list[tuple[str, str]]]  # beside each player: a text, and its look (`card`, `done`, `port` or `note`)
    label_size: float = 16  # the font size of the names on the board


def seat_letter(seat: int) -> str:
    return chr(ord("A") + seat)


def token_svg(seat: int, radius: float) -> str:
    letter = f'<text font-size="{radius * 1.25}">{seat_letter(seat)}</text>'
    return f'<g class="token seat{seat}"><circle r="{radius}"/>{letter}</g>'
