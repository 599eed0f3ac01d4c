"""Moves to the square with the shortest tour left, and places blocks at random."""

from dicecourt import Bot


class IrelandPlain(Bot):
    games = ("ireland",)

    def choose(self, view):
        if view.decision == "enter":
            first, second = view.ports
            return min(
                view.legal, key=lambda a: view.tour(a.square, view.hand, second if a.square == first else first).steps
            )
        if view.decision in ("move", "forward"):
            here = view.tokens[view.seat]
            options = [a for a in view.legal if a.verb != "clear"]
            return min(options, key=lambda a: self.steps_left(view, a.square or here))
        if view.decision in ("lift", "clear"):
            return "pass"
        return self.rng.choice(view.legal)

    def steps_left(self, view, square):
        towns = [town for town in view.hand if town != square]
        return view.tour(square, towns).steps
