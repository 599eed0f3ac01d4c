from dicecourt import Bot, IrelandAction, IrelandView
from dicecourt_bot_pack.routes import steps_left


class Tourist(Bot):
    """Makes the move that leaves the shortest tour, and leaves its other choices to chance."""

    games = ("ireland",)

    def choose(self, view: IrelandView) -> IrelandAction:
        if view.decision != "move":
            return self.rng.choice(view.legal)
        return min(view.legal, key=lambda action: steps_left(view, action.square))
