"""Every reading of a record with gaps, as a graph: positions, and the ways in which each event leads between them.

Ways that reach the same position join again, so the graph stays narrow. What they need of the hidden cards and pieces
goes to the SAT solver, which then finds a path whose needs agree, or proves that there is none.
"""

import itertools
import random
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from dicecourt.core.engine.facts import FALSE, TRUE, Branch, Facts, Need
from dicecourt.core.engine.unseen import Way


class Node:
    """A position, with the edges that lead to it."""

    __slots__ = "edges", "literal"

    def __init__(self) -> None:
        self.edges: list[Edge] = []
        self.literal = TRUE


class Edge(Struct, gc=False):
    source: Node
    literal: int
    played: tuple[int, ...]
    flips: Sequence[dict[int, int]]  # the events that the solver may add to those, as `Facts.advance` gives them
    layer: int


Frontier = list[tuple[Node, Way]]  # positions, each with a way that starts or ends there


class Layer(NamedTuple):
    """The ways of one event."""

    edges: list[Edge]
    nodes: list[Node]
    needs: set[Need]


class Readings:
    def __init__(self, facts: Facts, opening: Way) -> None:
        self.facts = facts
        self.frontier: Frontier = [(Node(), opening)]
        self.layers = [Layer([], [self.frontier[0][0]], set())]

    def literals(self, way: Way) -> list[int]:
        return [self.facts.literal(*need) for need in way.needs]

    def extend(self, ways: Iterable[tuple[Node, Way]]) -> bool:
        """Add a layer with those of these ways that are not plainly impossible. Say whether there are any."""
        facts = self.facts
        kept = [(source, way, literals) for source, way in ways if FALSE not in (literals := self.literals(way))]
        if not kept:
            return False
        branches = []
        for source, way, literals in kept:
            branches.append(Branch(facts.new(), way.needs, way.sets, way.flips))
            for literal in {source.literal, *literals} - {TRUE}:
                facts.require(-branches[-1].literal, literal)
        flips = facts.advance(branches)

        reached: dict[Hashable, tuple[Node, Way]] = {}
        edges = []
        for (source, way, _), branch in zip(kept, branches, strict=True):
            edges.append(
                Edge(source, branch.literal, way.played, flips[way.flips] if way.flips else (), len(self.layers))
            )
            position = way.state.dump(), way.memory
            if position not in reached:
                way.state.holds_turn = False
                reached[position] = Node(), Way(way.state, way.memory)
            reached[position][0].edges.append(edges[-1])
        self.frontier = list(reached.values())
        for node, _ in self.frontier:
            node.literal = self._one_of([edge.literal for edge in node.edges])
        needs = {need for branch in branches for need in branch.needs}
        self.layers.append(Layer(edges, [node for node, _ in self.frontier], needs))
        return True

    def _one_of(self, literals: Sequence[int]) -> int:
        """Return a literal that can be true only if one of these is."""
        if len(literals) == 1:
            return literals[0]
        literal = self.facts.new()
        self.facts.require(-literal, *literals)
        return literal

    def reaching(self, layer: int) -> int:
        """Return a literal which, if true, means that some path leads as far as this layer."""
        return self._one_of([node.literal for node in self.layers[layer].nodes])

    def shuffle(self, last: int, odds: dict[int, int], rng: random.Random) -> None:
        """Assume a random edge wherever they fill a gap differently. A roll comes in proportion to its `odds`."""
        open_layers = [layer for layer in self.layers[1 : last + 1] if self._fills_in(layer) > 1]
        rng.shuffle(open_layers)
        for layer in open_layers:
            ranks = {edge.played: rng.expovariate(odds.get((*edge.played, 0)[0], 1)) for edge in layer.edges}
            self.facts.prefer(edge.literal for edge in sorted(layer.edges, key=lambda edge: ranks[edge.played]))
            flips = sorted({each for edge in layer.edges if not edge.played for each in _choices_of(edge).values()})
            self.facts.prefer(rng.sample(flips, len(flips)))

    def _fills_in(self, layer: Layer) -> int:
        return len({fill for edge in layer.edges for fill in ([edge.played] if edge.played else _choices_of(edge))})

    def path(self, last: int) -> dict[int, tuple[int, ...]]:
        """Return the codes that the solution plays in each layer up to this one."""
        holds = self.facts.holds
        node = next(node for node in self.layers[last].nodes if holds(node.literal))
        fills = {}
        while node.edges:
            edge = next(edge for edge in node.edges if holds(edge.literal))
            flipped = [[code for code, literal in each.items() if holds(literal)] for each in edge.flips]
            fills[edge.layer] = (*edge.played, *itertools.chain(*zip(*flipped, strict=True)))
            node = edge.source
        return fills

    def is_certain(self, layer: int, fill: tuple[int, ...]) -> bool:
        """Say whether every path that fits plays these codes in this layer."""
        edges = self.layers[layer].edges
        if self._fills_in(self.layers[layer]) == 1:
            return True
        alike = [edge.literal for edge in edges if edge.played == fill]
        alike += [_choices_of(edge).get(fill[0], FALSE) for edge in edges]
        return not self.facts.allow(*{-literal for literal in alike})


def _choices_of(edge: Edge) -> dict[int, int]:
    return edge.flips[0] if edge.flips else {}
