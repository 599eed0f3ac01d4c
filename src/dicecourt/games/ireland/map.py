"""Where a board of Discovering Ireland lies on a page: its squares, its roads and its names."""

import html
import itertools
import math
from functools import cached_property

from dicecourt.games.ireland import codes
from dicecourt.games.ireland.board import COLOUR_NAMES, Board, Point

_SIZE = 700  # the longer side of a map, whatever units its file uses
_MAX_STEP = 20  # from square to square, so that a small board makes a small map
_RING = 10.5  # how far a token, or the ring on a town to be visited, reaches
MARGIN = 30  # beside the map, where names may lie too
_HALF_LINE = 4.5  # half the height of a name


class Map:
    """Where each square is drawn."""

    def __init__(self, board: Board) -> None:
        self.board = board
        junctions = _junction_places(board)
        ends = [(junctions[chain[0]], junctions[chain[-1]]) for chain in board.road_squares]
        roads = [[start, *road.via, end] for road, (start, end) in zip(board.roads, ends, strict=True)]
        xs, ys = zip(*itertools.chain(*roads, board.coast), strict=True)
        left, top = min(xs), min(ys)
        steps = sum(len(road.squares) + 1 for road in board.roads)
        step = sum(map(_length, roads)) / steps
        scale = 1 / max((max(xs) - left) / _SIZE, (max(ys) - top) / _SIZE, step / _MAX_STEP, 1e-9)

        def fitted(points: list[Point]) -> list[Point]:
            return [(round((x - left) * scale, 1), round((y - top) * scale, 1)) for x, y in points]

        self.width, self.height = (max(xs) - left) * scale, (max(ys) - top) * scale
        self.roads = list(map(fitted, roads))
        self.coast = fitted(list(board.coast))
        self.at = fitted(junctions)
        for road, line in zip(board.roads, self.roads, strict=True):
            self.at += [_along(line, k / (len(road.squares) + 1)) for k in range(1, len(road.squares) + 1)]
        if not all(_given_places(board)):
            self.at = _kept_apart(self.at, len(junctions))
            self.roads = [[self.at[square] for square in chain] for chain in board.road_squares]

    @cached_property
    def svg(self) -> str:
        right, bottom = round(self.width) + MARGIN, round(self.height) + MARGIN
        land = self.coast or [(-MARGIN, -MARGIN), (right, -MARGIN), (right, bottom), (-MARGIN, bottom)]
        parts = [f'<polygon class="{look}" points="{as_points(land)}"/>' for look in ("shore", "land")]
        parts += [f'<polyline class="road" points="{as_points(line)}"/>' for line in self.roads]
        for square, ((x, y), (name, colour, _)) in enumerate(zip(self.at, self.board.squares, strict=True)):
            is_port = colour == codes.TOWN and self.board.towns[square].port
            look = "port" if is_port else COLOUR_NAMES[colour]
            radius = 5.5 if colour == codes.TOWN else 3.6
            title = f"<title>{html.escape(name)}</title>"
            parts.append(f'<circle class="square {look}" cx="{x}" cy="{y}" r="{radius}">{title}</circle>')
        names = Labeller(self, _RING)
        for square, town in enumerate(self.board.towns):
            x, y = names.place(square, len(town.id) * 2.9)
            parts.append(f'<text class="town-name" x="{x:.1f}" y="{y:.1f}">{html.escape(town.id)}</text>')
        return "".join(parts)


