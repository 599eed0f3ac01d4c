"""What `test_release_1_2.py` observes. Run as a script under release 1.2 (commit 65548e3), it wrote `samples/1.2`."""

import gzip
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from release import recording
from release.recording import command
from release.recording_1_1 import hashed, lay_out_entries

SAMPLES = recording.SAMPLES / "1.2"
FIELD = "packed helped.py fragile.py greedy random"
COMMANDS = {
    "sandbox": "run ireland packed greedy --games 6 --seed 51 --max-turns 40 --sandbox",
    "roster": "run ireland greedy --roster class/roster.csv --players 2 --games 6 --seed 52 --max-turns 40",
    "twice": "run switchboard fragile.py fragile.py greedy --games 12 --seed 53 --max-turns 60 --on-forfeit play-on",
}
# Each is stored in the folder of its name. A league's calls are made in order.
STORED = {
    "run": [
        "run ireland fragile.py helped.py greedy --games 12 --seed 54 --max-turns 60 --board clover.toml "
        "--set town-cards=5 --move-time 5 --adjust-luck --anchor greedy --reference greedy"
    ],
    "ring": [
        f"league switchboard {FIELD} --rounds 2 --seed 55 --max-turns 60 --players 3 --ring --adjust-luck",
        f"league switchboard {FIELD} --max-turns 60 --adjust-luck --again fragile --reason swapping",
    ],
    "term": ["league ireland greedy --roster class/roster.csv --rounds 2 --seed 56 --max-turns 40 --isolate"],
    "half": ["run switchboard expert greedy --games 200 --seed 57 --jobs 1"],
}
LATER_CALL = f"league switchboard {FIELD} expert --rounds 3 --max-turns 60 --adjust-luck"


def lay_out_download():
    Path("download").mkdir()
    shutil.copytree("packed", "download/ann")
    shutil.copy("fragile.py", "download/bob.py")


def played(line, *more):
    """The digest, and a hash of every event."""
    results = json.loads(command(*shlex.split(line), *more, "--log", "log", "--format", "json"))
    return [results["digest"], hashed(Path("log").read_bytes())]


def store_half_a_run():
    words = [sys.executable, "-m", "dicecourt", *shlex.split(STORED["half"][0]), "--out", "half"]
    with subprocess.Popen(words) as process:
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
    assert 0 < json.loads(command("report", "half", "--format", "json"))["games"] < 200


def record():
    os.chdir(tempfile.mkdtemp())
    lay_out_entries()
    lay_out_download()
    command("intake", "download", "--out", "class")
    shutil.copytree("class", SAMPLES / "class")
    recorded = {"observed": {name: played(line) for name, line in COMMANDS.items()}, "stored": {}}
    store_half_a_run()
    for name, lines in STORED.items():
        (SAMPLES / name).mkdir()
        if name == "half":
            shutil.copy("half/run.sqlite", SAMPLES / name)
        recorded["stored"][name] = [played(line, "--out", name) for line in lines][-1]
        if name != "half":
            shutil.copy(f"{name}/run.sqlite", SAMPLES / name)
            (SAMPLES / name / "log.txt.gz").write_bytes(gzip.compress(Path("log").read_bytes(), mtime=0))
            (SAMPLES / name / "results.json").write_text(command("report", name, "--format", "json"))
    recorded["later call"] = played(LATER_CALL, "--out", "ring")
    (SAMPLES / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")


if __name__ == "__main__":
    record()
