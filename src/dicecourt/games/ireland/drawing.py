"""Pictures of Discovering Ireland: a position for a terminal or a page, the marks of an event, and a board to print.

A position is drawn with every hand that its state holds.
"""

import html
import itertools
import math
import textwrap
from functools import cached_property

from dicecourt.core.drawing import Marks, Piece, PrintedBoard, Scene, Sheet, arrow, ring, seat_letter, token_svg
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.board import COLOUR_NAMES, EFFECTS, Board, Point
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support import bitsets
from dicecourt.support.words import counted

_SIZE = 700  # the longer side of a map, whatever units its file uses
_COLUMN, _ROW = 6, 15  # the width and height of a terminal's character, in the same units
_RING = 9.5  # how far a token, or the ring on a town to be visited, reaches
_BLOCK = '<g class="block"><rect x="-7" y="-4.5" width="14" height="9" rx="1.5"/><path d="M-5 3L-2-3M1 3L4-3"/></g>'


class Map:
    """Where each square is drawn."""

    def __init__(self, board: Board) -> None:
        self.board = board
        given = [town.at for town in board.towns] + [fork.at for fork in board.forks]
        turn = math.tau / len(given)
        junctions = [
            at or (350 + 330 * math.sin(n * turn), 350 - 330 * math.cos(n * turn)) for n, at in enumerate(given)
        ]
        ends = [(junctions[chain[0]], junctions[chain[-1]]) for chain in board.road_squares]
        roads = [[start, *road.via, end] for road, (start, end) in zip(board.roads, ends, strict=True)]
        xs, ys = zip(*itertools.chain(*roads, board.coast), strict=True)
        left, top = min(xs), min(ys)
        scale = _SIZE / max(max(xs) - left, max(ys) - top, 1e-6)

        def fitted(points: list[Point]) -> list[Point]:
            return [(round((x - left) * scale, 1), round((y - top) * scale, 1)) for x, y in points]

        self.width, self.height = (max(xs) - left) * scale, (max(ys) - top) * scale
        self.roads = list(map(fitted, roads))
        self.coast = fitted(list(board.coast))
        self.at = fitted(junctions)
        for road, line in zip(board.roads, self.roads, strict=True):
            self.at += [_along(line, k / (len(road.squares) + 1)) for k in range(1, len(road.squares) + 1)]

    @cached_property
    def svg(self) -> str:
        parts = [f'<polygon class="{look}" points="{_points(self.coast)}"/>' for look in ("shore", "land")]
        parts += [f'<polyline class="road" points="{_points(line)}"/>' for line in self.roads]
        for square, ((x, y), (name, colour, _)) in enumerate(zip(self.at, self.board.squares, strict=True)):
            is_port = colour == codes.TOWN and self.board.towns[square].port
            look = "port" if is_port else COLOUR_NAMES[colour]
            radius = 5.5 if colour == codes.TOWN else 3.6
            title = f"<title>{html.escape(name)}</title>"
            parts.append(f'<circle class="square {look}" cx="{x}" cy="{y}" r="{radius}">{title}</circle>')
        towns = self.at[: len(self.board.towns)]
        taken = list(self.at)
        for town, at in zip(self.board.towns, self.at, strict=False):
            x, y = _room_for_label(at, len(town.id) * 2.8, towns, taken)
            parts.append(f'<text class="town-name" x="{x:.1f}" y="{y:.1f}">{html.escape(town.id)}</text>')
        return "".join(parts)


