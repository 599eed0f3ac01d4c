"""A bot of the kind that a student hands in: it heads for its nearest town in Ireland."""

from dicecourt import Bot


class Student(Bot):
    games = ("ireland",)

    def choose(self, view):
        goals = view.hand or [view.exits[view.seat]]
        if moves := [action for action in view.legal if action.verb == "move"]:
            return min(moves, key=lambda move: min(view.distance(move.square, goal) for goal in goals))
        return self.rng.choice(view.legal)
