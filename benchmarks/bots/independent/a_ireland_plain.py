"""Moves to the square that leaves the shortest tour, enters at the better port, and blocks at random."""

from dicecourt import Bot


class IrelandPlain(Bot):
    games = ("ireland",)

    def choose(self, view):
        if view.decision == "enter":
            a, b = view.ports
            return min(view.legal, key=lambda x: view.tour(x.square, view.hand, b if x.square == a else a).steps)
        if view.decision in ("move", "forward"):
            here = view.tokens[view.seat]

            def steps_left(action):
                square = action.square if action.verb == "move" else here
                return view.tour(square, [town for town in view.hand if town != square]).steps

            return min((a for a in view.legal if a.verb != "clear"), key=steps_left)
        if "pass" in view.legal:
            return "pass"
        return self.rng.choice(view.legal)
