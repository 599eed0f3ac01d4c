"""What an event did, as marks to lay over the board."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dicecourt.core.scene import Piece

Point = tuple[float, float]


class Marks(NamedTuple):
    pieces: Sequence[Piece] = ()
    points: Sequence[Point] = ()  # where the event happened; the last is where it ended
    card: str = ""  # what the card in play does


def ring(at: Point, radius: float, look: str) -> Piece:
    return Piece(*at, 0, _mark(f'circle r="{radius}"', look))


def outline(at: Point, side: float, look: str) -> Piece:
    return Piece(*at, 0, _mark(f'rect x="{-side / 2}" y="{-side / 2}" width="{side}" height="{side}" rx="7"', look))


def arrow(points: Sequence[Point], head: float, gap: float, look: str) -> Piece:
    """Through the points, to `gap` short of the last. It is drawn from the first, so that like arrows are one shape."""
    start = points[0]
    line = [(x - start[0], y - start[1]) for x, y in points]
    end = line.pop()
    while len(line) > 1 and math.dist(line[-1], end) < gap:
        line.pop()
    angle = math.atan2(end[1] - line[-1][1], end[0] - line[-1][0])

    def behind(point: Point, distance: float, turn: float = 0) -> Point:
        return point[0] - distance * math.cos(angle + turn), point[1] - distance * math.sin(angle + turn)

    tip = behind(end, min(gap, math.dist(line[-1], end)))
    strokes = [*line, tip], [behind(tip, head, 0.6), tip, behind(tip, head, -0.6)]
    shaft, barbs = ("M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in stroke) for stroke in strokes)
    return Piece(*start, 0, _mark(f'path d="{shaft}"', look) + _mark(f'path d="{barbs}"', "barbs"))


def win(at: Point, size: float) -> Piece:
    star = f'<text class="star" y="{-size * 2.6:g}" font-size="{size * 2:g}">\u2605</text>'
    return Piece(*at, 0, ring(at, round(size * 1.6, 1), "win").svg + star)


def _mark(shape: str, look: str) -> str:
    return f'<{shape} class="mark {look}"/>'
