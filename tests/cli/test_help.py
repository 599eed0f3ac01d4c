import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from dicecourt.cli import main


def test_each_command_is_listed_once_under_what_the_user_is_doing():
    sections = CliRunner().invoke(main, ["--help"]).output.split("\n\n")[-4:-1]
    names = [[line.split()[0] for line in section.splitlines()[1:] if line[2] != " "] for section in sections]
    assert sorted(name for section in names for name in section) == sorted(main.commands)
    assert sections[1].startswith("Verify")
    assert "check" in names[1]


def end_of_help(name):
    return CliRunner().invoke(main, [name, "--help"]).output.splitlines()[-2:]


@pytest.mark.parametrize("name", main.commands)
def test_each_commands_help_ends_with_an_example(name):
    heading, example = end_of_help(name)
    assert heading.strip() == "Example:"
    assert example.split()[:2] == ["dicecourt", name]


@pytest.mark.slow
def test_the_examples_in_the_help_work():
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.writestr("ann/bot.py", "")
    for name in dict.fromkeys(["new-bot", *main.commands]):
        _, example = end_of_help(name)
        done = subprocess.run(example, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, (example, done.stderr)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("run --sand", ["plain,--sandbox"]),
        ("check gam", ["file,gam"]),
        ("run ireland --log x", ["file,x"]),
        ("run ire", ["plain,ireland"]),
        ("board s", ["plain,switchboard"]),
        ("run ireland g", ["plain,good.py", "plain,greedy"]),
        ("compare ireland greedy ./", ["file,./"]),
    ],
)
def test_a_shell_completes_flags_files_games_and_bots(typed, offered):
    Path("good.py").touch()
    asked = {"COMP_WORDS": f"dicecourt {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = CliRunner().invoke(main, prog_name="dicecourt", env=asked | {"_DICECOURT_COMPLETE": "bash_complete"})
    assert done.output.splitlines() == offered
