"""What a Discovering Ireland bot reads."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from dicecourt.core.engine import dice as throws
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.view import View, fields_of
from dicecourt.games.ireland import tours
from dicecourt.games.ireland.engine import IrelandEngine, Square
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.board import Card
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets, native
from dicecourt.support.words import fold

_DECISIONS = {
    codes.FIRST_BLOCKS: "block",
    codes.ENTERING: "enter",
    codes.BEFORE_THROW: "clear",
    codes.MOVING: "move",
    codes.LIFTING: "lift",
    codes.GOING_FORWARD: "forward",
    codes.SENDING: "send",
    codes.TURN_END: "clear",
    codes.PUTTING_BLOCK: "block",
}


class Tour(NamedTuple):
    steps: int
    stops: tuple[str, ...]  # the towns in order, then the exit


class IrelandView(View):
    """Squares, towns and cards go by the names that a transcript gives them. A plural has an item for each seat."""

    def _position(self) -> IrelandState:
        return self._masked  # type: ignore[return-value]

    def _engine(self) -> IrelandEngine:
        return engine_of(self._context.game)  # type: ignore[return-value]

    def _name(self, square: int) -> str | None:
        return None if square == codes.NOWHERE else self._position().atlas.square_names[square]

    def _towns(self, towns: int) -> tuple[str, ...]:
        names, found = self._position().atlas.square_names, []
        while towns:
            found.append(names[bitsets.first(towns)])
            towns = bitsets.after_first(towns)
        return tuple(found)

    def _seats(self) -> int:
        return self._masked.players

    @property
    def squares(self) -> Mapping[str, Square]:
        """The board."""
        return self._engine().squares

    @property
    def deck(self) -> tuple[Card, ...]:
        """The kinds of Chance card: each with its `id`, `effect`, `count`, `steps` and `town`."""
        return self._engine().board.chance

    @property
    def decision(self) -> str:
        """`block`, `enter`, `clear`, `move`, `lift`, `forward` or `send`."""
        return _DECISIONS.get(self._position().step, "")

    @property
    def dice(self) -> tuple[int, int] | None:
        """This turn's dice, once they are thrown, unless a transcript noted only their total."""
        throw = self._position().dice_thrown
        return (throws.first_die(throw), throws.second_die(throw)) if throws.is_two_dice(throw) else None

    @property
    def total(self) -> int | None:
        """Of this turn's dice, once they are thrown."""
        return self._position().total or None

    @property
    def card(self) -> str | None:
        """The Chance card drawn in this turn."""
        state = self._position()
        return None if state.card == codes.NOBODY else state.atlas.card_names[state.card]

    @property
    def hand(self) -> tuple[str, ...]:
        """This player's Town cards."""
        state = self._position()
        return self._towns(state.cards.hand[state.seat])

    @property
    def ports(self) -> tuple[str | None, ...]:
        """This player's two Entry/Exit cards; once the token has entered, the entry comes first."""
        state = self._position()
        return self._name(state.cards.entry[state.seat]), self._name(state.cards.exit[state.seat])

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """None until the token has entered."""
        state = self._position()
        squares = native.new_tuple(state.players)
        for seat in range(state.players):
            squares = native.filled(squares, seat, self._name(state.token[seat]))
        return squares

    def _once_entered(self, seat: int, port: int) -> str | None:
        return None if self._position().token[seat] == codes.NOWHERE else self._name(port)

    @property
    def entries(self) -> tuple[str | None, ...]:
        return tuple([self._once_entered(seat, self._position().cards.entry[seat]) for seat in range(self._seats())])

    @property
    def exits(self) -> tuple[str | None, ...]:
        """This player's own, and those that have been shown."""
        return tuple([self._once_entered(seat, self._position().cards.exit[seat]) for seat in range(self._seats())])

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return tuple([self._position().cards.hand_size[seat] for seat in range(self._seats())])

    @property
    def returned(self) -> tuple[tuple[str, ...], ...]:
        """The Town cards handed back."""
        return tuple([self._towns(self._position().cards.returned[seat]) for seat in range(self._seats())])

    @property
    def visited(self) -> tuple[tuple[str, ...], ...]:
        """The towns, ports aside, that a token has stopped at or must have passed: none is in that hand."""
        return tuple([self._towns(self._position().cards.visited[seat]) for seat in range(self._seats())])

    @property
    def blocks(self) -> tuple[str, ...]:
        """The squares that have a block."""
        state = self._position()
        return tuple([state.atlas.square_names[square] for square in state.routes.blocked_squares()])

    @property
    def waits(self) -> tuple[int, ...]:
        """How often a token has waited where it stands."""
        return tuple([self._position().waited[seat] for seat in range(self._seats())])

    @property
    def owing_turn(self) -> tuple[bool, ...]:
        return tuple([bitsets.has(self._position().owing, seat) for seat in range(self._seats())])

    @property
    def again(self) -> bool:
        """Has a card given this player another turn?"""
        return self._position().again

    @property
    def starter(self) -> int:
        return self._position().starter

    @property
    def kept_cards(self) -> tuple[int, ...]:
        """How many Chance cards a seat is keeping."""
        return tuple([self._position().cards.keeping[seat] for seat in range(self._seats())])

    @property
    def unseen_cards(self) -> dict[str, int]:
        """How many of each Chance card have never been drawn. They lie on top of the pile, in an unknown order."""
        atlas, cards = self._position().atlas, self._position().cards
        return {atlas.card_names[kind]: cards.unseen[kind] for kind in range(atlas.kinds) if cards.unseen[kind]}

    @property
    def known_pile(self) -> tuple[str, ...]:
        """The cards under the unseen ones, in the order in which they will come."""
        state = self._position()
        return tuple([state.atlas.card_names[kind] for kind in state.cards.known_pile()])

    def _square(self, name: str) -> int:
        if not isinstance(name, str):
            given = "None, as for a token not yet entered or a hidden exit" if name is None else type(name).__name__
            raise TypeError(f"a square is given by its name, not {given}")
        notation = self._engine().notation
        square = notation.square_numbers.get(name)
        return notation.read_square(fold(name)) if square is None else square

    def distance(self, start: str, end: str, blocks: bool = False) -> int | None:
        """Steps by the shortest way. With `blocks`, by one that enters no block, or None if there is none."""
        state = self._position()
        if not blocks:
            return state.atlas.distance(self._square(start), self._square(end))
        steps = tours.steps_from(state.atlas, self._square(start), state.routes)[self._square(end)]
        return None if steps == codes.FAR else steps

    def distances(self, start: str, blocks: bool = False) -> dict[str, int]:
        """`distance` to every square that can be reached."""
        state, square = self._position(), self._square(start)
        kept = {} if blocks else self._engine().open_distances
        if square not in kept:
            steps = tours.steps_from(state.atlas, square, state.routes if blocks else None)
            kept[square] = {name: n for name, n in zip(state.atlas.square_names, steps, strict=True) if n != codes.FAR}
        return kept[square].copy()  # the caller may change it

    def tour(
        self,
        start: str | None = None,
        towns: Iterable[str] | None = None,
        exit: str | None = None,
        blocks: bool = False,
    ) -> Tour | None:
        """The exact shortest way from a square through some towns to an exit; by default, this player's own.

        Before the token has entered, the defaults are its two ports in order. None if `blocks` leave no way.
        """
        state = self._position()
        if state.is_dealing():
            raise ValueError("the cards are still being dealt")
        atlas, seat = state.atlas, state.seat
        here = state.cards.entry[seat] if state.token[seat] == codes.NOWHERE else state.token[seat]
        first = here if start is None else self._square(start)
        last = state.cards.exit[seat] if exit is None else self._square(exit)
        towns = [towns] if isinstance(towns, str) else towns
        stops = {self._square(town) for town in (self.hand if towns is None else towns)}
        if len(stops) > codes.MAX_TOUR or max(stops, default=0) >= atlas.towns:
            raise ValueError(f"a tour goes through towns only, and at most {codes.MAX_TOUR}")
        hand = sum([bitsets.only(town) for town in stops])
        steps, order = tours.shortest_tour(atlas, first, hand, last, state.routes if blocks else None)
        return Tour(steps, tuple([atlas.square_names[stop] for stop in order])) if steps < codes.FAR else None

    def as_dict(self) -> dict[str, Any]:
        return View.as_dict(self) | {key: getattr(self, key) for key in _FIELDS}


_FIELDS = fields_of(IrelandView, but=["squares", "deck", "total"])  # a program has these from the board and the dice
