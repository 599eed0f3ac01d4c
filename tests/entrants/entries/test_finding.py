import os
from pathlib import Path

import pytest
from awkward import ARCHIVES, WRONG, bot, tar_of, zip_of
from helpers import cli, cli_json, row_of
from msgspec.structs import replace

from dicecourt import DicecourtError
from dicecourt.entrants.entries import copying
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.games.catalog import Catalog


def resolve(data, name="a.zip"):
    Path(name).write_bytes(data)
    resolver = Resolver("ireland", Catalog(()), Path.cwd(), print)
    entry = resolver.resolve(name)
    return entry, entry.path and entry.path.read_text()


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": bot(1), "bot_old.py": WRONG, "main.py": WRONG},
        {"notes.txt": "", "x/bot.py": bot(1), "x/bot_v1.py": WRONG, "x/old/bot.py": WRONG},
        {"test_mine.py": WRONG, "src/mine.py": bot(1), "tests/helper.py": WRONG},
        {"a.pdf": "", "p/bot.toml": "main = 'b.py'", "p/a.py": WRONG, "p/b.py": bot(1)},
        {"bot.py": bot(1), "starter.zip": zip_of({"bot.py": WRONG})},
    ],
)
def test_the_bot_is_found(files):
    assert resolve(zip_of(files))[1] == bot(1)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"v1.py": WRONG, "v2.py": WRONG}, 'v1.py and v2.py each define a bot; .*main = "v1.py"'),
        ({"old/bot.py": WRONG, "src/player.py": WRONG}, "old/bot.py and src/player.py each"),
        ({"draft/a.py": WRONG, "c/bot.toml": "run = 'x'"}, "draft/a.py and c/bot.toml each"),
        ({"bot.py": WRONG, "data": Path("../secret")}, "leads outside it, to '../secret'; put a copy"),
        ({"bot.py": WRONG, "a": Path("."), "a/b": Path("../x")}, "clashes"),
    ],
)
def test_where_two_could_be_meant_both_are_named(files, message):
    with pytest.raises(DicecourtError, match=message):
        resolve(zip_of(files))


def test_limits_hold_across_nested_archives(monkeypatch):
    data = zip_of({"bot.py": WRONG})
    assert resolve(tar_of({"x.zip": data}), "a.tgz")[0].digest == resolve(data)[0].digest
    for _ in range(7):
        data = zip_of({"x.zip": data})
    with pytest.raises(DicecourtError, match="50 folders deep"):
        resolve(data)
    monkeypatch.setattr(copying, "MAX_FILES", 5)
    with pytest.raises(DicecourtError, match="limit of 5 files"):
        resolve(zip_of({"a": "", "b": "", "c": "", "x.zip": zip_of({"bot.py": WRONG, "d": ""})}))


@pytest.mark.parametrize("limit", [500, pytest.param(copying.MAX_FILES, marks=pytest.mark.slow)])
def test_links_cannot_multiply_without_end(limit, monkeypatch):
    monkeypatch.setattr(copying, "MAX_FILES", limit)
    links = {f"d{n}/{side}": Path(f"../d{n + 1}") for n in range(30) for side in "ab"}
    with pytest.raises(DicecourtError, match=f"limit of {limit:,}"):
        resolve(zip_of(links | {"d30/x": "", "bot.py": WRONG}))


# As release 1.1 hashed them, on Python 3.11.
@pytest.mark.parametrize(
    ("files", "digest"),
    [
        (
            {"top/bot.py": WRONG, "top/d/x": "1", "top/l": Path("d"), "top/m": Path("l/x"), "top/e/": ""},
            "ed158add6cf5ce55",
        ),
        ({"a.pdf": "", "p/bot.toml": "main = 'b.py::Mine'", "p/b.py": WRONG}, "681580c70d6e7316"),
        ({".metadata/x": "", "p/bot.py": WRONG}, "b38c98e03185ea5a"),
    ],
)
def test_hashes_have_not_changed(files, digest):
    assert resolve(zip_of(files))[0].digest.startswith(digest)


def test_a_hash_that_depended_on_the_python_is_still_accepted(monkeypatch):
    name, data = ARCHIVES[8]
    entry = resolve(data, name)[0]
    assert "шаг.txt" in entry.bundle.files
    assert entry.other_digests[0].startswith("f8dc3e2aca084eff")
    run = "run", "ireland", name, "random", "--max-turns", 4, "--jobs", 1, "--no-pairing", "--out", "out"
    with monkeypatch.context() as patch:
        patch.setattr(Entry, "known_by", lambda self, _: replace(self, digest=(*self.other_digests, self.digest)[0]))
        cli(*run, "--games", 2)
    assert row_of(cli_json(*run, "--games", 4), "Пётр")["entry_hash"] == entry.other_digests[0]


def test_a_project_beside_a_report_starts_where_its_files_are():
    entry = resolve(zip_of({"report.pdf": "", "p/bot.py": bot(1, "open('cache/x', 'w')"), "p/cache/": ""}))[0]
    assert entry.folder == entry.path.parent != entry.bundle.root


def test_a_name_in_the_wrong_case_is_explained():
    Path("a.zip").write_bytes(zip_of({"bot.py": bot(1, r"open('Data\\Step.txt')"), "data/step.txt": ""}))
    assert "the entry has data/step.txt" in cli("run", "ireland", "a.zip", "random", status=2).stderr


def test_a_class_and_parameters_follow_a_name_with_colons():
    os.mkdir("12:30")
    Path("12:30/a=b.py").write_text(bot(1) + "    def __init__(self, depth): pass\n")
    entry = Resolver("ireland", Catalog(()), Path.cwd(), print).resolve("x=12:30/a=b.py::Mine:depth=2")
    assert (entry.label, entry.path.name, entry.class_name, entry.parameters) == ("x", "a=b.py", "Mine", {"depth": 2})
