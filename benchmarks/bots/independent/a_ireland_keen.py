"""Minimises the tour left, charging for each stop and for detours round blocks, and keeps blocks off its own route."""

from dicecourt import Bot


class IrelandKeen(Bot):
    games = ("ireland",)

    def choose(self, view):
        here = view.tokens[view.seat]
        if view.decision == "enter":
            return min(view.legal, key=lambda a: self.cost(view, a.square, self.other_port(view, a.square)))
        if view.decision in ("move", "forward"):
            goal = view.exits[view.seat]
            moves = [a for a in view.legal if a.verb != "clear"]
            return min(moves, key=lambda a: self.cost(view, a.square or here, goal))
        if view.decision == "send":
            return min(view.legal, key=lambda a: view.hand_sizes[a.seat])
        if view.decision == "lift":
            return next(a for a in view.legal if a.verb == "lift")
        start = here or view.ports[0]
        goal = view.exits[view.seat] or view.ports[1]
        stops = [start, *view.tour(start, view.hand, goal).stops, goal]
        maps = [view.distances(stop) for stop in stops]

        def detour(square):
            return min(a[square] + b[square] - a[end] for a, b, end in zip(maps, maps[1:], stops[1:]))

        if view.decision == "clear":
            return next((a for a in view.legal if a.verb == "clear" and detour(a.square) == 0), "pass")
        rivals = [view.distances(t) for seat, t in enumerate(view.tokens) if t and seat != view.seat]
        return max(
            view.legal, key=lambda a: 3 * min(detour(a.square), 8) - min((r[a.square] for r in rivals), default=0)
        )

    def other_port(self, view, port):
        return view.ports[1] if port == view.ports[0] else view.ports[0]

    def cost(self, view, square, goal):
        towns = [town for town in view.hand if town != square]
        direct = view.tour(square, towns, goal).steps
        around = view.tour(square, towns, goal, blocks=True)
        delay = 10 if around is None else min(10, around.steps - direct)
        return direct + 0.6 * delay + 3 * len(towns)  # a stop wastes about half a throw
