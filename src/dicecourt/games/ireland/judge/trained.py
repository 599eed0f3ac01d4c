"""The judge with the weights that `scripts/train_ireland_judge.py` writes."""

import json
from pathlib import Path

from dicecourt.games.ireland.judge.race import RaceJudge
from dicecourt.games.ireland.rules.atlas import Atlas

WEIGHTS = Path(__file__).with_name("weights.json")


def new_judge(atlas: Atlas) -> RaceJudge:
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return RaceJudge(atlas, stored["version"], stored["weights"])
