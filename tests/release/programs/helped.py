"""A bot of release 1.0 with a neighbour, for a stored run."""

import helped_choice

from dicecourt import Bot


class Helped(Bot):
    def __init__(self, step=1):
        self.step = step

    def choose(self, view):
        return helped_choice.pick(view, self.step)
