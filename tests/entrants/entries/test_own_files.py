"""What plays is the entry: its modules, data and programs are its own, as of its revision."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import cli, cli_json, need, write_bot

import dicecourt
from dicecourt.entrants.entries import copying

RUN = "run", "ireland", "random", "--games", 2, "--max-turns", 2, "--jobs", 1, "--no-pairing"
SAY = "print('I am', VERSION)\nreturn view.legal[0]"
IMPORTS = {
    "by name": "from mybot.evaluate import VERSION",
    "by importlib": "import importlib\nVERSION = importlib.import_module('mybot.evaluate').VERSION",
    "as a resource": "from importlib.resources import files\nVERSION = (files('mybot') / 'v.txt').read_text()",
}


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def commit():
    need("git")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    for words in ("init -q", "add -A", "-c user.name=dev -c user.email=dev@example.org commit -qm old"):
        subprocess.run(["git", *words.split()], check=True, env=environment)


def version_of(entry, *more, **options):
    lines = cli(*RUN, f"it={entry}", *more, **options).stderr.splitlines()
    (version,) = {line.split("I am ")[1] for line in lines if "I am " in line}
    return version


def write_package(folder, version):
    write(f"{folder}/mybot/__init__.py")
    write(f"{folder}/mybot/evaluate.py", f"VERSION = {version!r}")
    write(f"{folder}/mybot/v.txt", version)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Makes a repository whose package is `old` at HEAD and `new` in the working tree, and installs a third copy."""

    def project(layout, top):
        write_package("site", "installed")
        Path("repo").mkdir()
        monkeypatch.chdir("repo")
        write_package(layout, "old")
        write_bot(f"{layout}/mybot/strategy.py", SAY, top)
        write_bot("bots/outside.py", SAY, top)
        write("bot.toml", 'main = "bots/outside.py"')
        commit()
        write_package(layout, "new")
        monkeypatch.syspath_prepend(tmp_path / "site")

    return project


