"""What a game draws with: the scene of a position, the marks that show an event, and a board for printing."""

import html
import math
import re
import textwrap
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from dicecourt.core.engine.state import EngineState
from dicecourt.support.words import counted, printable

Point = tuple[float, float]

_WIDTH = 640  # of a picture in a notebook, in pixels
_MAX_HEIGHT = 640
_LINE_HEIGHT = 20
_LINE_LENGTH = 80  # in characters


class Piece(NamedTuple):
    """Something that the page slides and turns when it changes. `svg` is markup, with any user's text escaped."""

    x: float
    y: float
    degrees: int
    svg: str


class Scene(NamedTuple):
    """A position, as a page shows it."""

    box: tuple[float, float, float, float]  # what must be in view: left, top, width, height
    backdrop: str  # SVG that is the same throughout a game
    pieces: dict[str, Piece]  # later ones lie on top
    # Beside each player: a text, and its look (`card`, `done`, `port`, `note` or `score`).
    seats: list[list[tuple[str, str]]]
    label_size: float = 16  # the font size of the names on the board


class Marks(NamedTuple):
    """What a page draws over a scene to show one event."""

    pieces: Sequence[Piece] = ()
    points: Sequence[Point] = ()  # where the event happened; the last is where it ended
    card: str = ""  # what the card in play does


class Sheet(NamedTuple):
    """One side of paper. `svg` is markup, with any user's text escaped."""

    title: str
    box: tuple[float, float, float, float]  # left, top, width, height
    svg: str


class PrintedBoard(NamedTuple):
    """A board to print and play on, with a guide to writing the game down."""

    sheets: Sequence[Sheet]
    key: str = ""  # how to read a square's name off the sheets
    events: Sequence[tuple[str, str]] = ()  # how each is written, and what it means
    lists: Sequence[tuple[str, Sequence[str]]] = ()  # of names to look up, each under a title
    example: str = ""  # one turn's line


# Shapes that any game can draw.


def seat_letter(seat: int) -> str:
    return chr(ord("A") + seat)


@cache
def token_svg(seat: int, radius: float) -> str:
    letter = f'<text font-size="{radius * 1.25}">{seat_letter(seat)}</text>'
    return f'<g class="token seat{seat}"><circle r="{radius}"/>{letter}</g>'


def ring(at: Point, radius: float, look: str) -> Piece:
    return Piece(*at, 0, _mark(f'circle r="{radius}"', look))


def outline(at: Point, side: float, look: str) -> Piece:
    return Piece(*at, 0, _mark(f'rect x="{-side / 2}" y="{-side / 2}" width="{side}" height="{side}" rx="7"', look))


def arrow(points: Sequence[Point], head: float, gap: float, look: str) -> Piece:
    """Return an arrow through the points, which stops `gap` short of the last.

    Its path is relative to the first point, so that arrows of the same shape have the same markup.
    """
    start = points[0]
    return Piece(*start, 0, _arrow_svg(tuple([(x - start[0], y - start[1]) for x, y in points]), head, gap, look))


@lru_cache(1 << 14)
def _arrow_svg(points: tuple[Point, ...], head: float, gap: float, look: str) -> str:
    *line, end = points
    while len(line) > 1 and math.dist(line[-1], end) < gap:
        line.pop()
    angle = math.atan2(end[1] - line[-1][1], end[0] - line[-1][0])

    def behind(point: Point, distance: float, turn: float = 0) -> Point:
        return point[0] - distance * math.cos(angle + turn), point[1] - distance * math.sin(angle + turn)

    tip = behind(end, min(gap, math.dist(line[-1], end)))
    strokes = [*line, tip], [behind(tip, head, 0.6), tip, behind(tip, head, -0.6)]
    shaft, barbs = ("M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in stroke) for stroke in strokes)
    return _mark(f'path d="{shaft}"', look) + _mark(f'path d="{barbs}"', "barbs")


def win(at: Point, size: float) -> Piece:
    star = f'<text class="star" y="{-size * 2.6:g}" font-size="{size * 2:g}">\u2605</text>'
    return Piece(*at, 0, ring(at, round(size * 1.6, 1), "win").svg + star)


def _mark(shape: str, look: str) -> str:
    return f'<{shape} class="mark {look}"/>'


# States and views in a terminal or a notebook.


def status(state: EngineState) -> str:
    """Return one line on how the game stands. Unlike `legal`, it never makes a roll that is due."""
    if state.over:
        now = f"{state.names[state.winner]} won" if state.winner >= 0 else "over, with no one winner"
    else:
        now = "a roll or card is due" if state.chance else f"{state.names[state.seat]} to choose"
    return printable(f"{state.lexicon.game.name} after {counted(state.turns, 'turn')}, {now}")


def text_scene(text: str, seats: Sequence[str]) -> Scene:
    """Return the scene for a game that has no picture. `seats` has the text beside each player's name."""
    lines = printable(text).split("\n")
    svg = "".join(f'<text class="plain" y="{24 * row}">{html.escape(line)}</text>' for row, line in enumerate(lines))
    box = -30, -40, max(420, 60 + 10 * max(map(len, lines))), 80 + 24 * len(lines)
    return Scene(
        box, "", {"text": Piece(0, 0, 0, svg)}, [[(printable(each), "score")] if each else [] for each in seats]
    )


@cache
def scene_css() -> str:
    return Path(__file__).with_name("scene.css").read_text("utf-8")


def as_svg(scene: Scene, caption: str, names: Sequence[str]) -> str:
    """Return a picture that stands alone: the board, and under it the caption and what each player holds."""
    height = min(_MAX_HEIGHT, round(_WIDTH * scene.box[3] / scene.box[2]))
    pieces = "".join(
        f'<g transform="translate({x} {y}) rotate({degrees})">{svg}</g>' for x, y, degrees, svg in scene.pieces.values()
    )
    box = " ".join(map(str, scene.box))
    parts = [f'<svg class="scene" width="{_WIDTH}" height="{height}" viewBox="{box}">{scene.backdrop}{pieces}</svg>']
    captions = [caption, *[_holdings(name, held) for name, held in zip(names, scene.seats, strict=False)]]
    for seat, text in enumerate(captions, -1):
        if seat >= 0:
            parts.append(
                f'<g class="scene" transform="translate(18 {height + _LINE_HEIGHT - 4})">{token_svg(seat, 8)}</g>'
            )
        for line in textwrap.wrap(printable(text), _LINE_LENGTH):
            height += _LINE_HEIGHT
            parts.append(f'<text x="34" y="{height}" fill="#fff" font-size="13">{html.escape(line)}</text>')
    height += _LINE_HEIGHT // 2
    # An inline picture's styles apply to the whole notebook unless they are confined.
    css = re.sub(r"([^{}]+)\{", lambda rule: _confined(rule[1]) + "{", scene_css())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="dicecourt" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif"><style>{css}</style>'
        f'<rect width="100%" height="100%" rx="10" fill="#1f5160"/>{"".join(parts)}</svg>'
    )


def _confined(selectors: str) -> str:
    return ",".join(f".dicecourt {each.strip().replace('#board', '.scene')}" for each in selectors.split(","))


def _holdings(name: str, held: Sequence[tuple[str, str]]) -> str:
    texts = [f"{text} (returned)" if look == "done" else text for text, look in held]
    return f"{name}: {', '.join(texts)}" if texts else name
