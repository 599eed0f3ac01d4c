import shlex
from pathlib import Path

import pytest
from helpers import cli, cli_json, need, row_of, write_bot


@pytest.mark.parametrize(
    ("game", "sizes"), [("switchboard", [2, 3, 4]), pytest.param("ireland", [2, 3, 4, 5, 6], marks=pytest.mark.slow)]
)
def test_a_new_bot_is_fit_at_once(game, sizes):
    cli("new-bot", "my 1st.py")
    found = cli_json("test-bot", game, "my 1st.py", "--games", 2, "--seed", 1)
    assert (found["fit"], found["table_sizes"], found["games"]) == (True, sizes, 2 * len(sizes))
    assert found["slowest_move"] > 0
    assert 5 < found["memory"] < 200


@pytest.mark.parametrize("game", ["switchboard", "ireland"])
def test_a_new_bot_clearly_beats_random(game):
    cli("new-bot", "mine.py")
    assert row_of(cli_json("run", game, "mine.py", "random", "--games", 40, "--seed", 1), "mine")["score_low"] > 0.7


def test_new_bot_never_replaces_a_file():
    Path("mine.py").write_text("precious")
    assert "exists" in cli("new-bot", "mine.py", status=2).stderr
    assert Path("mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("choose", "check"),
    [
        pytest.param("assert len(view.players) < 4\nreturn view.legal[0]", "crashes", marks=pytest.mark.slow),
        ("return 'pass'", "illegal answers"),
        pytest.param(
            "time.sleep(9 * (len(view.players) == 2))\nreturn view.legal[0]", "timeouts", marks=pytest.mark.slow
        ),
        pytest.param("import random\nreturn random.choice(view.legal)", "same seed, same play", marks=pytest.mark.slow),
        ("seen.append(1)\nreturn view.legal[len(seen) % len(view.legal)]", "same seed, same play"),
    ],
)
def test_an_unfit_bot_gets_the_command_that_shows_it(choose, check):
    write_bot("mine.py", choose, top="seen = []")
    table = [] if check == "crashes" else ["--players", 2]  # that bot crashes only at the largest table
    limits = "--games", 3, "--max-turns", 20, "--move-time", 1, "--seed", 1
    found = cli_json("test-bot", "switchboard", "mine.py", *table, *limits, status=1)
    (failed,) = [finding for finding in found["findings"] if not finding["passed"]]
    assert failed["check"] == check
    assert row_of(cli_json(*shlex.split(failed["command"])[1:]), "mine")["forfeits"] == found["repeatable"]


@pytest.mark.slow
def test_a_field_gives_each_warning_once_and_few_prints_and_ends_with_its_table():
    need("bwrap")
    write_bot("loud.py", "print('thinking')\nreturn view.legal[0]")
    write_bot("wrong.py", "return 'nonsense'")
    flags = "--games", 1, "--max-turns", 20, "--seed", 1, "--sandbox"
    done = cli("test-bot", "switchboard", "loud.py", "wrong.py", *flags, status=1, env={})
    assert done.stderr.count("could guess a seed") == 1
    assert done.stderr.count("[loud.py] thinking") == 5
    assert "loud.py printed more" in done.stderr
    assert done.stdout.index("nonsense") < done.stdout.index("plays like")


def test_a_fit_bot_is_started_twice_and_no_copy_sees_the_same_dice_twice():
    ending = """
    def on_game_end(self, view, scores):
        rolls = [event for event in view.events if "mine roll" in event][:6]
        print(re.sub("[^0-9]", "", str(rolls)), file=open(f"{os.getpid()}.seen", "a"), flush=True)
    """
    write_bot("mine.py", top="import re", members=ending)
    assert cli_json("test-bot", "switchboard", "mine.py", "--games", 4, "--max-turns", 60, "--seed", 1)["fit"]
    copies = [path.read_text().split() for path in Path().glob("*.seen")]
    assert [len(set(games)) for games in copies] == [12, 12]


def test_a_bot_need_not_cope_with_two_sizes_of_table_in_one_process():
    write_bot("mine.py", "sizes.add(len(view.players))\nassert len(sizes) == 1\nreturn view.legal[0]", "sizes = set()")
    found = cli_json("test-bot", "switchboard", "mine.py", "--games", 1, "--max-turns", 20, "--seed", 1)
    assert (found["fit"], found["games"]) == (True, 3)
