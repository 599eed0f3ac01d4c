"""Shortens its tour, counting each town as a part-wasted throw, and moves blocks off its route and towards rivals."""

from dicecourt import Bot


class IrelandKeen(Bot):
    name = "c_ireland_keen"
    games = ("ireland",)

    def choose(self, view):
        here, goal = view.tokens[view.seat], view.exits[view.seat]
        if view.decision == "enter":
            first, second = view.ports
            return min(view.legal, key=lambda a: self.cost(view, a.square, second if a.square == first else first))
        if view.decision in ("move", "forward"):
            options = [a for a in view.legal if a.verb != "clear"]
            return min(options, key=lambda a: self.cost(view, a.square or here, goal))
        if view.decision == "send":
            return min(view.legal, key=lambda a: view.hand_sizes[a.seat])
        start, goal = (here, goal) if here else view.ports
        stops = [start, *view.tour(start, view.hand, goal).stops, goal]
        maps = [view.distances(stop) for stop in stops]

        def detour(square):  # 0 on my route
            return min(a[square] + b[square] - a[end] for a, b, end in zip(maps, maps[1:], stops[1:]))

        if view.decision == "block":
            targets = [
                view.exits[seat] or token for seat, token in enumerate(view.tokens) if seat != view.seat and token
            ]
            rivals = [view.distances(target) for target in targets]
            return max(
                view.legal,
                key=lambda a: (
                    min(detour(a.square), 4),
                    -min((d[a.square] or 9 for d in rivals), default=0),
                    self.rng.random(),
                ),
            )
        for action in view.legal:
            if action.square and (view.decision == "lift" or detour(action.square) == 0):
                return action
        return "pass"

    def cost(self, view, square, goal):
        towns = [town for town in view.hand if town != square]
        if not towns and square == goal:
            return -1
        steps = view.tour(square, towns, goal).steps
        around = view.tour(square, towns, goal, blocks=True)
        delay = min(around.steps - steps, 10) if around else 10
        return steps + 3 * len(towns) + delay / 2
