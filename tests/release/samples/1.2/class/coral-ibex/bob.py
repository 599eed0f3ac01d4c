"""A bot of release 1.1 that prints, and now and then crashes."""

from dicecourt import Bot


class Fragile(Bot):
    def choose(self, view):
        if self.rng.random() < 0.02:
            print("about to crash")
            raise RuntimeError("a planned crash")
        return self.rng.choice(view.legal)
