"""A folder entry of release 1.1, with a helper and a data file."""

from pathlib import Path

import packed_choice

from dicecourt import Bot

STEP = int(Path("step.txt").read_text())


class Packed(Bot):
    def choose(self, view):
        return packed_choice.pick(view, STEP + len(view.events))
