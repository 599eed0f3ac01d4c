"""The keywords of the public functions are the fields of the settings."""

import dataclasses
import importlib
import inspect
from pathlib import Path

import pytest

import dicecourt
from dicecourt.tournament.settings import Settings
from dicecourt.workflows import compare, run

ONLY_FOR_RUN = {
    "sealed",
    "beacon",
    "games",
    "mirror",
    "gauntlet",
    "only",
    "strict",
    "skip_broken",
    "shard",
    "scheduler",
    "anchor",
    "top",
    "from_",
}
PIG = Path(__file__).parents[2] / "plugins" / "pig"
CHANGED = {
    "adjust_luck": True,
    "games": 6, "seed": 7, "players": 3, "jobs": 4, "log": "log", "board": "board", "options": {"waits": 1},
    "max_turns": 8, "plugins": ["plugins"], "pairing": False, "mirror": True, "gauntlet": True, "only": 9,
    "strict": True, "skip_broken": True, "out": "out", "shard": (1, 2), "scheduler": "address", "html": "page",
    "move_time": 1.5, "game_time": 2.5, "memory": 10, "isolate": True, "sandbox": True, "folder": "folder",
    "anchor": "a", "top": 2, "from_": "heats",
    "load_time": 3.5, "on_forfeit": "play-on",
    "sealed": "seal", "beacon": "public",
    "elo0": 1.0, "elo1": 2.0, "alpha": 0.1, "beta": 0.2, "max_games": 11, "no_worse": True, "max_slowdown": 12.0,
}  # fmt: skip
SETTINGS = {field.name for field in dataclasses.fields(Settings)} - {"game", "bots"}
GATE = {field.name for field in dataclasses.fields(compare.Gate)}


def keywords(function):
    return {name for name, each in inspect.signature(function).parameters.items() if each.kind is each.KEYWORD_ONLY}


def test_the_keywords_are_the_fields_and_each_is_documented():
    assert keywords(dicecourt.run_tournament) == SETTINGS
    assert keywords(dicecourt.compare_bots) == GATE | SETTINGS - ONLY_FOR_RUN
    for function in (dicecourt.run_tournament, dicecourt.compare_bots):
        assert all(f":param {name}:" in function.__doc__ for name in keywords(function))


def test_each_keyword_reaches_its_field_and_the_rest_keep_their_defaults(monkeypatch):
    monkeypatch.setattr(run, "run", lambda settings, listener: settings)
    monkeypatch.setattr(compare, "compare", lambda settings, gate, listener: (settings, gate))
    plain = Settings("g", ["a", "b"], plugins=[])
    for name in SETTINGS:
        given = {name: CHANGED[name]} | ({"sealed": "seal"} if name == "beacon" else {})
        given |= {"top": 2, "from_": "heats"} if name in ("top", "from_") else {}
        expected = dataclasses.replace(plain, **given)
        assert dicecourt.run_tournament("g", ["a", "b"], **given) == expected
        if name not in ONLY_FOR_RUN:
            assert dicecourt.compare_bots("g", "a", "b", **given) == (expected, compare.Gate())
    for name in GATE:
        given = {name: CHANGED[name]}
        assert dicecourt.compare_bots("g", "a", "b", **given) == (plain, compare.Gate(**given))


@pytest.mark.parametrize("plugins", [str(PIG), PIG, [PIG]], ids=["str", "Path", "list"])
def test_one_path_is_one_folder_of_plugins(plugins):
    assert dicecourt.load_game("pig", plugins=plugins).name == "pig"
    results = dicecourt.run_tournament("pig", ["random", "random"], games=2, jobs=1, plugins=plugins)
    assert results.games == 2 and results.command.count("--plugins") == 1
    assert dicecourt.compare_bots("pig", "random", "random", max_games=2, jobs=1, plugins=plugins).games == 2


def test_an_empty_string_is_no_folder():
    Path("stray.py").write_text("open('imported', 'w').close()")
    dicecourt.load_game("ireland", plugins="")
    assert not Path("imported").exists()


@pytest.mark.parametrize("name", ["run", "compare", "test_bot"])
def test_the_flags_have_the_defaults_of_the_fields(name):
    """They are written twice so that `--help` imports little."""
    fields = {each.name: each.default for kind in (Settings, compare.Gate) for each in dataclasses.fields(kind)}
    flags = {each.name: each.default for each in importlib.import_module(f"dicecourt.cli.{name}").command.params}
    stated = {key: value for key, value in flags.items() if isinstance(value, int | float | str) and fields.get(key)}
    assert len(stated) >= 5 and stated == {key: fields[key] for key in stated}
