from dicecourt import Bot


class PythonRandom(Bot):
    def choose(self, view):
        return self.rng.choice(view.legal)
