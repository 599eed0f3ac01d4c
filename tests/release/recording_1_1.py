"""What `test_release_1_1.py` observes. Run as a script under release 1.1 (commit 9f482a7), it wrote `samples/1.1`."""

import gzip
import hashlib
import inspect
import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

from release import recording
from release.recording import PROGRAMS, command

import dicecourt
import dicecourt.rl
import dicecourt.testing

SAMPLES = recording.SAMPLES / "1.1"
CLOVER = Path(__file__).parent.parent / "samples" / "clover-v1.toml"
TIMES = ("seconds", "mean_time", "mean_cpu_time", "longest_time", "new_mean_time", "old_mean_time", "engine")

COMMANDS = {
    **{
        f"{game} {bot} {players}": f"run {game} {bot} {'greedy ' * (players - 1)} --games {games} --seed 21"
        for game, most in (("switchboard", 4), ("ireland", 6))
        for players in (2, 3, most)
        for bot, games in (("master", players), ("expert", 6 * players))
    },
    **{
        f"{game} adjusted": f"run {game} greedy random expert --players 2 --games 12 --seed 22 --adjust-luck"
        for game in ("switchboard", "ireland")
    },
    "own board": "run ireland expert master --board clover.toml --games 6 --seed 23 --set town-cards=5",
    "folder": "run ireland packed helped.py:step=2 greedy --games 6 --seed 24 --max-turns 40",
    "play on": "run ireland fragile.py greedy random --games 9 --seed 25 --on-forfeit play-on --mirror --no-pairing",
    "limits": "run switchboard a=helped.py random --games 2 --seed 26 --max-turns 9 --move-time 3.5 --game-time 50 "
    "--load-time 20 --memory 900 --isolate --anchor random",
    "shard": "run switchboard greedy random --games 12 --seed 27 --shard 2/3",
    "only": "run ireland packed greedy --seed 28 --only 4 --max-turns 40",
    "compare": "compare ireland greedy random --seed 29",
    "compare adjusted": "compare switchboard greedy random --seed 29 --adjust-luck --players 3",
}
# Each is stored in the folder of its name. A league's calls are made in order.
STORED = {
    "sealed": [
        "run ireland packed fragile.py greedy --players 2 --games 12 --max-turns 60 --adjust-luck --sealed seal.toml "
        "--beacon tuesday --anchor greedy"
    ],
    "league": [
        "league switchboard helped.py greedy random --rounds 2 --seed 31 --max-turns 60 --adjust-luck",
        "league switchboard helped.py greedy random fragile.py --rounds 3 --max-turns 60 --adjust-luck",
    ],
    "comparison": ["compare switchboard greedy random --seed 32"],
    "half": ["run switchboard expert greedy --games 200 --seed 33 --jobs 1"],
}
LATER_CALL = "league switchboard helped.py:step=2 greedy random fragile.py --rounds 4 --max-turns 60 --adjust-luck"


def lay_out_entries():
    """Here, so that no path of the checkout is recorded."""
    shutil.copytree(PROGRAMS, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(CLOVER, "clover.toml")
    shutil.copy(CLOVER.with_name("seal-v1.toml"), "seal.toml")


def plain(value):
    """Without times, and rounded, since another machine's logarithms may differ in their last bits."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if key not in TIMES}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return round(value, 4) + 0.0 if isinstance(value, float) else value


def hashed(value):
    return hashlib.sha256(value if isinstance(value, bytes) else repr(value).encode()).hexdigest()[:16]


def played(line, *more):
    results = json.loads(command(*shlex.split(line), *more, "--log", "log", "--format", "json"))
    return plain(results) | {"log": hashed(Path("log").read_bytes())}


def positions(name, players):
    """What a bot's author can read off each position of a random game."""
    game, rng, seen = dicecourt.load_game(name), random.Random(players), []
    state = game.start("abcdef"[:players], seed=41, max_turns=60)
    while not state.over:
        view = state.view()
        seen += [state.position(), plain(state.estimate()), view.as_dict(), list(map(str, view.legal)), str(state)]
        seen += [view.observation().tobytes(), view.action_mask().tobytes(), view.sample(rng).position()]
        state.apply(rng.choice(state.legal), settle=False)
        while state.chance and not state.over:
            seen.append([(str(event), round(chance, 9)) for event, chance in state.outcomes()])
            state.apply(rng.choice(state.outcomes())[0], settle=False)
    return hashed(seen)


def analysed(name):
    """All of an analysis that does not depend on the judge."""
    dicecourt.run_tournament(name, ["greedy", "expert"], games=2, seed=42, log="games.txt", jobs=1)
    analysis = dicecourt.analyse_transcripts("games.txt")
    seen = sorted((each.name, each.games, each.decisions) for each in analysis.players)
    for game in analysis.games:
        seen += [game.file, game.game, game.names, game.result]
        seen += [(s.line, s.turn, s.event, s.player, s.action, s.cost is None, s.luck is None) for s in game.steps]
    return hashed(seen)


def public_api():
    """Each public name with its parameters and their defaults, and the same for each member of a class."""
    names = {name: getattr(dicecourt, name) for name in dicecourt.__all__}
    names |= {f"rl.{name}": getattr(dicecourt.rl, name) for name in dicecourt.rl.__all__}
    names["testing.check_game"] = dicecourt.testing.check_game
    found = set()
    for name, value in names.items():
        found.add(name)
        if inspect.isclass(value):
            members = {*dir(value), *getattr(value, "__dataclass_fields__", ())} - {*dir(Exception), *dir(tuple)}
            found |= {f"{name}.{member}" for member in members if not member.startswith("_")}
        elif inspect.isfunction(value):
            for place, each in enumerate(inspect.signature(value).parameters.values()):
                found.add(f"{name}({each.name if each.kind is each.KEYWORD_ONLY else f'{place}:{each.name}'})")
    return sorted(found)


OBSERVED = {
    **{name: partial(played, line) for name, line in COMMANDS.items()},
    **{
        f"{name} positions {players}": partial(positions, name, players)
        for name in ("switchboard", "ireland")
        for players in (2, 4)
    },
    **{f"{name} analysis": partial(analysed, name) for name in ("switchboard", "ireland")},
}


def store_half_a_run():
    words = [sys.executable, "-m", "dicecourt", *shlex.split(STORED["half"][0]), "--out", "half"]
    with subprocess.Popen(words) as process, warnings.catch_warnings(action="ignore"):
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        process.wait()
        assert 0 < dicecourt.load_results("half").games < 200


def record():
    os.chdir(tempfile.mkdtemp())
    lay_out_entries()
    recorded = {"observed": {name: observe() for name, observe in OBSERVED.items()}, "stored": {}}
    recorded |= {
        "flags": recording.flags(),
        "keys": recording.json_keys() | recording.bench_keys(),
        "api": public_api(),
    }
    store_half_a_run()
    for name, lines in STORED.items():
        (SAMPLES / name).mkdir(parents=True, exist_ok=True)
        if name == "half":
            shutil.copy("half/run.sqlite", SAMPLES / name)
        recorded["stored"][name] = [played(line, "--out", name) for line in lines][-1]
        if name != "half":
            shutil.copy(f"{name}/run.sqlite", SAMPLES / name)
            (SAMPLES / name / "log.txt.gz").write_bytes(gzip.compress(Path("log").read_bytes(), mtime=0))
            (SAMPLES / name / "results.json").write_text(command("report", name, "--format", "json"))
    recorded["later call"] = played(LATER_CALL, "--out", "league")
    command("bench", "--save", SAMPLES / "baseline.json")
    (SAMPLES / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")


if __name__ == "__main__":
    record()
