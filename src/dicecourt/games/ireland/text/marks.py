"""What a Discovering Ireland event did, as marks on the map."""

from dicecourt.core.drawing import Marks, arrow, ring
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.board import Card
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.text.notation import Notation
from dicecourt.games.ireland.text.picture import Map
from dicecourt.support.words import counted

_HEAD, _TOKEN = 6, 11.5


def marks_of(chart: Map, notation: Notation, before: IrelandState, seat: int, event: str) -> Marks:
    """`event` is spelt as `notation` spells it, or has a gap, which gets no mark."""
    board, (verb, _, rest) = chart.board, event.partition(" ")
    cards = {card.id: card for card in board.chance}
    if verb == "draw" and rest in cards:
        card = cards[rest]
        marks = _jump(chart, before.token[seat], _town_of(notation, card)) if card.effect == "go" else Marks()
        return marks._replace(card=f"{card.id}: {effect_of(card)}")
    if verb == "send" and rest in before.names and before.step == codes.SENDING:
        card = board.chance[before.card]
        marks = _jump(chart, before.token[before.names.index(rest)], _town_of(notation, card))
        return marks._replace(card=f"{card.id}: {rest} goes to {card.town}")
    square = notation.square_numbers.get(rest)
    if square is None or verb not in ("move", "enter", "block", "lift", "clear"):
        return Marks()
    if verb == "move" and (found := routes(before, seat, square)):
        points = [chart.at[each] for each in found[0]]
        route = arrow(points, _HEAD, _TOKEN, "route" if len(found) == 1 else "route unsure")
        return Marks([route, ring(points[-1], _TOKEN, "reached")], points)
    at = chart.at[square]
    return Marks([ring(at, _TOKEN, "vacated" if verb in ("lift", "clear") else "reached")], [at])


def moved_block(chart: Map, notation: Notation, lifting: str, placing: str) -> Marks | None:
    """A block is moved in two events, and the position between them does not hold where it was."""
    (verb, _, start), (next_verb, _, end) = lifting.partition(" "), placing.partition(" ")
    squares = notation.square_numbers
    if verb in ("lift", "clear") and next_verb == "block" and start in squares and end in squares:
        return _jump(chart, squares[start], squares[end])
    return None


def effect_of(card: Card) -> str:
    return {
        "keep": "keep it, to move any block",
        "miss": "miss a turn",
        "again": "take another turn",
        "forward": f"may move {counted(card.steps or 0, 'square')}",
        "go": f"go to {card.town}",
        "send": f"send an opponent to {card.town}",
    }[card.effect]


def routes(before: IrelandState, seat: int, end: int) -> list[list[int]]:
    """The squares of each route that a legal move may have taken, the shortest first."""
    if before.step not in (codes.MOVING, codes.GOING_FORWARD) or before.token[seat] == codes.NOWHERE:
        return []
    found = before.clone().squares_to(end) if seat == before.seat else set()
    return [[before.token[seat], *squares] for squares in sorted(found, key=lambda route: (len(route), route))]


def _town_of(notation: Notation, card: Card) -> int:
    return notation.board.junctions[card.town or ""]


def _jump(chart: Map, start: int, end: int) -> Marks:
    there = chart.at[end]
    if start in (end, codes.NOWHERE):
        return Marks([ring(there, _TOKEN, "reached")], [there])
    points = [chart.at[start], there]
    rings = [ring(points[0], 7, "vacated"), ring(there, _TOKEN, "reached")]
    return Marks([*rings, arrow(points, _HEAD, _TOKEN + 2, "jump")], points)
