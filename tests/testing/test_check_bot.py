from pathlib import Path

import pytest
from helpers import cli, write_bot

import dicecourt
from dicecourt import Bot
from dicecourt.testing import check_bot

QUICK = {"games": 2, "players": 2, "max_turns": 10, "seed": 1}


class Nth(Bot):
    answer = None

    def __init__(self, n=0):
        self.n = n

    def choose(self, view):
        return self.answer or view.legal[self.n]


@pytest.mark.slow_after_first
@pytest.mark.filterwarnings("ignore:./greedy plays as")
@pytest.mark.parametrize("bot", [Nth, (Nth, {"n": 1}), "mine.py", Path("mine.py"), Path("greedy"), "greedy"])
def test_a_sound_bot_passes_in_every_form(bot):
    write_bot("mine.py")
    write_bot("greedy/bot.py")
    assert check_bot("ireland", bot, **QUICK).games == 2


@pytest.mark.slow
def test_the_failure_is_the_commands_report():
    write_bot("mine.py", "return 'pass'")
    with pytest.raises(AssertionError) as failure:
        check_bot("switchboard", "mine.py", **QUICK)
    flags = "--games", 2, "--players", 2, "--max-turns", 10, "--seed", 1
    printed = cli("test-bot", "switchboard", "mine.py", *flags, status=1).stdout

    def without_measures(report):
        return [line.split() for line in report.splitlines() if not line.startswith(("slowest", "memory", "  dice"))]

    assert without_measures(str(failure.value)) == without_measures(printed)


def test_a_class_is_checked_just_as_its_test_has_set_it_up(monkeypatch):
    class Local(Nth):
        pass

    monkeypatch.setattr(Nth, "answer", "nonsense")
    with pytest.raises(AssertionError, match=r"(?s)Local is NOT fit.*illegal answers +FAILED.*nonsense"):
        check_bot("ireland", Local, **QUICK)


@pytest.mark.slow
def test_a_class_that_remembers_earlier_games_is_not_fit():
    seen = []

    class Forgetful(Bot):
        def choose(self, view):
            seen.append(1)
            return view.legal[len(seen) % len(view.legal)]

    with pytest.raises(AssertionError, match=r"same seed, same play +FAILED"):
        check_bot("switchboard", Forgetful, **QUICK | {"games": 3})


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="did you mean move_time"):
        check_bot("ireland", Nth, movetime=1)


def test_a_result_is_true_only_if_it_passed():
    assert dicecourt.compare_bots("ireland", "greedy", "random", seed=1, jobs=1)
    assert not dicecourt.compare_bots("ireland", "random", "greedy", seed=1, jobs=1, html="failed.html")
    assert "The gate failed" in Path("failed.html").read_text()
    assert not dicecourt.compare_bots("ireland", "greedy", "random", seed=1, jobs=1, max_games=2)  # undecided
    results = dicecourt.run_tournament("ireland", ["greedy", "random"], games=4, seed=1, jobs=1, log="log.txt")
    assert dicecourt.check_transcripts("log.txt")
    assert dicecourt.verify_log("log.txt", results)
    Path("log.txt").write_text(Path("log.txt").read_text().replace(" roll ", " roll 9", 1))
    assert not dicecourt.check_transcripts("log.txt")
    assert not dicecourt.verify_log("log.txt", results)


def test_load_bot_takes_a_class_and_a_playout_takes_its_policy_by_position():
    state = dicecourt.load_game("ireland").start(["ann", "bob"], 1)
    assert dicecourt.load_bot(Nth, "ireland").choose(state.view()) == state.legal[0]
    assert dicecourt.load_bot((Nth, {"n": 1}), "ireland").choose(state.view()) == state.legal[1]
    assert dicecourt.load_bot(Nth, "ireland", n=2).choose(state.view()) == state.legal[2]
    assert state.clone().playout(None, "greedy") == state.clone().playout(policy="greedy")
    with pytest.raises(dicecourt.DicecourtError, match="it plays switchboard, not ireland"):
        dicecourt.load_bot(type("Other", (Nth,), {"games": ("switchboard",)}), "ireland")
