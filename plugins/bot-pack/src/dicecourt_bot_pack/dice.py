from dicecourt import Action, Bot, View


class Dice(Bot):
    """Chooses at random, in any game."""

    def choose(self, view: View) -> Action:
        return self.rng.choice(view.legal)
