"""An author copies plugins/bot-pack, and its workflow's commands run in a fresh environment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from helpers import ROOT, need

GATE = "No weaker and no slower than the base branch"
TESTS = "Tests and benchmarks"
HELPER = Path("src/dicecourt_bot_pack/routes.py")


def git(*words):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words], check=True)


def copy_the_model(folder):
    """Make a repository of it, which takes dicecourt from a copy of this checkout."""
    leftovers = shutil.ignore_patterns("*.so", "*.egg-info", "__pycache__", "build")
    shutil.copytree(ROOT / "src", folder / "dicecourt/src", ignore=leftovers)
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder / "dicecourt")
    origin = shutil.copytree(ROOT / "plugins/bot-pack", folder / "origin", ignore=leftovers)
    requirements = origin / "requirements.txt"
    requirements.write_text(re.sub(r"git\+\S+", (folder / "dicecourt").as_uri(), requirements.read_text()))
    for words in ("init", "--initial-branch=main"), ("add", "."), ("commit", "--message=Start"):
        git("-C", origin, *words)
    return origin


@pytest.mark.slow
def test_a_harmless_change_passes_and_a_ruined_or_slowed_bot_fails(tmp_path, monkeypatch):
    need("git")
    git("clone", "--depth=1", copy_the_model(tmp_path).as_uri(), "checkout")
    subprocess.run([sys.executable, "-m", "venv", "env"], check=True)
    monkeypatch.chdir("checkout")
    workflow = yaml.safe_load(Path(".github/workflows/gates.yml").read_text())
    commands = {step["name"]: step["run"] for step in workflow["jobs"]["gates"]["steps"] if "run" in step}
    assert list(commands) == ["Install", GATE, TESTS]
    summary = tmp_path / "summary.md"
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTEST", "PYTHON"))}
    environment |= workflow["env"] | {"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(summary)}
    environment |= {"PATH": f"{tmp_path}/env/bin:{os.environ['PATH']}", "PIP_COMPILE": "false"}
    environment["DICECOURT_BUILD"] = "interpreted"  # it then borrows this checkout's modules, which saves a minute

    def step(name, status):
        summary.write_text("")
        done = subprocess.run(["bash", "-ec", commands[name]], env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
        return summary.read_text()

    step("Install", 0)
    for module in (ROOT / "src").rglob("*.so"):
        shutil.copy(module, next(tmp_path.glob("env/lib/*/site-packages")) / module.relative_to(ROOT / "src"))
    original = HELPER.read_text()
    HELPER.write_text(f"{original}# A comment.\n")
    assert "new against old: no worse" in step(GATE, 0)
    step(TESTS, 0)
    assert "test_tourist" in Path("speed.json").read_text()

    HELPER.write_text(original.replace("else tour.steps", "else -tour.steps"))
    assert "new against old: worse" in step(GATE, 1)
    step(TESTS, 1)

    HELPER.write_text(original.replace("    tour =", "    sum(range(2000))\n    tour ="))
    assert "new against old: too slow" in step(GATE, 1)
