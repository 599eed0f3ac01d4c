"""Plain information-set Monte Carlo tree search, to measure `search` against."""

import math
from collections import defaultdict

from dicecourt import Bot


class Node:
    def __init__(self):
        self.children = defaultdict(Node)
        self.visits = self.points = self.offers = 0

    def bound(self):
        return self.points / self.visits + 0.3 * math.sqrt(math.log(self.offers) / self.visits)


class TreeSearch(Bot):
    def __init__(self, playouts=300):
        self.playouts = playouts

    def choose(self, view):
        root = Node()
        for _ in range(self.playouts):
            state, node, path = view.sample(self.rng), root, []
            while not state.over and (node is root or node.visits):
                options = [(action, node.children[state.seat, action]) for action in state.legal]
                for _, child in options:
                    child.offers += 1
                untried = [option for option in options if not option[1].visits]
                action, node = self.rng.choice(untried) if untried else max(options, key=lambda o: o[1].bound())
                path.append((node, state.seat))
                state.apply(action)
            scores = state.estimate() or state.playout()
            for node, seat in path:
                node.visits += 1
                node.points += scores[seat]
        children = {action: root.children[view.seat, action] for action in view.legal}
        return max(children, key=lambda action: (children[action].visits, children[action].points))
