"""Start-up time is mostly imports, so these pin what a command leaves out."""

import gc
import re
import subprocess
import sys
import warnings

import pytest
from helpers import cli, cli_json, row_of, write_bot

from dicecourt import games
from dicecourt.catalog import Catalog
from dicecourt.core.bot import games_of

LIBRARIES = r"(numpy|jinja2|psutil|tqdm|sqlite3|charset_normalizer|distributed)(\..*)?"
NOT_FOR_PLAY = (
    r"dicecourt\.(cli\.(league|compare|replay|report|verify)|reports\.pages.*|execution\.(cluster.*|in_process)"
    r"|tournament\.(config|store|manifest|results\.(league|comparison))|entrants\.hosting\.(isolated|program|sandbox)"
    r"|games\.\w+\.(encoder|bots\.(greedy|expert|master)|judge\.(race|network_judge)|text\.(picture|marks|position.*)))"
)
GAMES_AND_OTHERS = [("switchboard", "ireland"), ("ireland", "switchboard")]


def imports_of(*arguments):
    """Those of every process, in order."""
    done = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": 1})
    return re.findall(r"^import time:.*\| +(\S+)$", done.stderr, re.MULTILINE)


def matching(names, *patterns):
    return [name for name in names if re.fullmatch("|".join(patterns), name)]


@pytest.mark.parametrize(("game", "other"), GAMES_AND_OTHERS)
def test_a_plain_run_imports_only_what_it_plays(game, other):
    names = imports_of("run", game, "random", "random", "--games", 2, "--format", "json")
    assert f"dicecourt.games.{game}.game" in names
    unwanted = LIBRARIES, NOT_FOR_PLAY, "tabulate", r"dicecourt\.referee.*", rf"dicecourt\.games\.{other}\..*"
    assert matching(names, *unwanted) == []


@pytest.mark.parametrize(("game", "other"), GAMES_AND_OTHERS)
def test_a_check_imports_only_what_it_reads(game, other):
    cli("run", game, "random", "random", "--games", 2, "--log", "log.txt")
    names = imports_of("check", "log.txt")
    assert f"dicecourt.games.{game}.game" in names
    unwanted = LIBRARIES, NOT_FOR_PLAY, r"dicecourt\.(tournament|execution).*", rf"dicecourt\.games\.{other}\..*"
    assert matching(names, *unwanted) == []


def test_the_restart_for_python_bots_comes_before_click_is_imported(monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    names = imports_of("run", "switchboard", write_bot("mine.py"), "random", "--games", 2)
    assert (names.count("dicecourt.cli.restart"), names.count("click")) == (2, 1)


@pytest.mark.parametrize("more", [(), ("--only", 1), ("--isolate",)])
def test_a_bot_has_its_garbage_collected_as_usual(more):
    check = f"import gc\nassert gc.isenabled() and gc.get_threshold() == {gc.get_threshold()} and not gc.callbacks"
    bot = write_bot("mine.py", top=check)
    assert row_of(cli_json("run", "switchboard", bot, "random", "--games", 2, "--seed", 1, *more), "mine")["games"]


def test_a_long_command_goes_back_to_collecting_garbage_as_usual():
    program = (
        "import gc; from dicecourt.support import garbage; usual = gc.get_threshold(); garbage.put_off_collection();"
        "assert gc.get_threshold() != usual; kept = [[] for _ in range(400_000)]; assert gc.get_threshold() == usual"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("name", games.PLUGINS)
def test_a_built_in_plugin_offers_nothing_for_another_game(name):
    """Which is why the catalog may leave it unloaded."""
    plugin = games.PLUGINS[name]
    assert [game.name for game in plugin.dicecourt_games()] == [name]
    assert {games_of(bot) for bot in plugin.dicecourt_bots()} == {(name,)}


def test_the_built_in_plugins_do_not_clash():
    """The catalog looks for clashes only when there are others."""
    with warnings.catch_warnings(action="error"):
        Catalog()._report_clashes()
