"""One plugin is one plugin, however it is reached, and one that is left out says why."""

import shutil
import sys
from pathlib import Path

import pytest
from helpers import PIG, cli, cli_json, write_bot

import dicecourt

RUN = "run", "pig", "holder", "random", "--games", 2, "--seed", 1, "--jobs", 1
HOOKS = """
from dicecourt import hookimpl
from _rules import Holder as Base, Pig

class Holder(Base): ...

@hookimpl
def dicecourt_games(): return [Pig]

@hookimpl
def dicecourt_bots(): return [Holder]
"""


@pytest.fixture(params=["in one file", pytest.param("with a helper", marks=pytest.mark.slow)])
def plugin(request):
    """Write Pig to the folder `first`, with a comment that keeps it apart from every other test's."""
    Path("first").mkdir()
    rules = f"{(PIG / 'dicecourt_pig.py').read_text()}# {Path.cwd().name}\n"
    if request.param == "in one file":
        Path("first/own_pig.py").write_text(rules)
    else:
        Path("first/own_pig.py").write_text(HOOKS)
        Path("first/_rules.py").write_text(rules.replace("@hookimpl", ""))
    yield
    for name in ("own_pig", "_rules"):
        sys.modules.pop(name, None)


def identity(*folders):
    """Return the hashes and the digest of a run with these folders of plugins, which must give no warning."""
    words = [word for folder in folders for word in ("--plugins", folder)]
    assert cli("list", *words).stderr == ""
    results = cli_json(*RUN, *words)
    assert results["setup"]["game_files"]
    game_hashes = sorted(results["setup"]["game_files"].values())
    return game_hashes, [row["entry_hash"] for row in results["standings"]], results["digest"]


def install(folder, monkeypatch):
    record = Path(shutil.copytree(folder, "site"), "own_pig-1.dist-info")
    record.mkdir()
    (record / "METADATA").write_text("Name: own-pig\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[dicecourt]\npig = own_pig\n")
    monkeypatch.syspath_prepend(Path("site").absolute())


def test_any_path_to_a_folder_gives_the_same_plugin(plugin):
    Path("link").symlink_to("first")
    shutil.copytree("first", "copy")
    alone = identity("first")
    assert identity("link") == alone
    assert identity("copy") == alone
    assert identity("first", "first", Path("first").absolute(), "copy/../first", "link", "copy") == alone


def test_a_link_to_a_plugins_file_is_no_second_plugin(plugin):
    Path("other").mkdir()
    Path("other/pig_too.py").symlink_to("../first/own_pig.py")
    assert identity("first", "other") == identity("first")


def test_a_folder_may_be_moved_between_two_runs_in_one_process(plugin):
    before = identity("first")
    cli(*RUN, "--plugins", "first", "--out", "out")
    Path("first").rename("moved")
    assert identity("moved") == before
    assert cli_json(*RUN, "--plugins", "moved", "--out", "out", "--games", 4)["games"] == 4


def test_a_file_that_is_a_plugin_and_a_neighbours_helper_offers_its_bot_once():
    write_bot("plugins/shared.py")
    hook = "@hookimpl\ndef dicecourt_bots(): return [Mine]"
    Path("plugins/pack.py").write_text(f"from dicecourt import hookimpl\nfrom shared import Mine\n{hook}\n")
    done = cli("run", "ireland", "shared", "random", "--plugins", "plugins", "--games", 2, "--seed", 1, "--jobs", 1)
    assert done.stderr == ""


def test_a_plugin_may_be_installed_and_given_as_a_folder_too(plugin, monkeypatch):
    alone = identity("first")
    install("first", monkeypatch)
    assert identity("first") == alone
    assert identity("site") == alone


def test_an_installed_plugin_clashes_with_an_edited_copy(plugin, monkeypatch):
    install("first", monkeypatch)
    rules = max(Path("first").glob("*.py"), key=lambda path: path.stat().st_size)
    rules.write_text(rules.read_text().replace("at: int = 20", "at: int = 25"))
    assert "2 games are named pig" in cli("list", "--plugins", "first").stderr


@pytest.mark.parametrize("name", ["greedy", "master", "champion"])
def test_a_plugins_bot_cannot_hide_a_built_in_one(name):
    write_bot(f"plugins/{name}.py")
    refusal = cli("run", "ireland", name, "random", "--plugins", "plugins", status=2).stderr
    assert f"2 bots are named {name}" in refusal


@pytest.mark.parametrize(
    ("hook", "named"), [("dicecourt_bots(settings)", "'settings'"), ("dicecourt_bot()", "unknown hook 'dicecourt_bot'")]
)
def test_the_warning_about_a_wrong_hook_names_the_mistake(hook, named):
    write_bot("plugins/oldie.py", top=f"from dicecourt import hookimpl\n@hookimpl\ndef {hook}: return []")
    warning = cli("list", "--plugins", "plugins").stderr
    assert "oldie.py is left out" in warning
    assert named in warning


def test_a_variant_that_inherits_a_title_does_not_clash_with_its_base():
    shutil.copytree(PIG, "plugins")
    Path("plugins/variant.py").write_text(
        "from dicecourt import hookimpl\nfrom dicecourt_pig import Pig\n"
        "class Variant(Pig):\n    name = 'variant'\n"
        "@hookimpl\ndef dicecourt_games():\n    return [Variant]\n"
    )
    assert cli("list", "--plugins", "plugins").stderr == ""
    assert dicecourt.load_game("pig", plugins="plugins").name == "pig"
