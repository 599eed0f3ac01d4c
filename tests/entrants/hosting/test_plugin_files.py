"""One plugin is one plugin, however it is reached."""

import shutil
from pathlib import Path

import pytest
from helpers import PIG, write_bot

import dicecourt
from dicecourt.core.modules import file_of, load_plugin_file
from dicecourt.tournament.game_source import game_source_hashes


@pytest.mark.parametrize("way", ["moved", "linked", "relative"])
def test_a_plugin_that_is_reached_again_has_the_files_of_its_new_place(way, monkeypatch):
    later = "def later():\n    from _lib import late\n    return late"
    write_bot("first/mine.py", top=f"# {way}\nfrom _lib.base import Base\n{later}")
    write_bot("first/_lib/base.py", top="class Base: pass")
    Path("first/_lib/late.py").touch()
    module = load_plugin_file(Path("first/mine.py"))
    Path("first").rename("second")
    path = Path("second/mine.py").absolute()
    if way == "linked":
        Path("link").symlink_to("second")
        path = Path("link/mine.py").absolute()
    assert load_plugin_file(Path("second/mine.py") if way == "relative" else path) is module
    monkeypatch.chdir("/")
    assert file_of(module.Mine) == path
    assert file_of(module.Base) == path.parent / "_lib/base.py"
    assert Path(module.later().__file__) == path.parent / "_lib/late.py"


def test_a_games_files_are_those_that_earlier_releases_stored_by_whichever_path():
    (main,) = PIG.glob("*.py")
    Path("plugin/_lib").mkdir(parents=True)
    Path("plugin", main.name).write_text(main.read_text() + "\nfrom _lib.used import os\nimport math as _alias\n")
    for name in ("_lib/used.py", "_lib/unused.py", "_alias.py", "_other.py"):
        Path("plugin", name).write_text("import os")
    shutil.copytree("plugin", "gone")
    dicecourt.load_game("pig", plugins="gone")
    shutil.rmtree("gone")
    Path("link").symlink_to("plugin")
    game = dicecourt.load_game("pig", plugins="link")
    for folder in ("link", "plugin"):
        names = set(game_source_hashes(game, (Path(folder).absolute(),)))
        assert names == {main.name, "_lib/used.py", "_lib/unused.py", "_alias.py"}
