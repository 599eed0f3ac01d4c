"""Example bots, installed through the entry-point group `dicecourt`."""

from dicecourt import Action, Bot, IrelandView, View, hookimpl


class Dice(Bot):
    """Chooses at random, in plain Python."""

    def choose(self, view: View) -> Action:
        return self.rng.choice(view.legal)


class Tourist(Bot):
    """Stops at one of its towns when it can, and otherwise wanders."""

    games = ("ireland",)

    def choose(self, view: IrelandView) -> Action:
        wanted = {f"move {town}" for town in view.hand}
        return self.rng.choice([action for action in view.legal if str(action) in wanted] or view.legal)


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    return [Dice, Tourist]
