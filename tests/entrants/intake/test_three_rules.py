"""`intake`'s rules as properties, over seeded terms in which a class hands in, and calls are stopped."""

import contextlib
import errno
import io
import itertools
import os
import random
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from awkward import bot, zip_of
from downloads import playing, rows, tree

from dicecourt.entrants.intake.matching import NEW
from dicecourt.entrants.intake.taking import intake

NAMES = ["Ann Lee", "Ann Lee", ".NET Fans", "Zoë", "ตัว", "O'Neill", "=1+1", "greedy", "Bob Ray"]
STRAYS = [".DS_Store", "__MACOSX/x", "grades.csv", ".hidden/notes.txt"]


@dataclass(eq=False)
class Person:
    name: str
    id: int
    code: int | None = None  # None if their hand-in has no file
    label: str = ""


class Term:
    """A class on one platform. It knows who is who, which `intake` must work out."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.platform = ["moodle", "canvas", "blackboard", "plain"][seed % 4]
        self.numbers = itertools.count(100)
        self.people = []
        self.week = 0

    def next_download(self):
        """Let a week pass. Return those in its download, each with the name at its top."""
        chance = self.chance
        self.week += 1
        self.people += [Person(chance.choice(NAMES), next(self.numbers)) for _ in range(chance.randint(1, 2))]
        is_renumbered = self.platform == "moodle" and chance.random() < 0.3
        for person in self.people:
            if not person.label or chance.random() < 0.4:
                person.code = next(self.numbers) if chance.random() < 0.85 else None
            if is_renumbered or (self.platform == "canvas" and chance.random() < 0.1):
                person.id = next(self.numbers)
        # In a new assignment, a newcomer cannot be told from an absent namesake.
        is_whole = self.platform == "moodle"
        present = [person for person in self.people if is_whole or not person.label or chance.random() < 0.85]
        files = dict.fromkeys(chance.sample(STRAYS, 2), "")
        for person in present:
            files |= self.files_of(person)
        Path("download.zip").write_bytes(zip_of(files))
        return present, files

    def files_of(self, person):
        code = None if person.code is None else bot(person.code)
        if self.platform == "moodle":
            start = f"{person.name}_{person.id}_assignsubmission"
            return {f"{start}_file/bot.py": code} if code else {f"{start}_onlinetext/text.html": ""}
        if self.platform == "canvas":
            start = "".join(letter for letter in person.name.lower() if letter.isalpha() or not letter.isascii())
            return {f"{start}_{person.id}_7_bot-1.py": code} if code else {f"{start}_{person.id}_link.html": ""}
        if self.platform == "blackboard":
            start = f"Cup_{person.id}_attempt_2026-01-{self.week:02}-10-00-00"
            return {f"{start}.txt": f"Name: {person.name} ({person.id})"} | ({f"{start}_bot.py": code} if code else {})
        return {f"{person.id}/bot.py": code} if code else {f"{person.id}/": ""}


def call(out="class", answers=None):
    return intake(Path("download.zip"), Path(out), lambda _: None, "names", answers or {})


@pytest.mark.parametrize("seed", range(24))
def test_all_is_accounted_for_and_each_enters_once_with_their_newest(seed):
    term = Term(seed)
    for _ in range(5):
        present, files = term.next_download()
        before = {row["label"]: playing(key) for key, row in rows().items()} if term.week > 1 else {}
        found = call()
        assert {each.name for each in found.left_out} == {name.split("/")[0] for name in files if name in STRAYS}
        assert len(found.hand_ins) + len(found.doubts) == len(present)

        doubted = [person for person in present if str(person.id) in {each.id for each in found.doubts}]
        now = {row["label"]: playing(key) for key, row in rows().items()}
        for person in term.people:
            if person.label and (person in doubted or person not in present):
                assert now[person.label] == before[person.label]
        assert not call(answers={str(person.id): person.label or NEW for person in doubted}).doubts

        for person in present:
            label = rows()[str(person.id)]["label"]
            assert person.label in ("", label)
            person.label = label
            code = playing(str(person.id))
            assert "class " not in code if person.code is None else code == bot(person.code)
        assert Counter(row["label"] for row in rows().values()) == Counter(person.label for person in term.people)


class Killed(BaseException):
    pass


def stopped_call(step, is_killed, monkeypatch):
    """Call `intake` with a failure at one of its changes to the disk. Say whether it came to that change."""
    steps = itertools.count()
    has_failed = False

    def failing(function, changes=lambda *_, **__: True):
        def wrapper(*arguments, **options):
            nonlocal has_failed
            # After a kill nothing more is done, not even the clearing up.
            if changes(*arguments, **options) and (next(steps) == step or (has_failed and is_killed)):
                has_failed = True
                raise Killed if is_killed else OSError(errno.ENOSPC, "No space left on device")
            return function(*arguments, **options)

        return wrapper

    with monkeypatch.context() as patch:
        for name in ("rename", "replace", "mkdir"):
            patch.setattr(os, name, failing(getattr(os, name), lambda path, *_, **__: "class" in str(path)))
        patch.setattr(os, "unlink", failing(os.unlink, lambda path, **_: "class/" in str(path)))
        patch.setattr(io, "open", failing(io.open, lambda path, mode="r", *_, **__: mode[0] in "wx"))
        with contextlib.suppress(Killed, OSError):
            call()
    return has_failed


@pytest.mark.parametrize("is_killed", [True, False])
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))])
def test_stopped_at_any_point_and_run_again_it_ends_as_an_unbroken_call(seed, is_killed, monkeypatch):
    term = Term(seed)
    Path("whole").mkdir()
    for _ in range(3):
        term.next_download()
        shutil.rmtree("before", ignore_errors=True)
        shutil.copytree("whole", "before")
        call("whole")
        for step in itertools.count():
            shutil.rmtree("class", ignore_errors=True)
            shutil.copytree("before", "class")
            if not stopped_call(step, is_killed, monkeypatch):
                break
            stopped_call(term.chance.randrange(8), is_killed, monkeypatch)  # the recovery may be stopped too
            call()
            assert tree("class") == tree("whole"), step
        assert step > 8
