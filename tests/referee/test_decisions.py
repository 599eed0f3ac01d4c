import re
from pathlib import Path

from helpers import PIG

import dicecourt


def test_a_keyword_of_positions_leaves_the_others_as_they_were_read():
    options = {"moved-blocks": "anywhere"}
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, seed=1, jobs=1, log="log", options=options)
    Path("log").write_text(re.sub("options: .*\n", "", Path("log").read_text()))
    game = next(dicecourt.read_transcripts("log", options=options))
    assert {state.game.options["moved-blocks"] for state, _ in game.positions(plugins=PIG)} == {"anywhere"}
