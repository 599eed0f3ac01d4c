"""A Discovering Ireland position, for a terminal and for a page. Both show every hand."""

import html
import itertools
import math
import textwrap
from functools import cached_property

from dicecourt.core.drawing import Piece, Scene, seat_letter, token_svg
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.board import COLOUR_NAMES, Board, Point
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets
from dicecourt.support.words import counted

_SIZE = 700  # the longer side of a map, whatever units its file uses
_COLUMN, _ROW = 6, 15  # of that, in a character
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
        self.roads, self.coast, self.at = list(map(fitted, roads)), fitted(list(board.coast)), fitted(junctions)
        for road, line in zip(board.roads, self.roads, strict=True):
            self.at += [_along(line, k / (len(road.squares) + 1)) for k in range(1, len(road.squares) + 1)]

    @cached_property
    def svg(self) -> str:
        def points(line: list[Point]) -> str:
            return " ".join(f"{x},{y}" for x, y in line)

        parts = [f'<polygon class="{look}" points="{points(self.coast)}"/>' for look in ("shore", "land")]
        parts += [f'<polyline class="road" points="{points(line)}"/>' for line in self.roads]
        for square, ((x, y), (name, colour, _)) in enumerate(zip(self.at, self.board.squares, strict=True)):
            is_port = colour == codes.TOWN and self.board.towns[square].port
            look, radius = "port" if is_port else COLOUR_NAMES[colour], 5.5 if colour == codes.TOWN else 3.6
            title = f"<title>{html.escape(name)}</title>"
            parts.append(f'<circle class="square {look}" cx="{x}" cy="{y}" r="{radius}">{title}</circle>')
        towns, taken = self.at[: len(self.board.towns)], list(self.at)
        for town, at in zip(self.board.towns, self.at, strict=False):
            x, y = _room_for_label(at, len(town.id) * 2.8, towns, taken)
            parts.append(f'<text class="town-name" x="{x:.1f}" y="{y:.1f}">{html.escape(town.id)}</text>')
        return "".join(parts)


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
    """Where a town's name is clear of every town's ring, and covers least. Its own place is added to `taken`."""

    def near(points: list[Point]) -> list[Point]:
        return [(x, y) for x, y in points if abs(y - at[1]) < 35 and abs(x - at[0]) < 2 * half_width + 25]

    near_towns, near_taken = near(towns), near(taken)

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
    cards, token = state.cards, state.token[seat]
    ports = [board.towns[port].id if port != codes.NOWHERE else "?" for port in (cards.entry[seat], cards.exit[seat])]
    ports = [port for port in ports if port != "?"] if state.is_dealing() else ports
    notes = [f"on {board.squares[token].name}"] if token != codes.NOWHERE else []
    notes += [f"keeps {board.chance[kind].id}" for kind in cards.kept_by(seat)]
    notes += [counted(state.waited[seat], "wait")] if state.waited[seat] else []
    notes += ["owes a turn"] if bitsets.has(state.owing, seat) else []
    return [
        *[(town, "card") for town in _towns(board, cards.hand[seat])],
        *[("?", "card")] * (cards.hand_size[seat] - bitsets.size(cards.hand[seat])),
        *[(town, "done") for town in _towns(board, cards.returned[seat])],
        *[(port, "port") for port in (ports if token == codes.NOWHERE else [f"exit {port}" for port in ports[1:]])],
        *[(note, "note") for note in notes],
    ]


def as_text(chart: Map, state: IrelandState) -> str:
    board = chart.board
    canvas = [[" "] * (int(chart.width / _COLUMN) + 16) for _ in range(int(chart.height / _ROW) + 2)]
    cells = [(round(y / _ROW), round(x / _COLUMN) + 1) for x, y in chart.at]
    for square, (row, column) in reversed(list(enumerate(cells))):
        canvas[row][column] = "." if square >= len(board.towns) else "@" if board.towns[square].port else "o"
    for square in state.routes.blocked_squares():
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
    blocks = [board.squares[square].name for square in state.routes.blocked_squares()]
    return "\n".join([*lines, textwrap.fill(f"blocks: {', '.join(blocks) or 'none'}", 100, break_on_hyphens=False)])


def _write_name(canvas: list[list[str]], name: str, row: int, column: int) -> None:
    """Beside the town, where it hides the least road and nothing else."""
    size, places = len(name), []
    for down, start in itertools.product((0, -1, 1), (column + 1, column - size, column + 2, column - size // 2)):
        is_inside = start >= 0 and 0 <= row + down < len(canvas)
        under = "".join(canvas[row + down][start : start + size]) if is_inside else ""
        if len(under) == size and not under.strip(" ."):
            places.append((under.count(".") + abs(down) / 2, row + down, start))
    if places:
        _, row, start = min(places, key=lambda place: place[0])
        canvas[row][start : start + size] = name


def as_scene(chart: Map, state: IrelandState) -> Scene:
    pieces, tokens = {}, state.token[: state.players]
    for seat, hand in enumerate(state.cards.hand[: state.players]):
        for town in range(len(chart.board.towns)):
            if bitsets.has(hand, town):
                pieces[f"goal{town}"] = Piece(*chart.at[town], 0, f'<circle class="goal seat{seat}" r="7.5"/>')
    for block, square in enumerate(state.routes.block[: state.routes.block_count]):
        if square != codes.NOWHERE:
            pieces[f"block{block}"] = Piece(*chart.at[square], 0, _BLOCK)
    for seat, square in enumerate(tokens):
        if square != codes.NOWHERE:
            x, y = chart.at[square]
            aside = 12 * tokens[:seat].count(square) - 6 * (tokens.count(square) - 1)
            pieces[f"token{seat}"] = Piece(x + aside, y, 0, token_svg(seat, 9))
    seats = [_holdings(chart.board, state, seat) for seat in range(state.players)]
    return Scene((-30, -16, chart.width + 60, chart.height + 32), chart.svg, pieces, seats, 9)
