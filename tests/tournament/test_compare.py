import pytest
from helpers import cli, cli_json, write_bot


def test_the_verdict_and_the_games_are_the_same_on_any_number_of_cores():
    one = cli_json("compare", "switchboard", "greedy", "random", "--seed", 1, "--jobs", 1)
    assert one["verdict"] == "stronger"
    assert one["llr"] >= 2.9444
    assert one["elo_low"] < one["elo"] < one["elo_high"]
    three = cli_json("compare", "switchboard", "greedy", "random", "--seed", 1, "--jobs", 3)
    untimed = {"new_mean_time": 0, "old_mean_time": 0}
    assert three | untimed == one | untimed


@pytest.mark.parametrize(
    ("arguments", "verdict", "status"),
    [
        ("random greedy", "not stronger", 1),
        ("greedy greedy", "not stronger", 1),
        ("random random --no-worse", "no worse", 0),
        ("random random --no-worse --players 4", "no worse", 0),
        ("random greedy --no-worse", "worse", 1),
        ("greedy random --players 3", "stronger", 0),
        ("greedy random --max-games 10", "undecided", 3),
    ],
)
def test_verdicts_and_exit_statuses(arguments, verdict, status):
    assert cli_json("compare", "ireland", *arguments.split(), "--seed", 1, status=status)["verdict"] == verdict


def test_any_forfeit_by_the_new_bot_fails_the_gate():
    write_bot("new.py", "assert view.turns < 3\nreturn view.legal[0]")
    assert (
        "worse, since it forfeited 2 games"
        in cli("compare", "ireland", "new.py", "random", "--no-worse", status=1).stdout
    )


@pytest.mark.parametrize("arguments", ["--elo0 10", "--alpha 0", "--beta nan", "--max-games 0", "--players 9"])
def test_impossible_gates_are_refused(arguments):
    assert cli("compare", "ireland", "greedy", "random", *arguments.split(), status=2).stderr.startswith("error: ")
