"""Bots as the docs write them pass `mypy --strict`, and a wrong one does not."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import dicecourt
from dicecourt import IrelandState, SwitchboardState, load_game
from dicecourt.entrants.new_bot import write_starter

RIGHT = """
import random
from typing import assert_type

import numpy
from dicecourt import IrelandState, IrelandView, SwitchboardView, load_game

def read(one: SwitchboardView, other: IrelandView) -> None:
    assert_type(one.legal[0].spot, str | None)
    assert_type(one.sample(numpy.random.default_rng()).clone().legal[0].degrees, int | None)
    assert_type(other.sample(random.Random()).view().tour().steps, int)
    assert_type(load_game("ireland").start(["a", "b"]), IrelandState)
    max((1.0, action) for action in one.legal)
"""
WRONG = """from dicecourt import IrelandView
def read(view: IrelandView) -> None:
    view.legal[0].spot
    view.sample(3)
    view.tour(blocks=True).steps
"""


@pytest.mark.slow
def test_the_bots_in_the_docs_pass_mypy_and_mistakes_do_not():
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for number, text in enumerate(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)):
            if re.search(r"^class \w+\((dicecourt\.)?Bot\)", text, re.M) and not text.startswith("# test_"):
                Path(f"{page.stem.replace('-', '_')}_{number}.py").write_text(text)
    assert len(list(Path().glob("*.py"))) >= 4
    shutil.copy(ROOT / "examples/tune.py", ".")
    write_starter(Path("starter.py"))
    Path("right.py").write_text(RIGHT)
    Path("wrong.py").write_text(WRONG)
    # Reading Optuna would take longer than all the rest.
    Path("mypy.ini").write_text("[mypy]\n[mypy-optuna.*]\nfollow_imports = skip\nignore_missing_imports = True\n")
    done = subprocess.run([sys.executable, "-m", "mypy", "--strict", "."], capture_output=True, text=True)
    places = re.findall(r"^(\S+): error", done.stdout, re.M)
    assert places == ["wrong.py:3", "wrong.py:4", "wrong.py:5"], done.stdout + done.stderr


def test_isinstance_tells_the_games_states_apart():
    state = load_game("ireland").start(["a", "b"])
    assert isinstance(state, IrelandState)
    assert not isinstance(state, SwitchboardState)
    assert not isinstance(state.view(), IrelandState)


def test_each_name_that_a_type_checker_is_told_of_can_be_imported():
    assert "IrelandView" in dicecourt.__all__
    assert [name for name in dicecourt.__all__ if not hasattr(dicecourt, name)] == []


def test_a_bot_for_one_game_does_not_import_the_other():
    program = "import sys; from dicecourt import Bot, IrelandView; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "dicecourt.games.ireland" in imported
    assert "switchboard" not in imported
