"""A notebook is converted faithfully, or its row says what could not be."""

import json
import runpy
from pathlib import Path

import pytest
from awkward import bot, zip_of
from downloads import files_of, notebook, rows, take
from helpers import cli, cli_json

BOT = bot("PICK")


def converted(*cells, **others):
    """Return the problem of a hand-in whose notebook has these cells."""
    files = {"ann/mine.ipynb": notebook(*cells), "bob/bot.py": ""} | {
        f"ann/{name}.py": text for name, text in others.items()
    }
    return take(files, "--labels", "names")["ann"]["problem"]


@pytest.mark.parametrize(
    "cells",
    [
        ["PICK = 0", "%time PICK = 7"],
        ["PICK = %time 3 + 4"],
        ["%%time\nPICK = 7"],
        ["  PICK = 3\n  PICK += 4"],
        ["! pip --version\nimport sys\n!{sys.executable} -m pip install 'a>=1'\nPICK = 7"],
        ["!echo it's \\\n    (two\nPICK = 7"],
        ["!ls\nPICK = (17\n%10)"],
        ["%matplotlib inline\nPICK = len('''\n!wget\n''')"],
        ["if True:\n    !mkdir -p out\nlen?\npip install numpy\nPICK = 7"],
        ["!pip --version", "from __future__ import annotations\nPICK: Unknown = 7"],
        ["%%writefile -a p1/q.py\nP = 3", "%%writefile --append ./p1/q.py\nP += 4", "from p1.q import P as PICK"],
        ["%%writefile /content/p2.py\nPICK = 1", "%%writefile 'p2.py'\nPICK = 7", "from p2 import PICK"],
    ],
)
def test_the_module_does_what_the_notebook_does(cells, monkeypatch):
    assert converted(*cells, BOT) == ""
    monkeypatch.syspath_prepend("class/ann")
    assert runpy.run_path("class/ann/mine.py")["PICK"] == 7


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("%run train.py", "'%run train.py' is left out"),
        ("!wget x/weights.npy", "'!wget x/weights.npy' is left out"),
        ("!echo 1 > pick.txt", "'!echo 1 > pick.txt' is left out"),
        ("files = !ls", "'files = !ls' is left out"),
        ("%%bash\nmake", "'%%bash' is left out"),
        ("%%writefile ../bob/bot.py\nx", "'%%writefile ../bob/bot.py' is left out"),
        ("%%writefile util.py\nx = 2", "'util.py' is as it was handed in, and not as the notebook writes it"),
        ("display(1)", "only Jupyter has display()"),
        ("def (", "code cell 1 is not Python"),
    ],
)
def test_what_cannot_be_converted_is_the_rows_problem(cell, problem):
    assert f"in 'mine.ipynb', {problem}" in converted(cell, BOT, util="x = 1")
    assert Path("class/bob/bot.py").read_text() == ""


def test_a_bot_in_a_notebook_is_not_passed_over_in_silence():
    assert "'mine.ipynb' defines a bot, but a Python file plays" in converted(BOT, starter=bot(1))
    assert converted(BOT, mine=BOT) == ""


def test_a_notebook_in_an_archive_keeps_its_folders():
    take({"Ann Lee_1_assignsubmission_file/work.zip": zip_of({"term/work/mine.ipynb": notebook(BOT)})})
    assert files_of(rows()["1"]) == ["term/work/mine.ipynb", "term/work/mine.py"]


@pytest.mark.parametrize("name", ["ann.py", pytest.param("ann.ipynb", marks=pytest.mark.slow)])
def test_the_very_file_that_was_handed_in_verifies(name):
    text = bot(1) if name == "ann.py" else notebook(bot(1))
    take({name: text}, "--labels", "names")
    small = "--games", 2, "--max-turns", 6, "--jobs", 1, "--no-sandbox", "--log", "log.txt"
    Path("results.json").write_text(
        json.dumps(cli_json("run", "ireland", "greedy", "--roster", "class/roster.csv", *small))
    )
    Path(name).write_text(text)
    cli("verify", "log.txt", "results.json", "--bot", f"ann={name}")
    Path(name).write_text(text + " ")
    assert cli("verify", "log.txt", "results.json", "--bot", f"ann={name}", status=1 if name == "ann.py" else 2)
