"""The docs are run as a reader would run them: each page's files are saved, and its `$` commands must do as shown."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from helpers import ROOT, need

import dicecourt
from dicecourt.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search(r"^```(console|python)", page.read_text(), re.MULTILINE)]


def is_as_shown(printed, shown):
    """All of it must match, but for spacing and times. In a page, `...` stands for what varies or is left out."""
    printed, shown = (re.sub(r"-{3,}|[\d.]+ (?:µs|ms|s)\b", "~", text) for text in (printed, shown))
    return doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)


def test_output_that_differs_or_goes_on_is_not_as_shown():
    assert is_as_shown("2 games in 31 ms\n", "2 games in 1.2 s\n")
    assert is_as_shown("2 games\n", "... games\n")
    assert not is_as_shown("3 games\n", "2 games\n")
    assert not is_as_shown("2 games\n1 illegal\n", "2 games\n")


@pytest.mark.slow
@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run(page):
    Path("plugins").symlink_to(ROOT / "plugins")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in BLOCK.findall(page.read_text()):
        commands = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE) if language == "console" else []
        if name := re.match(r"# (\w+\.(?:py|toml|txt))\n", text):
            Path(name[1]).write_text(text)
        elif language == "python":
            commands = [(shlex.join([sys.executable, "-c", text]), "")]
        for command, shown in commands:
            if "node " in command:
                need("node")
            done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True, timeout=200)
            status = int(found[1]) if (found := re.search(r"# exits (\d)", command)) else 0
            assert done.returncode == status, (command, done.stdout, done.stderr)
            assert "Traceback" not in done.stderr, (command, done.stdout, done.stderr)
            assert not shown or is_as_shown(done.stdout, shown), (command, done.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_names_every_page():
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in PAGES[0].read_text()] == []


def mentions(text, word):
    return re.search(rf"{re.escape(word)}(?![\w-])", text) is not None


def test_a_longer_name_does_not_document_a_shorter():
    assert mentions("`Game.start`", "`Game")
    assert not mentions("`GameOver`", "`Game")


def test_every_flag_has_its_help():
    options = [(name, option) for name, command in main.commands.items() for option in command.params]
    assert len(options) > 100
    assert [(name, each.name) for name, each in options if isinstance(each, click.Option) and not each.help] == []


def test_every_public_name_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    assert [name for name in dicecourt.__all__ if not mentions(text, f"`{name}") or not getattr(dicecourt, name)] == []


@pytest.mark.slow
def test_the_tuning_example_finds_that_care_pays():
    done = subprocess.run([sys.executable, ROOT / "examples/tune.py"], capture_output=True, text=True, check=True)
    before, after = map(float, re.findall(r"scores ([-\d.]+)", done.stdout))
    assert before < after