def as_points(line: list[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in line)


def _length(line: list[Point]) -> float:
    return sum(itertools.starmap(math.dist, itertools.pairwise(line)))


def _along(line: list[Point], share: float) -> Point:
    left = share * _length(line)
    for start, end in itertools.pairwise(line):
        length = math.dist(start, end)
        if 0 < left <= length:
            x, y = (first + (last - first) * left / length for first, last in zip(start, end, strict=True))
            return round(x, 1), round(y, 1)
        left -= length
    return line[-1]


def _given_places(board: Board) -> list[Point | None]:
    return [town.at for town in board.towns] + [fork.at for fork in board.forks]


def _junction_places(board: Board) -> list[Point]:
    """Return those that the file gives. The rest go where distances on the page best match distances by road."""
    given = _given_places(board)
    if all(given):
        return [at for at in given if at]
    import numpy as np

    steps = np.full((len(given), len(given)), np.inf)
    np.fill_diagonal(steps, 0)
    for first, *between, last in board.road_squares:
        steps[first, last] = steps[last, first] = min(steps[first, last], len(between) + 2)
    for via in range(len(given)):
        steps = np.minimum(steps, steps[:, [via]] + steps[[via]])
    # Classical scaling gives a start with few crossings, and stress majorisation then evens out the roads.
    centring = np.eye(len(given)) - 1 / len(given)
    sizes, directions = np.linalg.eigh(centring @ steps**2 @ centring / -2)
    places = directions[:, -2:] * np.sqrt(np.abs(sizes[-2:])) + np.random.default_rng(0).normal(0, 0.1, (len(given), 2))
    known = [number for number, at in enumerate(given) if at]
    fixed = np.array([at for at in given if at]).reshape(-1, 2)
    if known:  # turn, scale and move the start to lie over the places that are given
        ours, theirs = places[known] - places[known].mean(0), fixed - fixed.mean(0)
        left, _, right = np.linalg.svd(ours.T @ theirs)
        scale = np.linalg.norm(theirs) / np.linalg.norm(ours) if theirs.any() else 1
        places = (places - places[known].mean(0)) @ left @ right * scale + fixed.mean(0)
        steps *= scale
    weights = 1 / np.where(steps > 0, steps, np.inf) ** 2
    for _ in range(300):
        places[known] = fixed
        apart = places[:, None] - places
        wanted = places + apart * (steps / np.maximum(np.linalg.norm(apart, axis=2), 1e-9))[..., None]
        places = (places + (weights[..., None] * wanted).sum(1) / weights.sum(1)[:, None]) / 2
    return [at or (float(x), float(y)) for at, (x, y) in zip(given, places, strict=True)]


def _kept_apart(places: list[Point], junctions: int) -> list[Point]:
    """Push apart the squares that lie on each other, as they do where roads cross or run side by side."""
    import numpy as np

    at = np.array(places) + np.random.default_rng(0).normal(0, 0.2, (len(places), 2))
    radius = np.where(np.arange(len(at)) < junctions, 7.0, 4.5)
    for _ in range(200):
        apart = at[:, None] - at
        distance = np.linalg.norm(apart, axis=2)
        np.fill_diagonal(distance, np.inf)
        overlap = np.maximum(radius[:, None] + radius - distance, 0)
        if overlap.max() < 0.5:
            break
        at += (apart * (overlap / np.maximum(distance, 1e-9))[..., None]).sum(1) / 2
    return [(round(float(x), 1), round(float(y), 1)) for x, y in at]


class Labeller:
    """Puts each name where it hides least. `clearance` is how far names must keep from the middle of any town."""

    def __init__(self, chart: Map, clearance: float) -> None:
        self._at = chart.at
        self._width = chart.width
        self._towns = chart.at[: len(chart.board.towns)]
        self._clearance = clearance
        # Points to keep clear of, each with its reach and the cost of covering it.
        self._taken = [(at, 4.0, 3.0) for at in chart.at] + [(at, clearance, 100.0) for at in self._towns]
        for road, line in zip(chart.board.roads, chart.roads, strict=True):
            cost = 0.3 if road.squares else 3.0  # only its line shows that a road with no squares is there
            count = 3 * len(road.squares) + 6
            self._taken += [(_along(line, step / count), 1.0, cost) for step in range(1, count)]

    def place(self, square: int, half_width: float) -> Point:
        """Return the middle of this square's name."""
        at = self._at[square]
        near = [each for each in self._taken if math.dist(each[0], at) < 2 * half_width + 35]
        rivals = [town for town in self._towns if town != at and math.dist(town, at) < 2 * half_width + 35]

        def beside(away: float, turn: float) -> Point:
            right, down = math.cos(turn), math.sin(turn)
            across, upright = (max(-1, min(1, 1.5 * each)) for each in (right, down))
            return at[0] + away * right + half_width * across, at[1] + away * down + _HALF_LINE * upright

        def clutter(label: Point) -> float:
            def gap(point: Point) -> float:
                across, down = abs(point[0] - label[0]) - half_width, abs(point[1] - label[1]) - _HALF_LINE
                return math.hypot(max(across, 0), max(down, 0))

            covered = sum(cost * max(0, 1 - gap(point) / reach) for point, reach, cost in near)
            if abs(label[0] - self._width / 2) + half_width > self._width / 2 + MARGIN:
                covered += 100
            # A name that stood nearer to another town would seem to belong to that one.
            return float(covered + gap(at) / 4 + sum(gap(town) < gap(at) for town in rivals))

        turns = [step * math.tau / 24 for step in range(24)]
        x, y = min([beside(self._clearance + more, turn) for more in (0.5, 2.5, 5) for turn in turns], key=clutter)
        self._taken += [((x + half_width * step / 4, y), _HALF_LINE, 10.0) for step in range(-4, 5)]
        return x, y
