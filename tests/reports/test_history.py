from pathlib import Path

import pytest
from helpers import write_bot

import dicecourt
from dicecourt.reports.pages.history import rating_lines


def test_a_new_anchor_is_no_change_of_rating():
    for anchor in ("random", "greedy"):
        dicecourt.run_league("switchboard", ["greedy", "random"], out="l", rounds=3, seed=1, jobs=1, anchor=anchor)
    for line in rating_lines(dicecourt.league_history("l")):
        assert line.ratings[0] == pytest.approx(line.ratings[1])
        assert len(line.ratings) == 2


def league(*bots, **more):
    return dicecourt.run_league("ireland", bots, out="l", rounds=2, seed=1, jobs=1, max_turns=60, **more)


@pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
def test_the_anchor_is_0_in_every_call_that_it_played():
    league("ann=greedy", "bob=random", "cat=expert", anchor="ann")
    league("bob=random", "cat=expert")
    league("ann=greedy", "bob=random", "cat=expert", "dan=random", anchor="ann")
    (ann,) = [line for line in rating_lines(dicecourt.league_history("l"), "ann") if line.name == "ann"]
    assert ann.ratings == [0, None, 0]


@pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
def test_an_absent_entrant_keeps_its_page_but_an_old_label_does_not():
    write_bot("a.py"), write_bot("b.py", "return view.legal[0]")
    league("greedy", "ann-smith=a.py", "bob=b.py")
    Path("b.py").write_text("broken(")
    league("greedy", "otter=a.py", "bob=b.py", skip_broken=True)
    dicecourt.write_site("l", "site")
    assert 'href="entrant-bob.html"' in Path("site/index.html").read_text()
    page = Path("site/entrant-bob.html").read_text()
    assert "its entry could not be loaded" in page
    assert 'class="chart"' in page
    assert not [path for path in Path("site").glob("*.html") if "ann-smith" in path.read_text()]
