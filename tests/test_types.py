"""Bots as the docs write them pass `mypy --strict`, and a wrong one does not."""

import re
import subprocess
import sys
from pathlib import Path

from helpers import ROOT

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


def test_the_bots_in_the_docs_pass_mypy_and_mistakes_do_not():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for number, text in enumerate(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)):
            if re.search(r"^class \w+\((dicecourt\.)?Bot\)", text, re.M):
                Path(f"{page.stem}_{number}.py").write_text(text)
    assert len(list(Path().glob("*.py"))) >= 6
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
    assert not isinstance(state, SwitchboardState) and not isinstance(state.view(), IrelandState)
