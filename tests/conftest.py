import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT

import dicecourt

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def interpreted(tmp_path_factory):
    """The environment in which the command runs without its compiled modules."""
    folder = tmp_path_factory.mktemp("interpreted")
    shutil.copytree(Path(dicecourt.__file__).parent, folder / "dicecourt", ignore=shutil.ignore_patterns("*.so"))
    return {"PYTHONPATH": folder}


@pytest.fixture(scope="session")
def installed_plugins(tmp_path_factory):
    """The environment in which the example packages are installed."""
    folder = tmp_path_factory.mktemp("plugins")
    sources = [shutil.copytree(ROOT / "plugins" / name, folder / name) for name in ("bot-pack", "pig")]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder / "site", *sources], check=True, capture_output=True)
    return {"PYTHONPATH": folder / "site"}
