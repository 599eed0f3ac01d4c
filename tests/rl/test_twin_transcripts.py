"""Two transcripts that differ in one player's secret give the other the same observations and masks."""

import re

import numpy as np
import pytest
from helpers import game_of

from dicecourt import read_transcripts, run_tournament


@pytest.mark.parametrize("seed", range(3))
def test_a_rivals_town_card_does_not_show(seed, tmp_path):
    log, twin = tmp_path / "log.txt", tmp_path / "twin.txt"
    run_tournament("ireland", ["greedy", "random"], games=2, seed=seed, max_turns=8, log=log)
    text = next(read_transcripts(log)).text()
    events = text.partition("\n\n")[2]
    unseen = next(town.id for town in game_of("ireland").board.towns if not town.port and town.id not in events)
    secret = next(town for town in re.search(r"random towns (.*)", events)[1].split() if events.count(town) == 1)
    twin.write_text(re.sub(r"(?m)^seed: .*\n", "", text).replace(secret, unseen))
    compared = 0
    for (one, _), (other, _) in zip(*[next(read_transcripts(path)).positions() for path in (log, twin)], strict=True):
        rival, holder = one.names.index("greedy"), one.names.index("random")
        assert np.array_equal(one.view(rival).observation(), other.view(rival).observation())
        assert np.array_equal(one.view(rival).action_mask(), other.view(rival).action_mask())
        assert not np.array_equal(one.view(holder).observation(), other.view(holder).observation())
        compared += one.view(rival).action_mask().any()
    assert compared >= 4
