"""The flags, the config, the Python keywords, the repeat command and the manifest all follow the table of settings."""

import inspect
import shlex
from pathlib import Path

import numpy as np
import pytest
from helpers import PIG, cli, cli_json

import dicecourt
from dicecourt.cli import main, python_api
from dicecourt.tournament.settings import COMMANDS, PATH, SETTINGS, SWITCH, Settings

FUNCTIONS = {"run": dicecourt.run_tournament, "league": dicecourt.run_league, "compare": dicecourt.compare_bots}
PLAIN = "ireland", "random", "random"


@pytest.mark.parametrize("command", FUNCTIONS)
def test_the_keywords_are_the_settings_of_the_command_with_their_defaults(command):
    parameters = inspect.signature(FUNCTIONS[command]).parameters.values()
    found = {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}
    wanted = {
        name: None if each.is_repeated or each.is_kept else each.default  # None leaves room for a stored value
        for name, each in SETTINGS.items()
        if command in each.commands and each.is_keyword
    }
    assert found == wanted | ({"out": inspect.Parameter.empty} if command == "league" else {})
    assert all(f":param {name}:" in FUNCTIONS[command].__doc__ for name in found)


def test_keywords_reach_the_settings(monkeypatch):
    monkeypatch.setattr(python_api, "run", lambda settings, listener: settings)
    found = dicecourt.run_tournament("g", ["a", "b"], games=np.int64(4), move_time=np.float32(2), isolate=1)
    assert found == Settings("g", ["a", "b"], chosen=found.chosen, games=4, move_time=2.0, isolate=True)
    assert (type(found.games), type(found.move_time), type(found.isolate)) == (int, float, bool)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"seed": True}, "--seed takes an integer of up to 512 bits, not the bool True"),
        ({"move_time": "3"}, "--move-time takes seconds above 0, not the str '3'"),
        ({"games": 4.0}, "--games takes a whole number from 1 to .*, not the float 4.0"),
        ({"sandbox": "false"}, "--sandbox takes true or false, not the str 'false'"),
        ({"shard": (3, 2)}, "--shard takes I/N"),
        ({"log": ""}, "--log takes the name of a file"),
    ],
)
def test_a_wrong_value_is_refused_with_its_cause(given, message):
    with pytest.raises(dicecourt.DicecourtError, match=message):
        dicecourt.run_tournament("ireland", ["random", "random"], **given)


def test_an_empty_name_of_a_file_is_refused_by_every_command():
    refused = set()
    for name, command in main.commands.items():
        for option in command.params:
            if (
                option.metavar in ("FILE", "DIR", "OUT", "NAME_OR_FILE", "FILE.toml", "RESULTS")
                or option.name == "judge"
            ):
                assert "it is empty" in cli(name, option.opts[0], "", status=2).stderr
                refused.add(option.opts[0])
    assert refused > {"--against", "--save", *[each.flag for each in SETTINGS.values() if each.kind is PATH]}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_flag_turns_off_each_switch_of_a_config(command):
    from dicecourt.cli.options import read_settings

    switches = {name: each for name, each in SETTINGS.items() if each.kind is SWITCH and command in each.commands}
    Path("c.toml").write_text("out = 'out'\n" + "".join(f"{each.key} = true\n" for each in switches.values()))
    for name, each in switches.items():
        with main.commands[command].make_context(command, [*PLAIN, "--config=c.toml", f"--no-{each.key}"]) as context:
            settings, _ = read_settings(command, context.params)
        assert {other for other in switches if not getattr(settings, other)} == {name}


@pytest.mark.parametrize(("flags", "seconds"), [((), 100), (("--load-time", 60), 60), (("--load-time", 61), 61)])
def test_a_long_move_time_raises_only_the_default_load_time(flags, seconds):
    results = cli_json("run", *PLAIN, "--games", 2, "--move-time", 100, "--out", "out", *flags)
    again = cli_json(*shlex.split(results["command"])[1:])
    assert results["setup"]["load_time"] == again["setup"]["load_time"] == seconds
    other = ("--load-time", 100 if flags else 60)
    assert "--load-time is" in cli("run", *PLAIN, "--move-time", 100, "--out", "out", *other, status=2).stderr


def test_a_stored_run_is_not_resumed_with_another_value_of_any_stored_setting():
    others = {"players": 3, "max_turns": 9, "move_time": 1, "game_time": 1, "load_time": 1, "memory": 999}
    others |= {"on_forfeit": "share", "mirror": True, "gauntlet": True, "isolate": False, "settle": 1}
    tested_elsewhere = {"ring", "sandbox", "margin", "luck_depth"}  # each needs another setting beside it
    assert set(others) == {name for name, each in SETTINGS.items() if each.stored_as} - tested_elsewhere
    given = {"game": "ireland", "bots": ["random"] * 3, "players": 2, "games": 12, "out": "out", "isolate": True}
    dicecourt.run_tournament(**given)
    for name, value in others.items():
        with pytest.raises(dicecourt.DicecourtError, match=f"{SETTINGS[name].flag} (is|needs|cannot) "):
            dicecourt.run_tournament(**given | {name: value})


@pytest.mark.parametrize("plugins", [str(PIG), PIG, [PIG]], ids=["str", "Path", "list"])
def test_one_path_is_one_folder_of_plugins(plugins):
    assert dicecourt.load_game("pig", plugins=plugins).name == "pig"
    results = dicecourt.run_tournament("pig", ["random", "random"], games=2, jobs=1, plugins=plugins)
    assert results.games == 2
    assert results.command.count("--plugins") == 1
    assert dicecourt.compare_bots("pig", "random", "random", max_games=2, jobs=1, plugins=plugins).games == 2


def test_an_empty_string_is_no_folder():
    Path("stray.py").write_text("open('imported', 'w').close()")
    dicecourt.load_game("ireland", plugins="")
    assert not Path("imported").exists()
