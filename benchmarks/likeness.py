"""How well `test-bot` tells copies from bots that were written independently, for docs/reference/gates.md.

The bots in bots/independent were written by three language models that saw the manual and not each other's work.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from commands import BOTS, GAMES

from dicecourt.tournament import likeness
from dicecourt.tournament.listener import WarningListener
from dicecourt.tournament.settings import TEST_BOT, Settings
from dicecourt.tournament.test_bot import examine_all

WRAPPER = """import dicecourt
class Wrapper(dicecourt.Bot):
    def __init__(self): self.inner = dicecourt.load_bot({!r}, {!r})
    def choose(self, view): return self.inner.choose(view)
"""


def measure(game, seed):
    honest = [shutil.copy(path, path.name) for path in sorted((BOTS / "independent").glob(f"*_{game}_*.py"))]
    copied = {shutil.copy(name, f"copy_{name}"): name for name in honest if "keen" in name}
    for bot in ("greedy", "expert"):
        Path(f"{bot}_wrapper.py").write_text(WRAPPER.format(bot, game))
        copied[f"{bot}_wrapper.py"] = bot
    settings = Settings(game, [*honest, *copied], TEST_BOT, players=2, games=1, seed=seed)
    found = {
        each.bot: {x.name: x.agreement for x in each.plays_like} for each in examine_all(settings, WarningListener())
    }
    innocent = [share for name in honest for other, share in found[name].items() if copied.get(other) != name]
    guilty = [found[name].get(original, 0) for name, original in copied.items()]
    print(f"{game}, seed {seed}: independent bots agree at most {max(innocent):.2f}; copies and wrappers {guilty}")


if __name__ == "__main__":
    likeness.MIN_AGREEMENT = likeness._WORTH_A_CLOSER_LOOK = 0.001  # so that every agreement is reported
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for game in sys.argv[1:] or GAMES:
            for seed in (1, 2, 3):
                measure(game, seed)