@pytest.mark.parametrize(
    "layout", ["src", pytest.param(".", marks=pytest.mark.slow), pytest.param("lib/python", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("name", ["{}/mybot", "{}/mybot/strategy.py", pytest.param("{}", marks=pytest.mark.slow), "."])
@pytest.mark.slow_after_first
def test_a_package_is_its_own_however_it_is_named(project, layout, name):
    project(layout, IMPORTS["by name"])
    assert version_of(name.format(layout)) == "new"
    assert version_of("git:HEAD:" + name.format(layout)) == "old"


@pytest.mark.parametrize("how", IMPORTS)
@pytest.mark.parametrize(
    "name",
    [
        pytest.param("src/mybot", marks=pytest.mark.slow),
        pytest.param("src/mybot/strategy.py", marks=pytest.mark.slow),
        "bots/outside.py",
    ],
)
@pytest.mark.slow_after_first
def test_a_package_is_its_own_however_it_is_imported(project, how, name):
    project("src", IMPORTS[how])
    assert (version_of(name), version_of(f"git:HEAD:{name}")) == ("new", "old")


@pytest.mark.parametrize("more", [pytest.param(["--sandbox"], marks=pytest.mark.slow), ["--only", 1, "--seed", 1]])
def test_a_package_is_its_own_wherever_it_runs(project, more, tmp_path):
    need("bwrap")
    project("src", IMPORTS["by importlib"])
    write(tmp_path / "site/sitecustomize.py", "import mybot.evaluate")
    for name in ("git:HEAD:src/mybot", "git:HEAD:bots/outside.py"):
        assert version_of(name, *more, env={"PYTHONPATH": tmp_path / "site"}) == "old"


def test_a_package_that_is_not_installed_plays_too(project, tmp_path):
    project("src", IMPORTS["by name"])
    shutil.rmtree(tmp_path / "site")
    assert (version_of("src/mybot/strategy.py"), version_of("git:HEAD:src/mybot/strategy.py")) == ("new", "old")


@pytest.mark.parametrize("name", ["bots/outside.py", pytest.param(".", marks=pytest.mark.slow)])
def test_a_package_with_no_init_file_is_its_own_too(project, name, tmp_path):
    project("src", IMPORTS["by name"])
    for folder in (tmp_path / "site", "src"):
        Path(folder, "mybot/__init__.py").unlink()
    commit()
    write("src/mybot/evaluate.py", "VERSION = 'newest'")
    assert (version_of(name), version_of(f"git:HEAD:{name}")) == ("newest", "new")


def test_a_loaded_bot_gets_its_own_package_when_it_imports_late(project):
    project("src", "")
    write_bot("late.py", "return importlib.import_module('mybot.evaluate').VERSION", "import importlib")
    assert dicecourt.load_bot("late.py", "ireland").choose(None) == "new"


def test_a_folder_that_needs_the_rest_of_its_revision_is_refused_with_the_cure(project):
    project("src", IMPORTS["by name"])
    errors = cli(*RUN, "git:HEAD:bots", status=2).stderr
    assert "it imports mybot, which would be the installed copy and not the revision's src/mybot" in errors


PROGRAM = """
import json, sys
from mybot.evaluate import VERSION
for line in sys.stdin:
    if "legal" in (message := json.loads(line)):
        print("I am", VERSION, file=sys.stderr, flush=True)
        print(message["legal"][0], flush=True)
"""


def test_a_program_imports_its_own_package(tmp_path, monkeypatch):
    write_package("site", "installed")
    write_package("entry/src", "own")
    write("entry/src/mybot/__main__.py", PROGRAM)
    write("entry/bot.toml", f'run = "{sys.executable} -m mybot"')
    assert version_of("entry", env={"PYTHONPATH": tmp_path / "site"}) == "own"


def test_a_program_is_the_entrys_though_the_machine_has_one_of_that_name():
    write_package("entry", "own")
    write("entry/yes", f"#!{sys.executable}\n{PROGRAM}")
    write("entry/bot.toml", 'run = "yes"')
    assert version_of("entry") == "own"


@pytest.mark.parametrize(
    ("file", "data", "read"),
    [
        pytest.param("mine.py", "v.txt", "open('v.txt').read()", marks=pytest.mark.slow),
        ("mine.py", "v.txt", "open('v' + os.extsep + 'txt').read()"),
        pytest.param("bots/mine.py", "data/v.txt", "open('data/v.txt').read()", marks=pytest.mark.slow),
        ("bots/mine.py", "bots/v.txt", "open('v.txt').read()"),
        pytest.param(
            "bots/mine.py",
            "data/v.txt",
            "open(os.path.join(os.path.dirname(__file__), '..', 'data', 'v.txt')).read()",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_file_at_a_revision_reads_that_revisions_data(file, data, read):
    write_bot(file, SAY, f"VERSION = {read}")
    write(data, "old")
    commit()
    write(data, "new")
    assert (version_of(file), version_of(f"git:HEAD:{file}")) == ("new", "old")


def test_data_that_no_revision_has_comes_from_the_working_tree():
    write_bot("mine.py", SAY, "VERSION = open('weights/v.txt').read()")
    commit()
    write("weights/v.txt", "downloaded")
    assert version_of("git:HEAD:mine.py") == "downloaded"


def test_data_that_is_left_out_of_a_large_revision_is_not_taken_from_the_working_tree(monkeypatch):
    write_bot("mine.py", SAY, "VERSION = open(os.path.join('book', str(0))).read()")
    for number in range(9):
        write(f"book/{number}.txt")
    commit()
    monkeypatch.setattr(copying, "MAX_FILES", 5)
    assert "'book' is left out of the copy" in cli(*RUN, "git:HEAD:mine.py", status=2).stderr


def test_data_in_a_submodule_whose_commit_is_not_here_is_not_taken_from_the_working_tree():
    write_bot("mine.py", SAY, "VERSION = open('models/v.txt').read()")
    write("models/v.txt", "old")
    with contextlib.chdir("models"):
        commit()
    commit()
    shutil.rmtree("models/.git")
    write("models/v.txt", "new")
    assert "git submodule update --init" in cli(*RUN, "git:HEAD:mine.py", status=2).stderr


def test_a_revision_that_names_todays_file_is_refused(tmp_path):
    write_bot("mine.py", SAY, f"VERSION = open('{tmp_path}/v.txt').read()")
    write("v.txt", "old")
    commit()
    assert "which is today's file" in cli(*RUN, "git:HEAD:mine.py", status=2).stderr


def test_a_lone_file_reads_the_data_beside_it_and_not_the_current_folders():
    write_bot("v1/mine.py", SAY, "VERSION = open('v.txt').read()")
    write("v1/v.txt", "its own")
    write("v.txt", "another's")
    assert version_of("v1/mine.py") == "its own"


@pytest.mark.parametrize(
    "words",
    [
        ["run", "--out", "kept"],
        ["league", "--out", "term"],
        pytest.param(["run", "--top", 2, "--from", "kept"], marks=pytest.mark.slow),
    ],
)
def test_stored_games_do_not_count_for_a_lone_file_whose_data_has_changed(words):
    write_bot("mine.py", SAY, "VERSION = open('v.txt').read()\nopen('notes.txt', 'a').write('x')")
    write("v.txt", "old")
    write("notes.txt")
    cli(*RUN, "mine.py", "--out", "kept")
    cli("league", "ireland", "mine.py", "random", "--rounds", 1, "--max-turns", 2, "--jobs", 1, "--out", "term")
    cli(*words)
    write("v.txt", "new")
    assert "mine names v.txt, which has changed" in cli(*words, status=2).stderr


@pytest.mark.parametrize("entry", ["entry", pytest.param("entry/bot.py", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "top", ["from code import Base", "import code\nBase = code.Base", "import code as c\nBase = c.Base"]
)
def test_a_helper_with_a_standard_name_is_imported_as_at_home(entry, top):
    write("entry/code.py", "from dicecourt import Bot\nclass Base(Bot):\n    version = 'own'")
    write_bot("entry/bot.py", SAY, f"{top}\nVERSION = Base.version")
    assert version_of(entry) == "own"


def test_a_comparison_never_passes_on_deals_that_old_forfeited():
    write_bot("ruined.py", "return view.legal[-1]")
    write_bot("absent.py", "open('no such weights')")
    gate = "compare", "ireland", "ruined.py", "--no-worse", "--elo0", -100, "--seed", 1, "--max-turns", 150
    assert cli_json(*gate, "absent.py", status=3)["games"] == 20
    greedy = "import dicecourt\nGREEDY = dicecourt.load_bot('greedy', 'ireland')"
    write_bot("frail.py", "assert view.turns or self.rng.random() > 0.08\nreturn GREEDY.choose(view)", greedy)
    found = cli_json(*gate, "frail.py", status=1)
    assert found["old_forfeits"] > 3
    assert found["score"] == 0


def test_a_comparison_warns_when_different_entries_tie_every_deal():
    gate = "compare", "ireland", "--no-worse", "--elo0", -100, "--max-turns", 20
    write_bot("one.py")
    write_bot("other.py", top="# another entry")
    assert "tied every deal" in cli(*gate, "one.py", "other.py").stdout
    assert "tied every deal" not in cli(*gate, "one.py", "one.py").stdout
