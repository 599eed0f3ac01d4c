import pytest

import dicecourt
from dicecourt.reports.pages.standings import rating_lines


def test_a_new_anchor_is_no_change_of_rating():
    for anchor in ("random", "greedy"):
        dicecourt.run_league("switchboard", ["greedy", "random"], out="l", rounds=3, seed=1, jobs=1, anchor=anchor)
    for line in rating_lines(dicecourt.league_history("l")):
        assert line.ratings[0] == pytest.approx(line.ratings[1])
        assert len(line.ratings) == 2