def _points(line: list[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in line)


def _along(line: list[Point], share: float) -> Point:
    left = share * sum(itertools.starmap(math.dist, itertools.pairwise(line)))
    for start, end in itertools.pairwise(line):
        length = math.dist(start, end)
        if 0 < left <= length:
            x, y = (first + (last - first) * left / length for first, last in zip(start, end, strict=True))
            return round(x, 1), round(y, 1)
        left -= length
    return line[-1]


def _room_for_label(at: Point, half_width: float, towns: list[Point], taken: list[Point]) -> Point:
    """A place for a town's name that is clear of every town's ring and covers least. It is added to `taken`."""

    def near(points: list[Point]) -> list[Point]:
        return [(x, y) for x, y in points if abs(y - at[1]) < 35 and abs(x - at[0]) < 2 * half_width + 25]

    near_towns = near(towns)
    near_taken = near(taken)

    def clutter(label: Point) -> float:
        def gap(point: Point) -> float:
            return math.hypot(max(abs(point[0] - label[0]) - half_width, 0), max(abs(point[1] - label[1]) - 4.5, 0))

        rings = sum(gap(town) < _RING for town in near_towns)
        return 100 * rings + sum(gap(point) < 4 for point in near_taken) + gap(at) / 2

    places = [
        (
            at[0] + across * (half_width + away * (0.75 if down else 1)),
            at[1] + down * (4.5 + away * (1 - abs(across) / 4)),
        )
        for away in (_RING + 0.5, _RING + 4)
        for across, down in ((0, -1), (0, 1), (1, 0), (-1, 0), *itertools.product((0.4, -0.4, 1, -1), (-1, 1)))
    ]
    x, y = min(places, key=clutter)
    taken += [(x + half_width * step / 3, y + down) for step in range(-3, 4) for down in (-3, 0, 3)]
    return x, y


def _towns(board: Board, towns: int) -> list[str]:
    return [town.id for at, town in enumerate(board.towns) if bitsets.has(towns, at)]


def _holdings(board: Board, state: IrelandState, seat: int) -> list[tuple[str, str]]:
    """The labels for a seat's cards and notes, each with the class that styles it."""
    token = state.token[seat]
    ports = [board.towns[port].id if port != codes.NOWHERE else "?" for port in (state.entry[seat], state.exit[seat])]
    ports = [port for port in ports if port != "?"] if state.is_dealing() else ports
    notes = [f"on {board.squares[token].name}"] if token != codes.NOWHERE else []
    notes += [f"keeps {board.chance[kind].id}" for kind in state.kept_by(seat) + state.aside_of(seat)]
    notes += [counted(state.waited[seat], "wait")] if state.waited[seat] else []
    owed = state.turns_owed_in(state.owing, seat)
    notes += [f"owes {owed} turns" if owed > 1 else "owes a turn"] if owed else []
    return [
        *[(town, "card") for town in _towns(board, state.hand[seat])],
        *[("?", "card")] * (state.hand_size[seat] - bitsets.size(state.hand[seat])),
        *[(town, "done") for town in _towns(board, state.returned[seat])],
        *[(port, "port") for port in (ports if token == codes.NOWHERE else [f"exit {port}" for port in ports[1:]])],
        *[(note, "note") for note in notes],
    ]


def as_text(chart: Map, state: IrelandState) -> str:
    board = chart.board
    canvas = [[" "] * (int(chart.width / _COLUMN) + 16) for _ in range(int(chart.height / _ROW) + 2)]
    cells = [(round(y / _ROW), round(x / _COLUMN) + 1) for x, y in chart.at]
    for square, (row, column) in reversed(list(enumerate(cells))):
        canvas[row][column] = "." if square >= len(board.towns) else "@" if board.towns[square].port else "o"
    for square in state.blocked_squares():
        canvas[cells[square][0]][cells[square][1]] = "#"
    for seat, square in enumerate(state.token[: state.players]):
        if square != codes.NOWHERE:
            row, column = cells[square]
            while {"[", "]"} & set(canvas[row][column - 1 : column + 2]):
                column += 1
            canvas[row][column - 1 : column + 2] = f"[{seat_letter(seat)}]"
    for town, (row, column) in zip(board.towns, cells, strict=False):
        _write_name(canvas, town.id, row, column)
    lines = textwrap.dedent("\n".join("".join(line).rstrip() for line in canvas)).strip("\n").split("\n")
    lines += ["", "o town, @ port, . road, # block, [A] token"]
    for seat, name in enumerate(state.names):
        held = _holdings(board, state, seat)
        words = {"note": "", "card": "holds ", "done": "returned ", "port": ""}
        groups = [(word, ", ".join(text for text, look in held if look == wanted)) for wanted, word in words.items()]
        lines.append(f"{seat_letter(seat)} {name}: " + "; ".join(word + texts for word, texts in groups if texts))
    blocks = [board.squares[square].name for square in state.blocked_squares()]
    return "\n".join([*lines, textwrap.fill(f"blocks: {', '.join(blocks) or 'none'}", 100, break_on_hyphens=False)])


def _write_name(canvas: list[list[str]], name: str, row: int, column: int) -> None:
    """Write a name beside its town, where it hides the least road and nothing else."""
    size = len(name)
    places = []
    for down, start in itertools.product((0, -1, 1), (column + 1, column - size, column + 2, column - size // 2)):
        is_inside = start >= 0 and 0 <= row + down < len(canvas)
        under = "".join(canvas[row + down][start : start + size]) if is_inside else ""
        if len(under) == size and not under.strip(" ."):
            places.append((under.count(".") + abs(down) / 2, row + down, start))
    if places:
        _, row, start = min(places, key=lambda place: place[0])
        canvas[row][start : start + size] = name


def as_scene(chart: Map, state: IrelandState) -> Scene:
    pieces = {}
    tokens = state.token[: state.players]
    for seat, hand in enumerate(state.hand[: state.players]):
        for town in range(len(chart.board.towns)):
            if bitsets.has(hand, town):
                pieces[f"goal{town}"] = Piece(*chart.at[town], 0, f'<circle class="goal seat{seat}" r="7.5"/>')
    for block, square in enumerate(state.block[: state.block_count]):
        if square != codes.NOWHERE:
            pieces[f"block{block}"] = Piece(*chart.at[square], 0, _BLOCK)
    for seat, square in enumerate(tokens):
        if square != codes.NOWHERE:
            x, y = chart.at[square]
            aside = 12 * tokens[:seat].count(square) - 6 * (tokens.count(square) - 1)
            pieces[f"token{seat}"] = Piece(x + aside, y, 0, token_svg(seat, 9))
    seats = [_holdings(chart.board, state, seat) for seat in range(state.players)]
    return Scene((-30, -16, chart.width + 60, chart.height + 32), chart.svg, pieces, seats, 9)


# The marks of an event.

_HEAD = 6  # the size of an arrow's head
_TOKEN = 11.5  # the radius of a ring around a token


def marks_of(chart: Map, notation: Notation, before: IrelandState, seat: int, event: str, previous: str) -> Marks:
    """Marks that show what an event did. It is spelt as `notation` spells it, or has a gap and then gets no mark."""
    verb, _, rest = event.partition(" ")
    if verb == "draw" and rest in before.atlas.card_names:
        kind = before.atlas.card_names.index(rest)
        card = chart.board.chance[kind]
        town = before.atlas.card_goes_to[kind]
        marks = Marks() if town == codes.NOWHERE else _jump(chart, before.token[seat], town)
        return marks._replace(card=card.words)
    if verb == "send" and rest in before.names and before.step == codes.SENDING:
        card = chart.board.chance[before.card]
        marks = _jump(chart, before.token[before.names.index(rest)], before.atlas.card_sends_to[before.card])
        return marks._replace(card=f"{card.id}: {rest} goes to {card.town}")
    first, _, last = rest.rpartition(" ")
    if verb == "use" and rest in before.atlas.card_names:
        return Marks(card=chart.board.chance[before.atlas.card_names.index(rest)].words)
    if verb == "put" and first in before.names:
        return _jump(chart, before.token[before.names.index(first)], notation.square_numbers[last])
    if verb in ("give", "take", "add", "remove") and last in notation.square_numbers:
        at = chart.at[notation.square_numbers[last]]
        return Marks([ring(at, _TOKEN, "reached" if verb in ("give", "add") else "vacated")], [at])
    square = notation.square_numbers.get(rest)
    if square is None or verb not in ("move", "enter", "block", "lift", "clear"):
        return Marks()
    previous_verb, _, start = previous.partition(" ")
    if verb == "block" and previous_verb in ("lift", "clear") and start in notation.square_numbers:
        return _jump(chart, notation.square_numbers[start], square)  # the position no longer says where the block was
    if verb == "move" and (found := _routes(before, seat, square)):
        points = [chart.at[each] for each in found[0]]
        route = arrow(points, _HEAD, _TOKEN, "route" if len(found) == 1 else "route unsure")
        return Marks([route, ring(points[-1], _TOKEN, "reached")], points)
    at = chart.at[square]
    return Marks([ring(at, _TOKEN, "vacated" if verb in ("lift", "clear") else "reached")], [at])


def _routes(before: IrelandState, seat: int, end: int) -> list[tuple[int, ...]]:
    """The squares of each route that a legal move may have taken, the shortest first."""
    if not codes.is_move(before.step) or seat != before.seat:
        return []
    found = before.routes_to(end, *before.move_terms())
    return sorted(found, key=lambda route: (len(route), route))


def _jump(chart: Map, start: int, end: int) -> Marks:
    there = chart.at[end]
    if start in (end, codes.NOWHERE):
        return Marks([ring(there, _TOKEN, "reached")], [there])
    points = [chart.at[start], there]
    rings = [ring(points[0], 7, "vacated"), ring(there, _TOKEN, "reached")]
    return Marks([*rings, arrow(points, _HEAD, _TOKEN + 2, "jump")], points)


# The map for paper, with every town and fork named and every road's squares numbered.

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
    ("draw CARD", "The Chance card drawn."),
    ("send PLAYER", "Whom a card sends away."),
    ("clear SQUARE", "The block that a card lifts."),
    ("move SQUARE stands", "Any event that broke a rule, and that the table allowed."),
    ("move ?", "A move, roll, draw, block or Town card that was not seen."),
)
_CHANGES = (
    ("put PLAYER SQUARE", "After a card: where a token is put."),
    ("owes PLAYER 2", "After a card: how many turns a player will now miss."),
    ("again", "After a card: its player takes another turn."),
    ("give PLAYER TOWN", "After a card: a Town card gained. For one lost, write take."),
    ("add block SQUARE", "After a card: a new block. For one taken away, write remove."),
    ("keep", "After a card: it is kept. When it is played, write use CARD."),
)


def printed_board(chart: Map) -> PrintedBoard:
    """The whole map, then each quarter of it at twice the size."""
    board = chart.board
    svg = _printed_map(chart)
    width, height = chart.width + 2 * _MARGIN, chart.height + 2 * _MARGIN
    sheets = [Sheet("The whole map", (-_MARGIN, -_MARGIN, width, height), svg)]
    across, down = width / 2 - _OVERLAP, height / 2 - _OVERLAP
    for (row, half), (column, side) in itertools.product(enumerate(("North", "South")), enumerate(("west", "east"))):
        box = column * across - _MARGIN, row * down - _MARGIN, width - across, height - down
        sheets.append(Sheet(f"{half}-{side}", box, svg))
    roads = [f"{road.start}-{road.end}: {' '.join(road.squares)}" for road in board.roads if road.squares]
    has_other_cards = any(EFFECTS[card.effect].calls_for_changes for card in board.chance)
    lists = [
        ("Roads, with their squares from 1: Yellow, Red, Blue", sorted(roads)),
        ("Chance cards", sorted(card.words if card.text else card.id for card in board.chance)),
    ]
    return PrintedBoard(
        sheets, _KEY, _EVENTS + _CHANGES * has_other_cards, lists, "ann roll 4 1; move SQUARE; draw CARD"
    )


def _printed_map(chart: Map) -> str:
    board = chart.board
    parts = [f'<polygon class="ground" points="{_points(chart.coast)}"/>']
    parts += [f'<polyline class="way" stroke-width="1.5" points="{_points(line)}"/>' for line in chart.roads]
    for square, ((x, y), (name, colour, _)) in enumerate(zip(chart.at, board.squares, strict=True)):
        if colour == codes.TOWN:
            shape = f'<circle class="{"port" if board.towns[square].port else "town"}" r="4"/>'
        else:
            shape = _SHAPES[colour].format(COLOUR_NAMES[colour])
        number = f'<text font-size="5.5">{name.partition(":")[2]}</text>'
        title = f"<title>{html.escape(name)}</title>"
        parts.append(f'<g class="place" transform="translate({x} {y})">{title}{shape}{number}</g>')
    taken = list(chart.at)
    towns = chart.at[: len(board.towns)]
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

        # A name that stood close to another town would seem to belong to that one.
        return overlap(near, 7.5) + overlap(others, 16) / 5

    x, y = min([beside(gap, turn) for gap in (5, 7, 10) for turn in turns], key=hidden)
    taken += [(x + half_width * step / 4, y) for step in range(-4, 5)]
    return x, y
