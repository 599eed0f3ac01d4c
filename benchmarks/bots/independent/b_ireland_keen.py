"""Shortens its tour, counting blocks and each town stop as extra steps, and drops blocks near the leading rival."""

from dicecourt import Bot

STOP = 3  # steps of a throw that a town stop wastes, roughly
BLOCK = 6  # the most that blocks are taken to cost


class IrelandKeen(Bot):
    games = ("ireland",)

    def choose(self, view):
        here = view.tokens[view.seat]
        rivals = [s for s in range(len(view.players)) if s != view.seat]
        leader = min(rivals, key=lambda s: view.hand_sizes[s])
        if view.decision == "enter":
            first, second = view.ports
            return min(
                view.legal, key=lambda a: view.tour(a.square, view.hand, second if a.square == first else first).steps
            )
        if view.decision in ("move", "forward"):
            options = [a for a in view.legal if a.verb != "clear"]
            return min(options, key=lambda a: self.cost(view, a.square or here))
        if view.decision == "send":
            return min(view.legal, key=lambda a: view.hand_sizes[a.seat])
        if view.decision == "block":
            mine = [view.distances(place) for place in (*view.hand, *view.ports)]
            target = view.tokens[leader]
            theirs = view.distances(target) if target else {}
            return max(view.legal, key=lambda a: min(d[a.square] for d in mine) - theirs.get(a.square, 0))
        if view.decision == "lift":
            return next(a for a in view.legal if a.verb == "lift")
        near = [a for a in view.legal if a.verb == "clear" and view.distance(here, a.square) <= 4]
        return near[0] if near else "pass"

    def cost(self, view, square):
        towns = [town for town in view.hand if town != square]
        direct = view.tour(square, towns).steps
        around = view.tour(square, towns, blocks=True)
        detour = BLOCK if around is None else min(BLOCK, around.steps - direct)
        return direct + detour + STOP * len(towns)
