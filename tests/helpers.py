"""What the tests share."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import textwrap
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner

import dicecourt
from dicecourt.cli import main
from dicecourt.referee.transcripts.passages import text_passages
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
PIG = ROOT / "plugins" / "pig"
GAMES = ("switchboard", "ireland")
NAMES = ("ann", "bob", "cat", "dan", "eve", "fay")
COMMAND = (sys.executable, "-m", "dicecourt")


class Case(NamedTuple):
    """A transcript with a verdict from a separate implementation of the rules. `rules` is empty if it is legal."""

    name: str
    text: str
    line: int | None
    rules: list[str]


@cache
def cases():
    found = []
    for pack in sorted((ROOT / "tests" / "cases").glob("*.cases")):
        for chunk in pack.read_text().split("@@ ")[1:]:
            heading, _, text = chunk.partition("\n")
            name, *verdict = heading.split()
            found.append(
                Case(name, text, int(verdict[0]), verdict[1].split("|")) if verdict else Case(name, text, None, [])
            )
    return found


@cache
def rulebook():
    return Rulebook(plugins=[PIG])


@cache
def game_of(name, **options):
    return dicecourt.load_game(name, options=options, plugins=[PIG])


def fault_in(text):
    """The fault in a transcript of one game, or None."""
    (passage,) = text_passages("test", [text])
    return RefereedGame(passage, rulebook()).fault()


def cli(*arguments, status=0, env=None, **options):
    """Runs the command in this process, which is quick, unless the test or a bot needs a process of its own."""
    words = list(map(str, arguments))
    if env is not None or options or {"--only", "--bot", "--scheduler", "/dev/stdout"} & set(words):
        environment = os.environ | {key: str(value) for key, value in (env or {}).items()}
        done = subprocess.run(
            [*COMMAND, *words], capture_output=True, text=True, timeout=120, env=environment, **options
        )
        assert "dicecourt/cli" not in done.stderr, done.stderr  # no traceback of ours
    else:
        result = CliRunner().invoke(main, words, prog_name="dicecourt", catch_exceptions=False)
        done = subprocess.CompletedProcess(words, result.exit_code, result.stdout, result.stderr)
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--format", "json", **options).stdout)


def row_of(results, name):
    (row,) = [row for row in results["standings"] if row["name"] == name]
    return row


def without_times(results):
    rows = [{key: value for key, value in row.items() if not key.endswith("_time")} for row in results["standings"]]
    return results | {"standings": rows, "seconds": 0}


def write_bot(path, choose="return self.rng.choice(view.legal)", top="", members=""):
    """A file with one bot, named after the file."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"import os, sys, time\nfrom dicecourt import Bot\n{textwrap.dedent(top)}\n"
        f"class Mine(Bot):\n    name = {path.stem!r}\n{textwrap.indent(textwrap.dedent(members), '    ')}\n"
        f"    def choose(self, view):\n{textwrap.indent(textwrap.dedent(choose), '        ')}\n"
    )
    return path


def need(*programs):
    """The first of these that is installed. CI installs them all, so there a missing one is a failure."""
    for program in programs:
        if path := shutil.which(program):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{programs[0]} is not installed")


def decisions(game, players, seed, max_turns=120):
    """Each state of a random game at which a decision is due."""
    rng, state = random.Random(seed), game.start(NAMES[:players], seed, max_turns)
    while not state.over:
        yield state
        state.apply(rng.choice(state.legal))


def start(*arguments, **options):
    """The command, left running."""
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (met := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return met


def run_pytest(*arguments, env=None):
    """A run of pytest of its own, in the current folder. Returns what it printed, and each test's outcome by name."""
    command = [sys.executable, "-m", "pytest", "-v", "-pno:hypothesispytest", "-pno:xdist", *map(str, arguments)]
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTEST", "PYTHONHASH"))}
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, env=environment | (env or {}))
    return done.stdout + done.stderr, dict(re.findall(r"^\S+::(\S+) ([A-Z]+)", done.stdout, re.MULTILINE))
