"""Discovering Ireland's map for paper, with every town and fork named and every road's squares numbered."""

import html
import itertools
import math

from dicecourt.core.drawing import PrintedBoard, Sheet
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.board import COLOUR_NAMES, Point
from dicecourt.games.ireland.text.picture import Map

_MARGIN, _OVERLAP, _NAME_SIZE = 34, 22, 7.5
_SHAPES = {
    codes.YELLOW: '<circle class="{}" r="3.7"/>',
    codes.RED: '<rect class="{}" x="-3.5" y="-3.5" width="7" height="7"/>',
    codes.BLUE: '<path class="{}" d="M0-5L5 0L0 5L-5 0Z"/>',
}
_KEY = (
    "Towns and forks are written as they are named here. Any other square is its road's two ends and its number, as "
    "FROM-TO:3, where FROM is the end beside square 1; the list of roads has the order too. "
    "Circles are yellow, squares red and diamonds blue. "
    "A black dot is a port, and a ring any other town."
)
_EVENTS = (
    ("towns TOWN TOWN ...", "Set-up: a player's Town cards."),
    ("ports PORT PORT", "Set-up: a player's two ports."),
    ("roll 4 1", "The two dice, in set-up too."),
    ("block SQUARE", "Where a block is put."),
    ("enter PORT", "Set-up: the token goes on the board."),
    ("move SQUARE", "Where the token stops."),
    ("wait", "The token stays at a block."),
    ("draw CARD", "The Chance card drawn."),
    ("send PLAYER", "Whom a card sends away."),
    ("clear SQUARE", "The block that a card lifts."),
)


def printed_board(chart: Map) -> PrintedBoard:
    """The whole map, then each quarter of it at twice the size."""
    board, svg = chart.board, _drawing(chart)
    width, height = chart.width + 2 * _MARGIN, chart.height + 2 * _MARGIN
    sheets = [Sheet("The whole map", (-_MARGIN, -_MARGIN, width, height), svg)]
    across, down = width / 2 - _OVERLAP, height / 2 - _OVERLAP
    for (row, half), (column, side) in itertools.product(enumerate(("North", "South")), enumerate(("west", "east"))):
        box = column * across - _MARGIN, row * down - _MARGIN, width - across, height - down
        sheets.append(Sheet(f"{half}-{side}", box, svg))
    roads = [f"{road.start}-{road.end}: {' '.join(road.squares)}" for road in board.roads if road.squares]
    lists = [
        ("Roads, with their squares from 1: Yellow, Red, Blue", sorted(roads)),
        ("Chance cards", sorted(card.id for card in board.chance)),
    ]
    return PrintedBoard(sheets, _KEY, _EVENTS, lists, "ann roll 4 1; move SQUARE; draw CARD")


def _drawing(chart: Map) -> str:
    def points(line: list[Point]) -> str:
        return " ".join(f"{x},{y}" for x, y in line)

    board = chart.board
    parts = [f'<polygon class="ground" points="{points(chart.coast)}"/>']
    parts += [f'<polyline class="way" stroke-width="1.5" points="{points(line)}"/>' for line in chart.roads]
    for square, ((x, y), (name, colour, _)) in enumerate(zip(chart.at, board.squares, strict=True)):
        if colour == codes.TOWN:
            shape = f'<circle class="{"port" if board.towns[square].port else "town"}" r="4"/>'
        else:
            shape = _SHAPES[colour].format(COLOUR_NAMES[colour])
        number = f'<text font-size="5.5">{name.partition(":")[2]}</text>'
        title = f"<title>{html.escape(name)}</title>"
        parts.append(f'<g class="place" transform="translate({x} {y})">{title}{shape}{number}</g>')
    taken, towns = list(chart.at), chart.at[: len(board.towns)]
    for name, square in board.junctions.items():
        size = _NAME_SIZE if square < len(board.towns) else 6
        x, y = _free_place(chart.at[square], len(name) * size * 0.33, taken, towns)
        parts.append(f'<text class="named" x="{x:.1f}" y="{y:.1f}" font-size="{size}">{html.escape(name)}</text>')
    return "".join(parts)


def _free_place(at: Point, half_width: float, taken: list[Point], towns: list[Point]) -> Point:
    """The nearest place round a square where its name hides least. The name's own place is added to `taken`."""
    near = [point for point in taken if math.dist(point, at) < 2 * half_width + 30]
    others = [point for point in towns if at in towns and point != at and point in near]
    turns = [step * math.tau / 24 for step in range(24)]

    def beside(gap: float, turn: float) -> Point:
        right, down = math.cos(turn), math.sin(turn)
        return at[0] + gap * right + half_width * max(-1, min(1, 1.5 * right)), at[1] + (gap + 3) * down

    def hidden(label: Point) -> float:
        def overlap(points: list[Point], reach: float) -> float:
            return sum(max(0, reach - max(abs(x - label[0]) - half_width + 3.5, abs(y - label[1]))) for x, y in points)

        return (
            overlap(near, 7.5) + overlap(others, 16) / 5
        )  # close to another town, a town's name would seem to name that

    x, y = min([beside(gap, turn) for gap in (5, 7, 10) for turn in turns], key=hidden)
    taken += [(x + half_width * step / 4, y) for step in range(-4, 5)]
    return x, y
