"""What a Discovering Ireland bot reads: its view, and the actions in it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from dicecourt.core.action import Action
from dicecourt.core.view import View
from dicecourt.core.words import fold
from dicecourt.games.ireland import codes, tours
from dicecourt.games.ireland.board import Card
from dicecourt.games.ireland.engine import IrelandState, verb_of

if TYPE_CHECKING:
    from dicecourt.games.ireland.game import Ireland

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


class IrelandAction(Action):
    """An attribute that the verb has no use for is None."""

    __slots__ = ()

    @property
    def square(self) -> str | None:
        """The square of a `move`, `block`, `enter`, `lift` or `clear`."""
        has_square = verb_of(self.code) in (codes.MOVE, codes.BLOCK, codes.ENTER, codes.LIFT, codes.CLEAR)
        return str(self).partition(" ")[2] if has_square else None

    @property
    def seat(self) -> int | None:
        """The seat that a `send` names."""
        return self.code - codes.SEND if verb_of(self.code) == codes.SEND else None


class Square(NamedTuple):
    colour: str  # `town`, `yellow`, `red` or `blue`
    port: bool
    neighbours: tuple[str, ...]


class Tour(NamedTuple):
    steps: int
    stops: tuple[str, ...]  # the towns in order, then the exit


class IrelandView(View):
    """Squares, towns and cards go by the names that a transcript gives them. A plural has an item for each seat."""

    __slots__ = ()
    _state: IrelandState

    @property
    def _game(self) -> "Ireland":
        return self._state.game  # type: ignore[return-value]

    def _squares(self, squares: list[int]) -> tuple[str | None, ...]:
        names = self._game.notation.square_names
        return tuple([None if square == codes.NOWHERE else names[square] for square in squares])

    def _towns(self, towns: int) -> tuple[str, ...]:
        return self._game.town_names(towns)

    @property
    def squares(self) -> Mapping[str, Square]:
        """The board."""
        return self._game.squares

    @property
    def deck(self) -> tuple[Card, ...]:
        """The kinds of Chance card: each with its `id`, `effect`, `count`, `steps` and `town`."""
        return self._game.board.chance

    @property
    def decision(self) -> str:
        """`block`, `enter`, `clear`, `move`, `lift`, `forward` or `send`."""
        return _DECISIONS.get(self._state.step, "")

    @property
    def dice(self) -> tuple[int, int] | None:
        """This turn's dice, once they are thrown."""
        roll = self._state.roll
        return (roll >> 3 & 7, roll & 7) if roll else None

    @property
    def card(self) -> str | None:
        """The Chance card drawn in this turn."""
        return None if self._state.card == codes.NOBODY else self.deck[self._state.card].id

    @property
    def hand(self) -> tuple[str, ...]:
        """This player's Town cards."""
        return self._towns(self._state.cards.hand[self.seat])

    @property
    def ports(self) -> tuple[str | None, ...]:
        """This player's two Entry/Exit cards; once the token has entered, the entry comes first."""
        return self._squares(self._state.cards.port[self.seat * 2 : self.seat * 2 + 2])

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """None until the token has entered."""
        return self._squares(self._state.token[: self._state.players])

    def _known_ports(self, which: int) -> tuple[str | None, ...]:
        state = self._state
        port, token = state.cards.port, state.token
        seats = range(state.players)
        return self._squares([codes.NOWHERE if token[s] == codes.NOWHERE else port[s * 2 + which] for s in seats])

    @property
    def entries(self) -> tuple[str | None, ...]:
        return self._known_ports(0)

    @property
    def exits(self) -> tuple[str | None, ...]:
        """This player's own, and those that have been shown."""
        return self._known_ports(1)

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return tuple(self._state.cards.hand_size[: self._state.players])

    @property
    def returned(self) -> tuple[tuple[str, ...], ...]:
        """The Town cards handed back."""
        return tuple(map(self._towns, self._state.cards.returned[: self._state.players]))

    @property
    def visited(self) -> tuple[tuple[str, ...], ...]:
        """The towns, ports aside, that a token has stopped at or must have passed: none is in that hand."""
        return tuple(map(self._towns, self._state.cards.visited[: self._state.players]))

    @property
    def blocks(self) -> tuple[str, ...]:
        """The squares that have a block."""
        routes, names = self._state.routes, self._game.notation.square_names
        return tuple([names[at] for at in sorted(routes.block[: routes.block_count]) if at != codes.NOWHERE])

    @property
    def waits(self) -> tuple[int, ...]:
        """How often a token has waited where it stands."""
        return tuple(self._state.waited[: self._state.players])

    @property
    def owing_turn(self) -> tuple[bool, ...]:
        return tuple([bool(self._state.owing >> seat & 1) for seat in range(self._state.players)])

    @property
    def again(self) -> bool:
        """Has a card given this player another turn?"""
        return self._state.again

    @property
    def starter(self) -> int:
        return self._state.starter

    @property
    def kept_cards(self) -> tuple[int, ...]:
        """How many Chance cards a seat is keeping."""
        return tuple(self._state.cards.keeping[: self._state.players])

    @property
    def unseen_cards(self) -> dict[str, int]:
        """How many of each Chance card have never been drawn. They lie on top of the pile, in an unknown order."""
        return {card.id: count for card, count in zip(self.deck, self._state.cards.unseen, strict=False) if count}

    @property
    def known_pile(self) -> tuple[str, ...]:
        """The cards under the unseen ones, in the order in which they will come."""
        deck = self.deck
        return tuple([deck[kind].id for kind in self._state.cards.known_pile()])

    def _square(self, name: str) -> int:
        square = self._game.notation.square_numbers.get(name)
        return self._game.notation.read_square(fold(name)) if square is None else square

    def distance(self, start: str, end: str, blocks: bool = False) -> int | None:
        """Steps by the shortest way. With `blocks`, by one that enters no block, or None if there is none."""
        if not blocks:
            return self._state.atlas.distance(self._square(start), self._square(end))
        steps = tours.steps_from(self._state.atlas, self._square(start), self._state.routes)[self._square(end)]
        return None if steps == codes.FAR else steps

    def distances(self, start: str, blocks: bool = False) -> dict[str, int]:
        """`distance` to every square that can be reached."""
        steps = tours.steps_from(self._state.atlas, self._square(start), self._state.routes if blocks else None)
        return {name: n for name, n in zip(self._game.notation.square_names, steps, strict=True) if n != codes.FAR}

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
        state, seat = self._state, self.seat
        first, last = state.cards.port[seat * 2 : seat * 2 + 2]
        first = first if state.token[seat] == codes.NOWHERE else state.token[seat]
        hand = state.cards.hand[seat] if towns is None else sum({1 << self._square(town) for town in towns})
        if hand >> state.atlas.towns or hand.bit_count() > codes.MAX_TOUR:
            raise ValueError(f"a tour goes through towns only, and at most {codes.MAX_TOUR}")
        first, last = first if start is None else self._square(start), last if exit is None else self._square(exit)
        steps, stops = tours.shortest_tour(state.atlas, first, hand, last, state.routes if blocks else None)
        names = self._game.notation.square_names
        return Tour(steps, tuple([names[stop] for stop in stops])) if steps < codes.FAR else None

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {key: getattr(self, key) for key in _JSON_KEYS}


_JSON_KEYS = (
    "decision", "dice", "card", "hand", "ports", "tokens", "entries", "exits", "hand_sizes", "returned", "visited",
    "blocks", "waits", "owing_turn", "again", "starter", "kept_cards", "unseen_cards", "known_pile",
)  # fmt: skip
