import itertools
import os
from collections import Counter
from pathlib import Path

import pytest
from helpers import cli, cli_json, row_of, write_bot

from dicecourt.tournament.schedule.tables import Schedule


def test_a_round_seats_every_group_and_neighbours_change():
    schedule = Schedule(entrants=5, seats=4, seed=1)
    assert schedule.deals_for(21) == 10
    seatings = list(schedule.seatings(range(30)))
    assert {frozenset(table) for table in seatings[:5]} == set(map(frozenset, itertools.combinations(range(5), 4)))
    assert len(set(seatings)) == 30


def test_a_gauntlet_keeps_the_first_entrants_tables():
    assert list(Schedule(4, 2, 1, gauntlet=True).seatings(range(4))) == [(0, 1), (0, 2), (0, 3), (0, 1)]
    drawn = list(Schedule(60, 4, 1, gauntlet=True).seatings(range(59)))
    assert Counter(itertools.chain(*drawn)) == {0: 59} | dict.fromkeys(range(1, 60), 3)


@pytest.mark.parametrize(("entrants", "seats"), [(60, 4), (37, 6), (200, 2)])
def test_drawn_tables_are_even_at_every_length(entrants, seats):
    schedule = Schedule(entrants, seats, seed=5)
    assert schedule.is_drawn
    played, met = Counter(dict.fromkeys(range(entrants), 0)), Counter()
    for table in schedule.seatings(range(3000)):
        played.update(table)
        met.update(itertools.combinations(sorted(set(table)), 2))
        assert len(set(table)) == seats
        assert max(played.values()) - min(played.values()) <= 1
    meetings = [met[pair] for pair in itertools.combinations(range(entrants), 2)]
    assert max(meetings) - min(meetings) <= 5
    assert list(schedule.seatings(range(2, 40, 3))) == list(schedule.seatings(range(40)))[2::3]
    assert list(schedule.seatings(range(5))) != list(Schedule(entrants, seats, seed=6).seatings(range(5)))


def test_sixty_entrants_at_tables_of_four():
    run = "run", "ireland", *["greedy"] * 60, "--players", 4, "--games", 598, "--seed", 1
    results = cli_json(*run, "--log", "log")
    assert results["games"] == 600
    assert {row["games"] for row in results["standings"]} == {40}
    assert "head to head, %" in cli(*run, "--only", 599, "--log", "one").stdout
    assert Path("one").read_text() in Path("log").read_text()


def test_only_plays_one_game_of_the_run_in_this_process():
    write_bot("mine.py", "print('from', os.getppid())\nreturn self.rng.choice(view.legal)")
    run = "run", "switchboard", "mine.py", "greedy", "random", "--players", 2, "--seed", 9
    cli(*run, "--games", 12, "--log", "log")
    done = cli(*run, "--only", 8, "--log", "one", "--move-time", 1e-9, "--format", "json")
    assert "number: 8\n" in Path("one").read_text()
    assert Path("one").read_text() in Path("log").read_text()
    assert f"from {os.getpid()}" in done.stderr
    assert "from" not in done.stdout


def test_strict_stops_at_the_first_forfeit_and_its_command_repeats_it():
    write_bot("mine.py", "assert self.rng.random() > 0.002, 'unlucky'\nreturn view.legal[0]")
    done = cli("run", "ireland", "mine.py", "greedy", "--seed", 2, "--strict", status=1)
    assert 'mine.py", line' in done.stderr
    assert "AssertionError: unlucky" in done.stderr
    assert not done.stdout
    repeat = done.stderr.split("repeat it with: dicecourt ")[1].splitlines()[0].split()
    assert row_of(cli_json(*repeat), "mine")["forfeits"] == 1


def test_skip_broken_plays_on_and_lists_them():
    write_bot("bad.py", top="1 / 0")
    results = cli_json("run", "ireland", "greedy", "bad.py", "random", "--skip-broken", "--games", 4, "--seed", 1)
    assert [skipped["source"] for skipped in results["skipped"]] == ["bad.py"]
    assert results["digest"] == cli_json("run", "ireland", "greedy", "random", "--games", 4, "--seed", 1)["digest"]


def test_a_config_file_saved_on_windows_and_the_command_line_wins():
    write_bot("cup/entries/a.py")
    write_bot("cup/entries/b.py")
    config = 'game = "ireland"\nbots = ["entries/*.py", "greedy"]\ngames = 6\nseed = 3\nlog = "log"\nmax-turns = 9\n'
    Path("cup/cup.toml").write_text(config + "no-pairing = true\n[set]\nwaits = 1\n", "utf-8-sig", newline="\r\n")
    results = cli_json("run", "--config", "cup/cup.toml", "--games", 9, "--set", "town-cards=6")
    assert (results["games"], results["seed"], sorted(row["name"] for row in results["standings"])) == (
        9,
        "3",
        ["a", "b", "greedy"],
    )
    assert "options: town-cards=6, waits=1\n" in Path("cup/log").read_text()
    assert cli_json(*results["command"].split()[1:])["digest"] == results["digest"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gmaes = 5", "gmaes: there is no such option; did you mean games?"),
        ('games = "5"', "games: --games takes a whole number"),
    ],
)
def test_a_faulty_config_file_gets_its_key(line, message):
    Path("c.toml").write_text(line)
    assert f"c.toml: {message}" in cli("run", "--config", "c.toml", status=2).stderr
