"""What the tests of this folder observe. Run as a script under release 1.0 (commit f547a30), it wrote `samples`."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from dicecourt.cli import main

PROGRAMS, SAMPLES = Path(__file__).with_name("programs"), Path(__file__).with_name("samples")
PROGRAM = "program=exec:python3 reader_program.py"
RUNS = {
    **{
        f"{game} {bot} {players}": [game, bot, *["random"] * (players - 1), "--games", players, "--max-turns", turns]
        for game, most in (("switchboard", 4), ("ireland", 6))
        for players in (2, most)
        for bot, turns in (("random", 300), ("greedy", 90), ("search:playouts=6", 6), ("reader.py", 30), (PROGRAM, 40))
    },
    **{
        f"{game} expert": [game, "expert", "greedy", "--games", 2, "--max-turns", 6]
        for game in ("switchboard", "ireland")
    },
    **{
        f"pig {bot}": ["pig", bot, "holder", "--games", 4]
        for bot in ("random", "search:playouts=4", "reader.py", PROGRAM)
    },
    "isolated": ["ireland", "reader.py", "greedy", "--games", 2, "--max-turns", 30, "--isolate"],
    "options": ["ireland", "greedy", "reader.py", "--games", 2, "--max-turns", 40, "--set", "waits=1,town-cards=7"],
    "schedules": ["ireland", *["random", "greedy"] * 2, "--players", 3, "--games", 9, "--max-turns", 20, "--gauntlet"],
}
# Too slow for the interpreted engine.
LONG_RUNS = {
    f"{game} {bot} {players}, long": [game, bot, *["greedy"] * (players - 1), "--games", games]
    for game in ("switchboard", "ireland")
    for players in (2, 4)
    for bot, games in (("random", 400), ("greedy", 400), ("expert", 12), ("search:playouts=20", 4), ("reader.py", 8))
}
STORED_RUN = ["ireland", "helped.py:step=3", PROGRAM, "greedy", "--players", 2, "--seed", 5, "--max-turns", 25]


def command(*words, env=None):
    """Run the command, in this process where that will do, and return what it prints."""
    words = list(map(str, words))
    if env or "--only" in words or "bench" in words:
        return python("-m", "dicecourt", *words, env=env)
    result = CliRunner().invoke(main, words, prog_name="dicecourt", catch_exceptions=False, env=path_for_programs())
    assert result.exit_code in (0, 1, 3), result.stderr
    return result.stdout


def path_for_programs():
    """Return an environment in which `python3` is first_protocol.py."""
    python3 = Path("bin/python3").absolute()
    python3.parent.mkdir(exist_ok=True)
    python3.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{PROGRAMS.with_name("first_protocol.py")}" "$@"\n')
    python3.chmod(0o755)
    return {"PATH": f"{python3.parent}:{os.environ['PATH']}"}


def python(*words, env=None):
    environment = os.environ | path_for_programs() | (env or {})
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, env=environment)
    assert done.returncode in (0, 1, 3), done.stderr
    assert "\nTraceback" not in f"\n{done.stderr}", done.stderr
    return done.stdout


def played(words, env=None):
    """The digest, and a hash of every event."""
    more = "--seed", 11, "--folder", PROGRAMS, "--plugins", PROGRAMS / "pig", "--log", "log", "--jobs", 1
    results = json.loads(command("run", *words, *more, "--strict", "--format", "json", env=env))
    return [results["digest"][:16], hashlib.sha256(Path("log").read_bytes()).hexdigest()[:16]]


def flags():
    context = main.make_context("dicecourt", ["list"])
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    return {
        name: sorted(
            f"{flag} {choice}".strip()
            for option in each.params
            for flag in option.opts + option.secondary_opts
            for choice in getattr(option.type, "choices", [""])
            if flag.startswith("-")
        )
        for name, each in commands.items()
    }


def keys(value, path=""):
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in keys(item, f"{path}.{key}")}
    return set().union(*[keys(item, path) for item in value], [path]) if isinstance(value, list) else {path}


@cache
def json_keys():
    Path("bad.txt").write_text("game: switchboard\nplayers: a, b\nb roll 1 2\n")
    outputs = {
        "run": "run ireland greedy random missing.py --skip-broken --games 2 --seed 1 --max-turns 5 --out kept",
        "report": "report kept",
        "compare": "compare ireland greedy random --max-games 2",
        "check": "check bad.txt --explain",
        "list": "list",
        "test-bot": "test-bot switchboard random --games 1 --max-turns 5",
    }
    return {
        name: sorted(keys(json.loads(command(*line.split(), "--format", "json")))) for name, line in outputs.items()
    }


@cache
def bench_keys():
    return {"bench": sorted(keys(json.loads(command("bench", "--format", "json"))))}


def lost(recorded, found):
    """Return each recorded flag or key that is no longer found, with its command."""
    return [(name, each) for name, old in recorded.items() for each in sorted(set(old) - set(found[name]))]


def stored_run(games, *more):
    words = *STORED_RUN, "--games", games, "--folder", PROGRAMS, "--log", "log", "--format", "json", *more
    return [json.loads(command("run", *words))["digest"], hashlib.sha256(Path("log").read_bytes()).hexdigest()]


if __name__ == "__main__":
    os.chdir(tempfile.mkdtemp())
    recorded = {"runs": {name: played(words) for name, words in (RUNS | LONG_RUNS).items()}}
    recorded |= {"flags": flags(), "keys": json_keys() | bench_keys(), "stored": stored_run(12, "--out", "stored")}
    recorded["extended"] = stored_run(24)
    shutil.copy("stored/run.sqlite", SAMPLES)
    (SAMPLES / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")
    (SAMPLES / "public_api.txt").write_text(python(PROGRAMS / "public_api.py"))
