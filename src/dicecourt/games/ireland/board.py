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
from dicecourt.games.ireland.cards import EFFECTS, Plan, plan_of
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import counted, fold, is_name, listing, quoted, suggestion

Coordinate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]
COLOURS = {"Y": codes.YELLOW, "R": codes.RED, "B": codes.BLUE}
COLOUR_NAMES = ("town", "yellow", "red", "blue")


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
    """A file gives `does`, or an `effect` with its `steps` or `town`. The board fills in the other, if there is one."""

    id: str
    effect: str = ""  # a key of EFFECTS
    count: Annotated[int, msgspec.Meta(ge=0, le=codes.MAX_CARDS)] = 1
    steps: Annotated[int, msgspec.Meta(ge=1, le=codes.MAX_STEPS)] | None = None
    town: str | None = None
    text: Annotated[str, msgspec.Meta(max_length=500)] = ""  # what is printed on it
    does: tuple[str, ...] | None = None

    @property
    def words(self) -> str:
        """Its id and what it says, on one line."""
        usual = ", ".join(self.does or ["nothing happens"])
        if self.effect:
            usual = EFFECTS[self.effect].words.format(squares=counted(self.steps or 0, "square"), town=self.town)
        return f"{self.id}: {' '.join(self.text.split()) or usual}"

    def steps_of_effect(self) -> tuple[str, ...]:
        return tuple(text.format(steps=self.steps, town=self.town) for text in EFFECTS[self.effect].does)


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
        self._read_cards()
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

    @cached_property
    def plans(self) -> list[Plan]:
        """What each kind of Chance card does."""
        towns = {text: square for _, text, square in self.spellings() if square < len(self.towns)}
        ids = [town.id for town in self.towns]
        plans = []
        for index, card in enumerate(self.chance):
            try:
                plans.append(plan_of(card.steps_of_effect() if card.does is None else card.does, towns, ids))
            except DicecourtError as error:
                raise BoardError(f"chance[{index}].does", str(error)) from None
        return plans

    def has_step(self, *verbs: int) -> bool:
        """Say whether any Chance card has a step with one of these verbs."""
        return any(step.verb in verbs for plan in self.plans for step in plan.steps)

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

    def _read_cards(self) -> None:
        ids = set()
        for index, card in enumerate(self.chance):
            if not is_name(card.id) or card.id.endswith(".") or fold(card.id) in ids:
                raise BoardError(f"chance[{index}].id", f"{quoted(card.id)} is repeated, or is not one word")
            ids.add(fold(card.id))
            self._check_effect(card, f"chance[{index}]")
        chance = tuple(map(self._filled_in, self.chance, self.plans))
        for index, (card, filled) in enumerate(zip(self.chance, chance, strict=True)):
            if card.effect and (card.effect, card.steps, card.town) != (filled.effect, filled.steps, filled.town):
                raise BoardError(f"chance[{index}].does", "give does or effect, not both")
        msgspec.structs.force_setattr(self, "chance", chance)

    def _check_effect(self, card: Card, key: str) -> None:
        if not card.effect and card.does is None:
            raise BoardError(key, 'say what the card does, as in does = ["miss me 2"]')
        if card.effect and card.effect not in EFFECTS:
            cure = "for anything else, list its steps under does"
            raise BoardError(f"{key}.effect", f"an effect is {listing(EFFECTS)}, not {quoted(card.effect)}; {cure}")
        for field, value in ("steps", card.steps), ("town", card.town):
            effects = [name for name, effect in EFFECTS.items() if f"{{{field}}}" in effect.does[0]]
            if (value is not None) != (card.effect in effects):
                has = "a town" if field == "town" else field
                raise BoardError(f"{key}.{field}", f"a {listing(effects)} card, and no other, has {has}")
        towns = [town.id for town in self.towns]
        if card.town is not None and card.town not in towns:
            raise BoardError(f"{key}.town", f"there is no town {quoted(card.town)}{suggestion(card.town, towns)}")

    def _filled_in(self, card: Card, plan: Plan) -> Card:
        """Return the card with its clean steps, and with the effect that is a name for them, if any is."""
        number = plan.steps[-1].argument if plan.steps else 0
        town = self.towns[number].id if 0 <= number < len(self.towns) else None
        for name, effect in EFFECTS.items():
            keys = {"steps": number, "town": town}
            keys = {key: value if f"{{{key}}}" in effect.does[0] else None for key, value in keys.items()}
            named = msgspec.structs.replace(card, effect=name, does=plan.does, **keys)
            if named.steps_of_effect() == plan.does:
                return named
        return msgspec.structs.replace(card, effect="", steps=None, town=None, does=plan.does)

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
