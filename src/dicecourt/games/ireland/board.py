"""A Discovering Ireland board file: towns, forks, roads and the Chance deck."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

import msgspec

from dicecourt.core.boards import BoardError
from dicecourt.games.ireland import codes
from dicecourt.support.words import counted, fold, is_name, listing, quoted, suggestion

Coordinate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]
COLOURS = {"Y": codes.YELLOW, "R": codes.RED, "B": codes.BLUE}
COLOUR_NAMES = ("town", "yellow", "red", "blue")


class Effect(NamedTuple):
    """What a Chance card does when it is drawn (I12).

    The rules, the bots, the referee and the pictures all ask about these fields, and never about an effect's name.
    An effect may do several things, but a card has only one `town`, and leads to at most one decision.
    """

    words: str  # for a picture, with `{squares}` and `{town}` filled in from the card
    is_kept: bool = False  # the player keeps the card, to move a block later (I13)
    owes_turn: bool = False
    plays_again: bool = False
    goes_forward: bool = False  # the player may move the card's `steps`
    goes_to_town: bool = False  # the player's token goes to the card's `town`
    sends_to_town: bool = False  # the player names an opponent, whose token goes to the card's `town`
    calls_for_changes: bool = False  # only a record can say what happens, so the card cannot be played in a run


EFFECTS = {
    "keep": Effect("keep it, to move any block", is_kept=True),
    "miss": Effect("miss a turn", owes_turn=True),
    "again": Effect("take another turn", plays_again=True),
    "forward": Effect("may move {squares}", goes_forward=True),
    "go": Effect("go to {town}", goes_to_town=True),
    "send": Effect("send an opponent to {town}", sends_to_town=True),
    "other": Effect("do as the card says", calls_for_changes=True),
}


class Town(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    number: Annotated[int, msgspec.Meta(ge=1, le=999_999)] | None = None
    name: str = ""
    port: bool = False
    at: Point | None = None


class Fork(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    colour: Literal["Y", "R", "B"]
    at: Point | None = None


class Road(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    start: str = msgspec.field(name="from")
    end: str = msgspec.field(name="to")
    squares: str = ""
    via: tuple[Point, ...] = ()


class Card(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    effect: str  # a key of EFFECTS
    count: Annotated[int, msgspec.Meta(ge=0, le=codes.MAX_CARDS)] = 1
    steps: Annotated[int, msgspec.Meta(ge=1, le=codes.MAX_STEPS)] | None = None
    town: str | None = None
    text: Annotated[str, msgspec.Meta(max_length=500)] = ""  # what is printed on it

    @property
    def words(self) -> str:
        """Its id and what it says, on one line."""
        usual = EFFECTS[self.effect].words.format(squares=counted(self.steps or 0, "square"), town=self.town)
        return f"{self.id}: {' '.join(self.text.split()) or usual}"


class Node(NamedTuple):
    """A square as the engine knows it, with numbers for its colour and its neighbours."""

    name: str
    colour: int
    neighbours: tuple[int, ...]


class Board(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    name: str
    towns: tuple[Town, ...]
    roads: tuple[Road, ...]
    forks: tuple[Fork, ...] = ()
    chance: tuple[Card, ...] = ()
    coast: tuple[Point, ...] = ()

    def __post_init__(self) -> None:
        self._check_sizes()
        self._check_names()
        self._check_roads()
        self._check_cards()
        self._check_graph()
        self._check_routes()

    @cached_property
    def junctions(self) -> dict[str, int]:
        """The square of each town and fork, by id."""
        return {id: square for square, id in enumerate([town.id for town in self.towns] + [f.id for f in self.forks])}

    @cached_property
    def road_squares(self) -> list[list[int]]:
        """Each road's squares from end to end, the ends included."""
        numbers = itertools.count(len(self.junctions))
        return [
            [self.junctions[road.start], *itertools.islice(numbers, len(road.squares)), self.junctions[road.end]]
            for road in self.roads
        ]

    @cached_property
    def squares(self) -> tuple[Node, ...]:
        """The towns, then the forks, then each road's squares: all in the file's order."""
        squares = [(town.id, codes.TOWN) for town in self.towns] + [(f.id, COLOURS[f.colour]) for f in self.forks]
        neighbours: defaultdict[int, list[int]] = defaultdict(list)
        for road, chain in zip(self.roads, self.road_squares, strict=True):
            squares += [(f"{road.start}-{road.end}:{k}", COLOURS[c]) for k, c in enumerate(road.squares, 1)]
            for one, other in itertools.pairwise(chain):
                neighbours[one].append(other)
                neighbours[other].append(one)
        return tuple(Node(*square, tuple(neighbours[at])) for at, square in enumerate(squares))

    def spellings(self) -> Iterator[tuple[str, str, int]]:
        """Return each way to name a town or fork: its key in the file, the folded text, and the square."""
        for index, town in enumerate(self.towns):
            for key, text in (("id", town.id), ("name", town.name), ("number", town.number)):
                if text:
                    yield f"towns[{index}].{key}", fold(str(text)), index
        for index, fork in enumerate(self.forks):
            yield f"forks[{index}].id", fold(fork.id), len(self.towns) + index

    def _check_sizes(self) -> None:
        squares = len(self.towns) + len(self.forks) + sum(len(road.squares) for road in self.roads)
        for key, what, count, limit in (
            ("towns", "towns", len(self.towns), codes.MAX_TOWNS),
            ("roads", "squares, towns and forks included", squares, codes.MAX_SQUARES),
            ("chance", "kinds of card", len(self.chance), codes.MAX_KINDS),
            ("chance", "cards", sum(card.count for card in self.chance), codes.MAX_CARDS),
        ):
            if count > limit:
                raise BoardError(key, f"{count} {what} is over the limit of {limit}")
        if not self.towns:
            raise BoardError("towns", "a board needs towns")

    def _check_names(self) -> None:
        for key, ids in (("towns", [town.id for town in self.towns]), ("forks", [fork.id for fork in self.forks])):
            for index, id in enumerate(ids):
                if not is_name(id) or re.search(r"^\d|[-.]", id):
                    cause = "is not one word of letters, digits and _ that starts with a letter"
                    raise BoardError(f"{key}[{index}].id", f"{quoted(id)} {cause}")
        named: dict[str, int] = {}
        for key, text, square in self.spellings():
            if named.setdefault(text, square) != square:
                raise BoardError(key, f"{quoted(text)} names two places")

    def _check_roads(self) -> None:
        joined = set()
        for index, road in enumerate(self.roads):
            for key, end in (("from", road.start), ("to", road.end)):
                if end not in self.junctions:
                    cause = f"there is no town or fork {quoted(end)}{suggestion(end, self.junctions)}"
                    raise BoardError(f"roads[{index}].{key}", cause)
            if set(road.squares) - set(COLOURS):
                raise BoardError(f"roads[{index}].squares", f"squares are Y, R or B, not {quoted(road.squares)}")
            ends = frozenset((road.start, road.end))
            if len(ends) == 1 or ends in joined:
                cause = "a loop, or a second road between two places, has no names for its squares; put a fork on it"
                raise BoardError(f"roads[{index}]", f"{road.start} to {road.end}: {cause}")
            joined.add(ends)

    def _check_cards(self) -> None:
        ids = set()
        towns = [town.id for town in self.towns]
        with_steps = [name for name, effect in EFFECTS.items() if effect.goes_forward]
        with_town = [name for name, effect in EFFECTS.items() if effect.goes_to_town or effect.sends_to_town]
        for index, card in enumerate(self.chance):
            key = f"chance[{index}]"
            if not is_name(card.id) or card.id.endswith(".") or fold(card.id) in ids:
                raise BoardError(f"{key}.id", f"{quoted(card.id)} is repeated, or is not one word")
            ids.add(fold(card.id))
            if card.effect not in EFFECTS:
                raise BoardError(f"{key}.effect", f"an effect is {listing(EFFECTS)}, not {quoted(card.effect)}")
            if (card.steps is not None) != (card.effect in with_steps):
                raise BoardError(f"{key}.steps", f"a {listing(with_steps)} card, and no other, has steps")
            if (card.town is not None) != (card.effect in with_town):
                raise BoardError(f"{key}.town", f"a {listing(with_town)} card, and no other, has a town")
            if card.town is not None and card.town not in towns:
                raise BoardError(f"{key}.town", f"there is no town {quoted(card.town)}{suggestion(card.town, towns)}")

    def _check_graph(self) -> None:
        squares = self.squares
        reached = [0]
        seen = {0}
        for square in reached:
            reached += [beyond for beyond in squares[square].neighbours if beyond not in seen]
            seen.update(squares[square].neighbours)
        for index, (name, _, neighbours) in enumerate(squares):
            if index not in seen or not neighbours:
                raise BoardError("roads", f"no road leads from {squares[0].name} to {name}")
            if len(neighbours) > codes.MAX_NEIGHBOURS:
                cause = f"{len(neighbours)} roads meet at {name}; the limit is {codes.MAX_NEIGHBOURS}"
                raise BoardError("roads", cause)

    def _check_routes(self) -> None:
        """Refuse a board with too many routes.

        The engine lists every route, so a dense tangle of roads would stall it.
        """
        squares = self.squares
        neighbours = [square.neighbours for square in squares]
        # Count the routes as one step followed by a route from there, less those that step straight back.
        shorter, routes = [1] * len(squares), list(map(len, neighbours))
        for steps in range(2, codes.MAX_STEPS + 1):
            longer = [
                sum(map(routes.__getitem__, beyond)) - (len(beyond) - (steps > 2)) * back
                for beyond, back in zip(neighbours, shorter, strict=True)
            ]
            shorter, routes = routes, longer
        if sum(routes) > codes.MAX_ROUTES:
            densest = squares[routes.index(max(routes))].name
            count = f"there are {sum(routes):,} routes of {codes.MAX_STEPS} steps, the most from {densest}"
            raise BoardError("roads", f"{count}; the limit is {codes.MAX_ROUTES:,}")
