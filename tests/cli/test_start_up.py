"""Start-up time is mostly imports, so a short command must leave out the heavy libraries and the other game."""

import re
import warnings

import pytest
from helpers import cli

from dicecourt.core.bot import games_of
from dicecourt.games.catalog import GAME_PLUGINS, Catalog

LIBRARIES = r"(numpy|jinja2|psutil|tqdm|charset_normalizer|distributed)(\..*)?"
GAMES_AND_OTHERS = [("switchboard", "ireland"), ("ireland", "switchboard")]


def imports_of(*arguments):
    """Return the modules that the command's processes import, in order."""
    done = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": 1})
    return re.findall(r"^import time:.*\| +(\S+)$", done.stderr, re.MULTILINE)


def matching(names, *patterns):
    return [name for name in names if re.fullmatch("|".join(patterns), name)]


@pytest.mark.parametrize(("game", "other"), GAMES_AND_OTHERS)
def test_a_plain_run_imports_only_what_it_plays(game, other):
    names = imports_of("run", game, "random", "random", "--games", 2, "--format", "json")
    assert f"dicecourt.games.{game}.game" in names
    unwanted = LIBRARIES, rf"dicecourt\.games\.{other}\..*"
    assert matching(names, *unwanted) == []


@pytest.mark.parametrize(("game", "other"), GAMES_AND_OTHERS)
def test_a_check_imports_only_what_it_reads(game, other):
    cli("run", game, "random", "random", "--games", 2, "--log", "log.txt")
    names = imports_of("check", "log.txt")
    assert f"dicecourt.games.{game}.game" in names
    unwanted = LIBRARIES, r"dicecourt\.(entrants|tournament\.(?!settings)).*", rf"dicecourt\.games\.{other}\..*"
    assert matching(names, *unwanted) == []


@pytest.mark.parametrize("name", GAME_PLUGINS)
def test_a_built_in_plugin_offers_nothing_for_another_game(name):
    """That is why the catalog may leave it unloaded."""
    plugin = GAME_PLUGINS[name]
    assert [game.name for game in plugin.dicecourt_games()] == [name]
    assert {games_of(bot) for bot in plugin.dicecourt_bots()} == {(name,)}


def test_the_built_in_plugins_do_not_clash():
    """The catalog looks for clashes only when there are others."""
    with warnings.catch_warnings(action="error"):
        Catalog()._report_clashes()
