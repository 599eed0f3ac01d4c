"""Every command and public function, on a small input and a large one. Times are CPU times, on one core."""

import random
import re
import shlex
import shutil
import sys
from functools import cache, partial

import pytest
from commands import BOTS, DICECOURT, cost_of, run

ireland_only = pytest.mark.parametrize("game", ["ireland"])

# Each runs in a folder with the two games of `small`. `new` is removed before each round.
SMALL = {
    "check": "check log.txt",
    "run": "run {game} random random --games 2",
    "run --html": "run {game} random random --games 2 --html new",
    "league": "league {game} greedy random --rounds 1 --out new",
    "compare": "compare {game} greedy random --seed 1",
    "test-bot": "test-bot {game} class/bot0 --games 2 --seed 1",
    "intake": "intake class --out new",
    "seal": "seal new",
    "new-bot": "new-bot new/bot.py",
    "list": "list",
    "report": "report out",
    "report --site": "report out --site new",
    "verify": "verify log.txt out",
    "replay": "replay log.txt",
    "replay --html": "replay log.txt --html new",
    "analyse": "analyse log.txt --game 1",
    "moves": "moves log.txt --turn 3",
    "convert": "convert log.txt --to jsonl",
    "board": "board {game} --html new",
}
SMALL_TARGETS = {"check": 3, "run": 4.5}
# Each is given the games of `large`, and has the target that follows it. Python has dicecourt as `d`.
LARGE = {
    "convert": ("convert log.txt --to jsonl", 4),
    "convert --won": ("convert log.txt --to text --player greedy --won", 4),
    "check of loose lines": ("check loose.txt", 15),
    "report of a log": ("report log.txt", None),
    "report --feedback": ("report out --feedback new", None),
    "replay of the last game": ("replay log.txt --game {games}", None),
    "read_transcripts": (
        "python [len(turn.events) for game in d.read_transcripts('log.txt') for turn in game.turns]",
        8,
    ),
    "write_transcripts": ("python d.write_transcripts(d.read_transcripts('log.txt'), 'new')", None),
    "read_games": ("python sum(1 for _ in d.read_games('out'))", None),
    "read_games with transcripts": ("python sum(1 for _ in d.read_games('out', transcripts=True))", None),
}


def seconds(folder, line):
    new = folder / "new"
    shutil.rmtree(new) if new.is_dir() else new.unlink(missing_ok=True)
    if line.startswith("python "):
        return cost_of(sys.executable, "-c", f"import dicecourt as d; {line.removeprefix('python ')}", cwd=folder).cpu
    return cost_of(DICECOURT, *shlex.split(line), cwd=folder).cpu


def loosened(line, choose):
    """Return a line of events as a person might have typed it."""
    if not line or re.match(r"[a-z-]+: ", line):
        return line
    line = re.sub(r"roll (\d) (\d)", choose([r"rolls \1, \2", r"Rolled \1 and \2", r"roll \1+\2"]), line)
    name, _, events = line.replace(" move ", choose([" moves to ", " moved to ", " Move "])).partition(" ")
    return f"{choose([name, name.title(), name + ':'])} {events.replace('; ', choose(['; ', ';']))}{choose(['', '.'])}"


def write_class(folder, students):
    for number in range(students):
        (folder / f"class/bot{number}").mkdir(parents=True)
        (folder / f"class/bot{number}/bot.py").write_text(f"{(BOTS / 'student.py').read_text()}# {number}\n")
    rows = "".join(f"bot{number},class/bot{number}\n" for number in range(students))
    (folder / "roster.csv").write_text(f"label,entry\n{rows}")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Give a folder with so many `greedy` games: their log, the same typed loosely, and their store."""

    @cache
    def folder_with(game, games):
        folder = tmp_path_factory.mktemp("games")
        run(game, "greedy", games, "--log", folder / "log.txt", "--out", folder / "out", cores=2)
        choose = random.Random(1).choice
        lines = (folder / "log.txt").read_text().split("\n")
        (folder / "loose.txt").write_text("\n".join(loosened(line, choose) for line in lines))
        write_class(folder, 2)
        return folder

    return folder_with


@ireland_only
@pytest.mark.parametrize("command", SMALL)
def test_small(ratio, game, played, command):
    """A small `{command}`, to `python -c "import click"`."""
    ours = partial(seconds, played(game, 2), SMALL[command].format(game=game))
    rounds = 10 if command in SMALL_TARGETS else 3
    ratio(ours, lambda: cost_of(sys.executable, "-c", "import click").cpu, SMALL_TARGETS.get(command), rounds=rounds)


@pytest.mark.parametrize("command", LARGE)
def test_large(ratio, game, size, played, command):
    """{command}: 20,000 games, to `check` of their log."""
    games = 2 * max(1, round(10_000 * size))
    folder = played(game, games)
    line, target = LARGE[command]
    ratio(
        partial(seconds, folder, line.format(games=games)), partial(seconds, folder, "check log.txt"), target, rounds=2
    )


@pytest.mark.parametrize(
    ("work", "games"), [("expert", 200), ("master", 20), ("champion", 4), ("greedy --adjust-luck", 100)]
)
def test_thinking(ratio, game, size, work, games):
    """A game of `{work}`, to one of `greedy`."""
    bot, *flags = work.split()

    def a_game(bot, games, *flags):
        cost = run(game, bot, games * size, *flags)
        return cost.cpu / cost.count("games")

    ratio(partial(a_game, bot, games, *flags), partial(a_game, "greedy", 20_000), rounds=2)


def test_analyse(ratio, game, size, played):
    """`analyse` of 20 games, to `check` of 20,000."""
    few, many = played(game, 20 * size), played(game, 2 * max(1, round(10_000 * size)))
    ratio(partial(seconds, few, "analyse log.txt"), partial(seconds, many, "check log.txt"), rounds=2)


@ireland_only
@pytest.mark.parametrize("command", ["league --rounds 1 --out new", "test-bot --games 2"])
def test_class(ratio, game, size, tmp_path, command):
    """`{command}` of 40 folders in the sandbox, to 40 of `python -c "import click"`."""
    students = max(2, round(40 * size))
    write_class(tmp_path, students)
    ours = partial(seconds, tmp_path, f"{command} {game} --roster roster.csv")
    ratio(ours, lambda: students * cost_of(sys.executable, "-c", "import click").cpu, rounds=1)


@ireland_only
@pytest.mark.parametrize("command", ["league", "report --feedback", "report --site"])
def test_large_league(ratio, game, size, tmp_path, command):
    """`{command}` for a round among 200 `greedy`, to a `run` of as many games."""
    entrants = max(2, round(200 * size))
    league = f"league {game} {' '.join(f'bot{number}=greedy' for number in range(entrants))} --rounds 1 --seed 1 --out"
    if command != "league":
        seconds(tmp_path, f"{league} term")
    ours = partial(seconds, tmp_path, f"{league} new" if command == "league" else f"{command} new term")
    ratio(ours, lambda: run(game, "greedy", entrants * (entrants - 1)).cpu, rounds=1)
