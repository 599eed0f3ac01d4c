"""Pictures of Discovering Ireland: a position for a terminal or a page, and the marks of an event.

A position is drawn with every hand that its state holds.
"""

import itertools
import textwrap
from functools import lru_cache

from dicecourt.core.drawing import Marks, Piece, Scene, arrow, ring, seat_letter, token_svg
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.map import MARGIN, Map
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support import bitsets
from dicecourt.support.words import counted

_COLUMN, _ROW = 6, 15  # the width and height of a terminal's character, in a map's units
_BLOCK = '<g class="block"><rect x="-7" y="-4.5" width="14" height="9" rx="1.5"/><path d="M-5 3L-2-3M1 3L4-3"/></g>'


def _towns_in(towns: int) -> list[int]:
    return [town for town in range(towns.bit_length()) if bitsets.has(towns, town)]


def _holdings(chart: Map, state: IrelandState, seat: int) -> list[tuple[str, str]]:
    """Return the labels for a seat's cards and notes, each with the class that styles it."""
    board = chart.board
    token = state.token[seat]
    held = [*_town_cards(chart, state.hand[seat], state.hand_size[seat], state.returned[seat])]
    for port in (state.entry[seat], state.exit[seat]) if token == codes.NOWHERE else (state.exit[seat],):
        if port != codes.NOWHERE or not state.is_dealing():
            name = "?" if port == codes.NOWHERE else board.towns[port].id
            held.append((name if token == codes.NOWHERE else f"exit {name}", "port"))
    if token != codes.NOWHERE:
        held.append((f"on {board.squares[token].name}", "note"))
    for kind in state.kept_by(seat) + state.aside_of(seat):
        held.append((f"keeps {board.chance[kind].id}", "note"))
    if waited := state.waited[seat]:
        held.append((counted(waited, "wait"), "note"))
    if owed := state.turns_owed_in(state.owing, seat):
        held.append((f"owes {owed} turns" if owed > 1 else "owes a turn", "note"))
    return held


@lru_cache(16)
def _town_cards(chart: Map, hand: int, size: int, returned: int) -> list[tuple[str, str]]:
    towns = chart.board.towns
    return [
        *[(towns[town].id, "card") for town in _towns_in(hand)],
        *[("?", "card")] * (size - bitsets.size(hand)),
        *[(towns[town].id, "done") for town in _towns_in(returned)],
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
        held = _holdings(chart, state, seat)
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


@lru_cache(8)  # most events of a replay change neither
def _goals_and_blocks(chart: Map, hands: tuple[int, ...], blocks: tuple[int, ...]) -> dict[str, Piece]:
    pieces = {}
    for seat, hand in enumerate(hands):
        for town in _towns_in(hand):
            pieces[f"goal{town}"] = Piece(*chart.at[town], 0, f'<circle class="goal seat{seat}" r="7.5"/>')
    for block, square in enumerate(blocks):
        if square != codes.NOWHERE:
            pieces[f"block{block}"] = Piece(*chart.at[square], 0, _BLOCK)
    return pieces


def as_scene(chart: Map, state: IrelandState) -> Scene:
    pieces = dict(_goals_and_blocks(chart, tuple(state.hand[: state.players]), tuple(state.block[: state.block_count])))
    tokens = state.token[: state.players]
    for seat, square in enumerate(tokens):
        if square != codes.NOWHERE:
            x, y = chart.at[square]
            aside = 12 * tokens[:seat].count(square) - 6 * (tokens.count(square) - 1)
            pieces[f"token{seat}"] = Piece(x + aside, y, 0, token_svg(seat, 9))
    seats = [_holdings(chart, state, seat) for seat in range(state.players)]
    return Scene((-MARGIN, -16, chart.width + 2 * MARGIN, chart.height + 32), chart.svg, pieces, seats, 9)


# The marks of an event.

_HEAD = 6  # the size of an arrow's head
_TOKEN = 11.5  # the radius of a ring around a token


def marks_of(chart: Map, notation: Notation, before: IrelandState, seat: int, event: str, previous: str) -> Marks:
    """Return marks that show what an event did.

    It is spelt as `notation` spells it, or has a gap and then gets no mark.
    """
    verb, _, rest = event.partition(" ")
    if verb == "draw" and rest in before.atlas.card_names:
        kind = before.atlas.card_names.index(rest)
        after = before.clone()
        after.obey(kind, chart.board.plans[kind].fate == codes.OBEYED)
        return _jumps(chart, before, after)._replace(card=chart.board.chance[kind].words)
    if rest in before.names and (verb == "swap" or (verb in ("send", "choose") and before.step == codes.SENDING)):
        return _marks_of_choice(chart, before, seat, before.names.index(rest))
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
    if verb == "move" and before.step == codes.OBEYING:
        return _jump(chart, before.token[seat], square)
    if verb == "move" and (found := _routes(before, seat, square)):
        points = [chart.at[each] for each in found[0]]
        route = arrow(points, _HEAD, _TOKEN, "route" if len(found) == 1 else "route unsure")
        return Marks([route, ring(points[-1], _TOKEN, "reached")], points)
    at = chart.at[square]
    return Marks([ring(at, _TOKEN, "vacated" if verb in ("lift", "clear") else "reached")], [at])


def _marks_of_choice(chart: Map, before: IrelandState, seat: int, rival: int) -> Marks:
    after = before.clone()
    if before.step != codes.SENDING:  # it is a change
        after.change(codes.DO_SWAP, seat, rival, 0)
        return _jumps(chart, before, after)
    after.push(before.card_event() + rival)
    card = chart.board.chance[before.card]
    words = f"{card.id}: {before.names[rival]} goes to {card.town}" if card.town else card.words
    return _jumps(chart, before, after)._replace(card=words)


def _jumps(chart: Map, before: IrelandState, after: IrelandState) -> Marks:
    moved = [_jump(chart, start, end) for start, end in zip(before.token, after.token, strict=True) if start != end]
    return Marks([part for marks in moved for part in marks[0]], [point for marks in moved for point in marks[1]])


def _routes(before: IrelandState, seat: int, end: int) -> list[tuple[int, ...]]:
    """Return the squares of each route that a legal move may have taken, the shortest first."""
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
