from dicecourt import Bot, IrelandView
from dicecourt.games.ireland.game import Greedy as IrelandGreedy
from dicecourt.games.switchboard.bots import Greedy as SwitchboardGreedy


class Sloppy(Bot):
    """`greedy`, but for one decision in ten: a bot and a small change to it, as `compare` usually sees."""

    greedy = None

    def choose(self, view):
        self.greedy = self.greedy or (IrelandGreedy() if isinstance(view, IrelandView) else SwitchboardGreedy())
        return self.rng.choice(view.legal) if self.rng.random() < 0.1 else self.greedy.choose(view)
