"""A manifest keeps the keys of version 1, and none of them may be missing."""

import contextlib
import json
import shutil
import sqlite3

import msgspec
import pytest
from helpers import SAMPLES

import dicecourt
from dicecourt.tournament.store.manifest import Manifest


def sample():
    shutil.copytree(SAMPLES / "run-v1", "out", dirs_exist_ok=True)
    with contextlib.closing(sqlite3.connect("out/run.sqlite")) as database:
        return json.loads(database.execute("SELECT json FROM manifest").fetchone()[0])


def store(manifest):
    with contextlib.closing(sqlite3.connect("out/run.sqlite")) as database, database:
        database.execute("UPDATE manifest SET json = ?", [json.dumps(manifest)])


def test_it_is_written_as_it_was_stored():
    stored = sample()
    written = json.loads(msgspec.json.encode(msgspec.convert(stored, Manifest)))
    assert written == stored | {"schedule": stored["schedule"] | {"settling": None}}


def test_a_missing_key_is_damage():
    whole = sample()
    keys = [(part, key) for part in ("identity", "sources") for key in whole[part]]
    for part, key in keys:
        store(whole | {part: {name: value for name, value in whole[part].items() if name != key}})
        with pytest.raises(dicecourt.DicecourtError, match="damaged"):
            dicecourt.load_results("out")


def test_a_schedule_that_disagrees_is_damage():
    whole = sample()
    store(whole | {"schedule": whole["schedule"] | {"gauntlet": True}})
    with pytest.raises(dicecourt.DicecourtError, match="damaged"):
        dicecourt.load_results("out")


def test_flags_that_a_python_caller_gave_as_other_values_still_open():
    whole = sample()
    store(whole | {"identity": whole["identity"] | {"--sandbox": None, "--isolate": 0, "--move-time": 10}})
    assert dicecourt.load_results("out").games == 20


def test_every_key_is_compared():
    manifest = msgspec.convert(sample(), Manifest)
    for key in ("the board's hash", "--set", "--on-forfeit", "--adjust-luck", "--of-a-later-release"):
        other = msgspec.structs.replace(manifest, identity=manifest.identity | {key: "other"})
        (difference,) = manifest.differences(other)
        assert f"{key} is other, not " in difference
