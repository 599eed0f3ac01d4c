"""This compiles everything again, so it runs only when it is named: `pytest tests/test_checked_build.py`."""

import os
import shutil
import subprocess
import sys

from helpers import ROOT, need

_JUDGED = "test_chances_add_up_depend_on_the_position_alone_and_leave_it_alone"


def test_the_property_tests_pass_with_bounds_checks_on(tmp_path):
    need("cc")
    shutil.copytree(ROOT / "src", "src", ignore=shutil.ignore_patterns("*.so", "*.egg-info"))
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, name)
    environment = os.environ | {"DICECOURT_BUILD": "checked", "PYTHONPATH": str(tmp_path / "src")}

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)

    assert python("setup.py", "build_ext", "--inplace").returncode == 0
    out_of_bounds = "import dicecourt; dicecourt.load_game('switchboard')._new_state('ab', 0).is_joined(36, 0)"
    assert python("-c", out_of_bounds).returncode < 0  # the checks are really on
    suites = [
        ROOT / "tests" / f"{name}.py"
        for name in ("referee/test_fuzz", "core/test_random_play", "core/test_safety", "referee/test_cases")
    ]
    suites += [ROOT / "tests/core/test_position_fuzz.py", ROOT / "tests/referee/test_table_games.py"]
    suites += [ROOT / "tests/rl/test_afterstates.py", f"{ROOT}/tests/games/test_judges.py::{_JUDGED}"]
    done = python("-m", "pytest", "-q", "-p", "no:cacheprovider", "-n", "auto", "--dist", "worksteal", *suites)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
