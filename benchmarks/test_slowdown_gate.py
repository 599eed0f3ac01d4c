"""The slowdown gate is steady on an unchanged bot, and catches one that does twice the work."""

import pytest

import dicecourt

BOT = """from dicecourt import Bot
class Busy(Bot):
    def choose(self, view):
        sum(range({work}))
        return self.rng.choice(view.legal)
"""


@pytest.mark.parametrize(("work", "runs", "fast_enough"), [(3000, 20, True), (6000, 5, False)])
def test_the_gate(tmp_path, work, runs, fast_enough):
    (tmp_path / "new.py").write_text(BOT.format(work=work))
    (tmp_path / "old.py").write_text(BOT.format(work=3000))
    gate = {"elo0": -200, "elo1": 0, "max_slowdown": 25, "folder": tmp_path, "jobs": 1}
    found = [dicecourt.compare_bots("ireland", "a=new.py", "b=old.py", seed=seed, **gate) for seed in range(runs)]
    print("slowdowns:", [round(each.slowdown, 1) for each in found])
    assert [each.fast_enough for each in found] == [fast_enough] * runs
