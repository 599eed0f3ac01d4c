"""Tests the gate of `dicecourt bench`: it must pass 20 times on unchanged code, and catch a planted 30% slowdown."""

import json
import subprocess
import sys
import tempfile

# Every job then takes 1.3 times the CPU time that it needs.
PLANTED = """
import time
from dicecourt.cli import main
from dicecourt.tournament.workers.game_runner import GameRunner

def slowly(*arguments, play=GameRunner.play):
    start = time.process_time()
    batch = play(*arguments)
    until = start + 1.3 * (time.process_time() - start)
    while time.process_time() < until:
        pass
    return batch

GameRunner.play = slowly
main()
"""


def bench(*arguments, program=("-m", "dicecourt")):
    done = subprocess.run([sys.executable, *program, "bench", *arguments, "--format", "json"], stdout=subprocess.PIPE)
    return done.returncode, min(rate["change"] or 0 for rate in json.loads(done.stdout)["rates"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        bench("--save", f"{folder}/base.json")
        same = [bench("--against", f"{folder}/base.json") for _ in range(20)]
        slow = [bench("--against", f"{folder}/base.json", program=("-c", PLANTED)) for _ in range(3)]
    passed, caught = sum(status == 0 for status, _ in same), sum(status == 1 for status, _ in slow)
    print(f"unchanged: passed {passed} of 20; the worst change was {min(change for _, change in same)}%")
    print(f"planted: caught {caught} of 3; the changes were {[change for _, change in slow]}%")
    sys.exit(passed < 20 or caught < 3)
