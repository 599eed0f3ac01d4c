"""What a Discovering Ireland bot reads: its view, its actions, and both as numbers for a learner."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from dicecourt.core.action import Action
from dicecourt.core.engine import dice as throws
from dicecourt.core.engine.evaluation import Encoder
from dicecourt.core.engine.random_source import Rng
from dicecourt.core.state import State
from dicecourt.core.view import View, fields_of
from dicecourt.games.ireland import codes, tours
from dicecourt.games.ireland.board import COLOUR_NAMES, Card
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.rules import Atlas, IrelandState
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
_DECISION_INDEX = {step: index for index, step in enumerate(_DECISIONS)}  # their order is part of the encoding
_DECISION_INDEX[codes.OBEYING] = _DECISION_INDEX[codes.GOING_FORWARD]  # the card tells them apart
_CARD_DECISIONS = {
    codes.DO_PUT: "go",
    codes.DO_BACK: "back",
    codes.DO_TAKE: "take",
    codes.DO_MOVE_BLOCK: "move block",
    codes.DO_REMOVE_BLOCK: "remove block",
}


class Square(NamedTuple):
    colour: str  # `town`, `yellow`, `red` or `blue`
    port: bool
    neighbours: tuple[str, ...]


def squares_by_name(atlas: Atlas) -> Mapping[str, Square]:
    names = atlas.square_names
    squares = {}
    for index, (name, colour, neighbours) in enumerate(atlas.board.squares):
        squares[name] = Square(
            COLOUR_NAMES[colour], codes.is_in(atlas.ports, index), tuple([names[n] for n in neighbours])
        )
    return MappingProxyType(squares)


class Tour(NamedTuple):
    steps: int
    stops: tuple[str, ...]  # the towns in order, then the exit


class IrelandView(View):
    """Squares, towns and cards go by the names that a transcript gives them. A plural has an item for each seat."""

    def _position(self) -> IrelandState:
        return self._masked  # type: ignore[return-value]

    def _game(self) -> Any:
        """Return the `Ireland`, which cannot be named here because it imports this module."""
        return self._context.game

    def _name(self, square: int) -> str | None:
        return None if square == codes.NOWHERE else self._position().atlas.square_names[square]

    def _towns(self, towns: int) -> tuple[str, ...]:
        names = self._position().atlas.square_names
        found = []
        while towns:
            found.append(names[bitsets.first(towns)])
            towns = bitsets.after_first(towns)
        return tuple(found)

    def _seats(self) -> int:
        return self._masked.players

    @property
    def squares(self) -> Mapping[str, Square]:
        """The board."""
        return self._game()._squares  # type: ignore[no-any-return]

    @property
    def deck(self) -> tuple[Card, ...]:
        """The kinds of Chance card: each with its `id`, `count` and `does`, and any `effect`, `steps` and `town`."""
        return self._position().atlas.board.chance

    @property
    def decision(self) -> str:
        """`block`, `enter`, `clear`, `move`, `lift`, `forward` or `send`. An unusual card may ask for others."""
        state = self._position()
        if state.step == codes.OBEYING:
            return _CARD_DECISIONS[state.card_verb()]
        return (
            "choose" if state.step == codes.SENDING and state.offers(codes.CHOOSE) else _DECISIONS.get(state.step, "")
        )

    @property
    def dice(self) -> tuple[int, int] | None:
        """This turn's dice, once they are thrown, unless a transcript noted only their total."""
        throw = self._position().dice_thrown
        return (throws.first_die(throw), throws.second_die(throw)) if throws.is_two_dice(throw) else None

    @property
    def total(self) -> int | None:
        """The total of this turn's dice, once they are thrown."""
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
        return self._towns(state.hand[state.seat])

    @property
    def ports(self) -> tuple[str | None, ...]:
        """This player's two Entry/Exit cards; once the token has entered, the entry comes first."""
        state = self._position()
        return self._name(state.entry[state.seat]), self._name(state.exit[state.seat])

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """Each token's square, or None until it has entered."""
        state = self._position()
        squares = native.new_tuple(state.players)
        for seat in range(state.players):
            squares = native.filled(squares, seat, self._name(state.token[seat]))
        return squares

    def _once_entered(self, seat: int, port: int) -> str | None:
        return None if self._position().token[seat] == codes.NOWHERE else self._name(port)

    @property
    def entries(self) -> tuple[str | None, ...]:
        return tuple([self._once_entered(seat, self._position().entry[seat]) for seat in range(self._seats())])

    @property
    def exits(self) -> tuple[str | None, ...]:
        """This player's own exit and those that have been shown. Any other is None."""
        return tuple([self._once_entered(seat, self._position().exit[seat]) for seat in range(self._seats())])

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return tuple([self._position().hand_size[seat] for seat in range(self._seats())])

    @property
    def returned(self) -> tuple[tuple[str, ...], ...]:
        """The Town cards handed back."""
        return tuple([self._towns(self._position().returned[seat]) for seat in range(self._seats())])

    @property
    def visited(self) -> tuple[tuple[str, ...], ...]:
        """The towns that a token has stopped at or must have passed, so that none is in its hand. No port is listed."""
        return tuple([self._towns(self._position().visited[seat]) for seat in range(self._seats())])

    @property
    def blocks(self) -> tuple[str, ...]:
        """The squares that have a block."""
        state = self._position()
        return tuple([state.atlas.square_names[square] for square in state.blocked_squares()])

    @property
    def waits(self) -> tuple[int, ...]:
        """How often a token has waited where it stands."""
        return tuple([self._position().waited[seat] for seat in range(self._seats())])

    @property
    def owing_turn(self) -> tuple[bool, ...]:
        return tuple([bitsets.has(self._position().owing, seat) for seat in range(self._seats())])

    @property
    def turns_owed(self) -> tuple[int, ...]:
        """How many turns a seat is to miss."""
        state = self._position()
        return tuple([state.turns_owed_in(state.owing, seat) for seat in range(state.players)])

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
        state = self._position()
        return tuple([state.keeping[seat] + state.usable[seat] for seat in range(state.players)])

    @property
    def unseen_cards(self) -> dict[str, int]:
        """How many of each Chance card have never been drawn. They lie on top of the pile, in an unknown order."""
        state = self._position()
        names = state.atlas.card_names
        return {names[kind]: state.unseen[kind] for kind in range(state.atlas.kinds) if state.unseen[kind]}

    @property
    def known_pile(self) -> tuple[str, ...]:
        """The cards under the unseen ones, in the order in which they will come."""
        state = self._position()
        return tuple([state.atlas.card_names[kind] for kind in state.known_pile()])

    def _square(self, name: str) -> int:
        if not isinstance(name, str):
            given = "None, as for a token not yet entered or a hidden exit" if name is None else type(name).__name__
            raise TypeError(f"a square is given by its name, not {given}")
        notation: Notation = self._game()._notation
        square = notation.square_numbers.get(name)
        return notation.read_square(fold(name)) if square is None else square

    def distance(self, start: str, end: str, blocks: bool = False) -> int | None:
        """Return the steps by the shortest way.

        With `blocks`, the way may enter no block, and None means there is none.
        """
        state = self._position()
        if not blocks:
            return state.atlas.distance(self._square(start), self._square(end))
        steps = tours.steps_from(state, self._square(start), True)[self._square(end)]
        return None if steps == codes.FAR else steps

    def distances(self, start: str, blocks: bool = False) -> dict[str, int]:
        """Return the `distance` to every square that can be reached."""
        state = self._position()
        square = self._square(start)
        kept: dict[int, dict[str, int]] = {} if blocks else self._game()._open_distances
        if square not in kept:
            steps = tours.steps_from(state, square, blocks)
            kept[square] = {name: n for name, n in zip(state.atlas.square_names, steps, strict=True) if n != codes.FAR}
        return kept[square].copy()  # the caller may change it

    def tour(
        self,
        start: str | None = None,
        towns: Iterable[str] | None = None,
        exit: str | None = None,
        blocks: bool = False,
    ) -> Tour | None:
        """Return the exact shortest way from a square through some towns to an exit; by default, this player's own.

        Before the token has entered, the defaults are its two ports in order. None if `blocks` leave no way.
        """
        state = self._position()
        if state.is_dealing():
            raise ValueError("the cards are still being dealt")
        atlas = state.atlas
        seat = state.seat
        here = state.entry[seat] if state.token[seat] == codes.NOWHERE else state.token[seat]
        first = here if start is None else self._square(start)
        last = state.exit[seat] if exit is None else self._square(exit)
        towns = [towns] if isinstance(towns, str) else towns
        stops = {self._square(town) for town in (self.hand if towns is None else towns)}
        if len(stops) > codes.MAX_TOUR or max(stops, default=0) >= atlas.towns:
            raise ValueError(f"a tour goes through towns only, and at most {codes.MAX_TOUR}")
        hand = sum([bitsets.only(town) for town in stops])
        steps, order = tours.shortest_tour(state, first, hand, last, blocks)
        return Tour(steps, tuple([atlas.square_names[stop] for stop in order])) if steps < codes.FAR else None

    def sample(
        self,
        rng: Rng,
        *,
        seat_dice: bool = False,
        hands: Mapping[int, Iterable[str]] | None = None,
        exits: Mapping[int, str] | None = None,
    ) -> State:
        """Return a full state that agrees with this view, its hidden cards and future dice drawn from `rng`.

        `hands` and `exits` give, by seat, the cards that a rival is believed to hold. With `seat_dice`, no choice
        changes the rolls that a seat will get.
        """
        state = self._undealt()
        if not hands and not exits:
            return self._dealt(state, rng, seat_dice)
        self._assume(state, hands or {}, exits or {})  # type: ignore[arg-type]
        sample = self._dealt(state, rng, seat_dice)
        _check_hands_are_whole(state)  # type: ignore[arg-type]
        return sample

    def _assume(self, state: IrelandState, hands: Mapping[int, Iterable[str]], exits: Mapping[int, str]) -> None:
        for seat, towns in hands.items():
            hand = 0
            for town in [towns] if isinstance(towns, str) else towns:
                hand = bitsets.plus(hand, self._town(town))
            state.assume_hand(seat, hand)
        for seat, port in exits.items():
            state.assume_exit(seat, self._town(port))

    def _town(self, name: str) -> int:
        square = self._square(name)
        if square >= self._position().atlas.towns:
            raise ValueError(f"{name} is not a town")
        return square

    def as_dict(self) -> dict[str, Any]:
        fields = View.as_dict(self) | {key: getattr(self, key) for key in _FIELDS}
        if not self._position().atlas.has_usual_cards:  # otherwise `owing_turn` says it all
            fields["turns_owed"] = self.turns_owed
        return fields


