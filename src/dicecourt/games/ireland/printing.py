"""Discovering Ireland's map for paper, with every town and fork named and every road's squares numbered."""

import html
import itertools

from dicecourt.core.drawing import PrintedBoard, Sheet
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.board import COLOUR_NAMES
from dicecourt.games.ireland.map import Labeller, Map, as_points

_MARGIN = 34
_OVERLAP = 22  # how far each quarter of the map reaches past the middle
_NAME_SIZE = 7.5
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
    ("lift SQUARE", "A block that a 6 or 8 passed. Its new square follows, as a block."),
    ("draw CARD", "The Chance card drawn."),
    ("send PLAYER", "Whom a card sends away."),
    ("clear SQUARE", "The block that a card lifts."),
    ("move SQUARE stands", "Any event that broke a rule, and that the table allowed."),
    ("move ?", "A move, roll, draw, block or Town card that was not seen."),
    ("?", "A whole turn that was not seen."),
)
_CHANGES = (
    ("choose PLAYER", "After a card: the rival whom it touches."),
    ("swap PLAYER", "After a card: with whom its player swaps places."),
    ("put PLAYER SQUARE", "After a card: where a token is put."),
    ("owes PLAYER 2", "After a card: how many turns a player will now miss."),
    ("again", "After a card: its player takes another turn."),
    ("give PLAYER TOWN", "After a card: a Town card gained. For one lost, write take."),
    ("add block SQUARE", "After a card: a new block. For one taken away, write remove."),
    ("keep", "After a card: it is kept. When it is played, write use CARD."),
)


def printed_board(chart: Map) -> PrintedBoard:
    """Return the whole map, then each quarter of it at twice the size."""
    board = chart.board
    svg = _printed_map(chart)
    width, height = chart.width + 2 * _MARGIN, chart.height + 2 * _MARGIN
    sheets = [Sheet("The whole map", (-_MARGIN, -_MARGIN, width, height), svg)]
    across, down = width / 2 - _OVERLAP, height / 2 - _OVERLAP
    for (row, half), (column, side) in itertools.product(enumerate(("North", "South")), enumerate(("west", "east"))):
        box = column * across - _MARGIN, row * down - _MARGIN, width - across, height - down
        sheets.append(Sheet(f"{half}-{side}", box, svg))
    roads = [f"{road.start}-{road.end}: {' '.join(road.squares) or 'no squares'}" for road in board.roads]
    has_other_cards = any(card.effect in ("", "other") for card in board.chance)
    lists = [
        ("Roads, with their squares from 1: Yellow, Red, Blue", sorted(roads)),
        ("Chance cards, and how many the deck has", sorted(f"{card.words} ({card.count})" for card in board.chance)),
    ]
    events = _EVENTS + _CHANGES if has_other_cards else _EVENTS
    return PrintedBoard(sheets, _KEY, events, lists, "ann roll 4 1; move SQUARE; draw CARD")


def _printed_map(chart: Map) -> str:
    board = chart.board
    parts = [f'<polygon class="ground" points="{as_points(chart.coast)}"/>']
    parts += [f'<polyline class="way" stroke-width="1.5" points="{as_points(line)}"/>' for line in chart.roads]
    for square, ((x, y), (name, colour, _)) in enumerate(zip(chart.at, board.squares, strict=True)):
        if colour == codes.TOWN:
            shape = f'<circle class="{"port" if board.towns[square].port else "town"}" r="4"/>'
        else:
            shape = _SHAPES[colour].format(COLOUR_NAMES[colour])
        number = f'<text font-size="5.5">{name.partition(":")[2]}</text>'
        title = f"<title>{html.escape(name)}</title>"
        parts.append(f'<g class="place" transform="translate({x} {y})">{title}{shape}{number}</g>')
    names = Labeller(chart, 4.5)
    for name, square in board.junctions.items():
        size = _NAME_SIZE if square < len(board.towns) else 6
        x, y = names.place(square, len(name) * size * 0.33)
        parts.append(f'<text class="named" x="{x:.1f}" y="{y:.1f}" font-size="{size}">{html.escape(name)}</text>')
    return "".join(parts)
