"""Tests `compare --max-slowdown 25`: it must pass an unchanged bot 20 times, and catch one that does twice the work."""

import sys
import tempfile
from pathlib import Path

import dicecourt

BOT = """from dicecourt import Bot
class Busy(Bot):
    def choose(self, view):
        sum(range({work}))
        return self.rng.choice(view.legal)
"""


def passes(work, runs, folder):
    Path(folder, "new.py").write_text(BOT.format(work=work))
    Path(folder, "old.py").write_text(BOT.format(work=3000))
    gate = {"elo0": -200, "elo1": 0, "max_slowdown": 25, "folder": folder, "jobs": 1}
    found = [dicecourt.compare_bots("ireland", "a=new.py", "b=old.py", seed=seed, **gate) for seed in range(runs)]
    print(f"work {work}: the slowdowns were {[round(each.slowdown, 1) for each in found]}%")
    return [each.fast_enough for each in found]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        unchanged, doubled = passes(3000, 20, folder), passes(6000, 5, folder)
    sys.exit(unchanged != [True] * 20 or doubled != [False] * 5)