def _check_hands_are_whole(state: IrelandState) -> None:
    for seat in range(state.players):
        if bitsets.size(state.hand[seat]) != state.hand_size[seat]:
            raise ValueError(f"these hands leave too few towns that seat {seat} could hold")


_FIELDS = fields_of(IrelandView, but=["squares", "deck", "total", "turns_owed"])  # a program can work these out


class IrelandAction(Action):
    """An action, as a bot reads it. An attribute that the verb has no use for is None."""

    __slots__ = ()

    @property
    def square(self) -> str | None:
        """The square of a `move`, `block`, `enter`, `lift`, `clear` or `remove`, or the town of a `take`."""
        has_square = codes.verb_of(self.code) in _VERBS_WITH_SQUARE
        name = str(self).rpartition(" ")[2]
        return name if has_square and name != "?" else None

    @property
    def seat(self) -> int | None:
        """The seat that a `send` or a `choose` names."""
        return codes.argument_of(self.code) if codes.verb_of(self.code) in (codes.SEND, codes.CHOOSE) else None


_VERBS_WITH_SQUARE = codes.MOVE, codes.BLOCK, codes.ENTER, codes.LIFT, codes.CLEAR, codes.REMOVE, codes.TAKE
_ENCODING_VERSION = 1


class IrelandEncoder(Encoder):
    """The observation and the action index, laid out as docs/reference/learning.md says.

    Seats are counted from the observer's own, so that one policy can play in any seat.
    """

    def __init__(self, atlas: Atlas, players: int) -> None:
        self.atlas = atlas
        self.players = players
        self.hand_at = (2 + players) * atlas.squares
        self.seats_at = self.hand_at + atlas.towns
        self.seat_size = 4 * atlas.towns + 6
        self.turn_at = self.seats_at + players * self.seat_size
        self.chance_at = self.turn_at + 22
        Encoder.__init__(self, _ENCODING_VERSION, self.chance_at + 3 * atlas.kinds, 3 * atlas.squares + 1 + players)
        if not native.COMPILED:
            self.nearest = native.zeros(codes.MAX_SQUARES)

    def index_of(self, state: Any, code: int) -> int:
        verb = codes.verb_of(code)
        argument = codes.argument_of(code)
        squares = self.atlas.squares
        if verb == codes.MOVE or verb == codes.ENTER:
            return argument
        if verb == codes.BLOCK:
            return squares + argument
        if verb == codes.LIFT or verb == codes.CLEAR or verb == codes.REMOVE:  # no decision offers two of these
            return 2 * squares + argument
        if verb == codes.TAKE:
            return codes.town_in(argument)
        if verb == codes.USE:  # no move is on offer then
            return argument
        if verb == codes.SEND or verb == codes.CHOOSE:
            return 3 * squares + 1 + (argument + self.players - state.seat) % self.players  # type: ignore[no-any-return]
        return 3 * squares + (verb == codes.WAIT)

    def mark_legal(self, state: Any, out: "native.Flags") -> None:
        position = state
        for choice in range(position.count_legal()):
            out[self.index_of(position, position.choices[choice])] = 1

    def code_at(self, state: Any, index: int) -> int:
        position: IrelandState = state
        for choice in range(position.count_legal()):
            if self.index_of(position, position.choices[choice]) == index:
                return position.choices[choice]
        return -1

    def observe(self, state: Any, seat: int, out: "native.Floats") -> None:
        position = state
        squares = self.atlas.squares
        self._write_nearness(position, seat, out)
        for block in range(position.block_count):
            square = position.block[block]
            if square != codes.NOWHERE:  # a block that has been picked up is not shown
                out[squares + square] = 1
        self._write_towns(position.hand[seat], native.floats_from(out, self.hand_at))
        for place in range(self.players):
            other = (seat + place) % self.players
            if position.token[other] != codes.NOWHERE:
                out[(2 + place) * squares + position.token[other]] = 1
            at = self.seats_at + place * self.seat_size
            self._write_seat(position, other, place == 0, native.floats_from(out, at))
        self._write_turn(position, seat, native.floats_from(out, self.turn_at))
        self._write_chance(position, native.floats_from(out, self.chance_at))

    def digest(self, state: Any) -> int:
        position = state
        blocks = 0
        for block in range(position.block_count):  # added up, since their order makes no difference
            blocks = native.wrap64(blocks + native.mixed(native.mixed(1, position.block[block] + 1), 0))
        digest = native.mixed(blocks, (position.step * 8 + position.seat) * 16 + position.turn_step())
        for seat in range(position.players):
            digest = native.mixed(digest, (position.token[seat] + 1) << 16 | position.waited[seat] << 8)
            digest = native.mixed(native.mixed(digest, position.keeping[seat]), position.visited[seat])
        if not self.atlas.has_usual_cards:
            digest = self._with_card(digest, position)
        return native.mixed(digest, position.liftable if position.turn_step() == codes.LIFTING else 0)

    def _with_card(self, digest: int, state: IrelandState) -> int:
        """Mix in what only the choices of unusual cards can change."""
        digest = native.mixed(digest, (state.card_step * 8 + state.rival + 1) * 128 + state.passed_on + 1)
        for seat in range(state.players):
            digest = native.mixed(digest, state.turns_owed_in(state.owing, seat) * 256 + state.usable[seat])
            digest = native.mixed(digest, state.hand[seat])
        return digest

    def _write_nearness(self, state: IrelandState, seat: int, out: "native.Floats") -> None:
        if not state.hand_size[seat] and state.exit[seat] == codes.NOWHERE:  # not yet dealt
            return
        atlas = self.atlas
        stops = state.stops(seat)
        squares = self.atlas.squares
        for square in range(squares):
            self.nearest[square] = codes.FAR
        while stops:
            row = bitsets.first(stops) * codes.MAX_SQUARES
            for square in range(squares):
                self.nearest[square] = min(self.nearest[square], atlas.distances[row + square])
            stops = bitsets.after_first(stops)
        for square in range(squares):
            out[square] = 1.0 / (1 + self.nearest[square])

    def _write_towns(self, towns: int, out: "native.Floats") -> None:
        while towns:
            out[bitsets.first(towns)] = 1
            towns = bitsets.after_first(towns)

    def _write_seat(self, state: IrelandState, seat: int, is_own: bool, out: "native.Floats") -> None:
        towns = self.atlas.towns
        has_entered = state.token[seat] != codes.NOWHERE
        if (is_own or has_entered) and state.entry[seat] != codes.NOWHERE:
            out[state.entry[seat]] = 1
        if (is_own or (has_entered and not state.hand_size[seat])) and state.exit[seat] != codes.NOWHERE:  # I14
            out[towns + state.exit[seat]] = 1
        self._write_towns(state.returned[seat], native.floats_from(out, 2 * towns))
        self._write_towns(state.visited[seat], native.floats_from(out, 3 * towns))
        at = 4 * towns
        out[at] = _share(state.hand_size[seat], state.hand_size[seat] + bitsets.size(state.returned[seat]))
        out[at + 1] = _share(state.waited[seat], self.atlas.waits)
        out[at + 2] = _share(state.keeping[seat] + state.usable[seat], self.atlas.deck_size)
        out[at + 3] = bitsets.has(state.owing, seat)
        out[at + 4] = seat == state.starter
        out[at + 5] = seat == state.seat and not state.over

    def _write_turn(self, state: IrelandState, seat: int, out: "native.Floats") -> None:
        # Only the seat's own decision is shown, since what another seat may decide can depend on its hand.
        if seat == state.seat and not state.over and not state.chance:
            decision = _DECISION_INDEX[state.step]
            out[decision] = 1
        if state.total:
            out[9 + state.total - 2] = 1
        out[20] = state.again
        out[21] = _share(state.turns, state.max_turns)

    def _write_chance(self, state: IrelandState, out: "native.Floats") -> None:
        kinds = self.atlas.kinds
        if state.card != codes.NOBODY:
            out[state.card] = 1
        for kind in range(kinds):
            out[kinds + kind] = _share(state.unseen[kind], self.atlas.card_count[kind])
        if state.pile_count:
            out[2 * kinds + state.pile[state.pile_top]] = 1


def _share(part: int, whole: int) -> float:
    return 1.0 * min(part, whole) / whole if whole else 0.0
