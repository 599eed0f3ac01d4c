from dicecourt import Bot


class Reader(Bot):
    def choose(self, view):
        self.seen = view.decision, view.dice, view.tokens
        return self.rng.choice(view.legal)
