import hashlib
import os
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, need, start, wait_until, write_bot

from dicecourt import DicecourtError, run_tournament
from dicecourt.catalog import Catalog
from dicecourt.cli.config import with_config
from dicecourt.entries import building, copying
from dicecourt.entries.resolving import Resolver
from dicecourt.hosting.sandbox import confined_build


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def resolver(**more):
    return Resolver("ireland", Catalog(()), Path.cwd(), print, **more)


def zipped(files):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "a.zip"


def test_a_folder_and_its_zip_have_the_documented_digest():
    Path("a b").mkdir()
    for name in ("bot.py", "é", ".DS_Store"):
        Path("a b", name).touch()
    empty = hashlib.sha256().hexdigest()
    files = f'[["bot.py","{empty}"],["\\u00e9","{empty}"]]'
    recipe = f'{{"class":"","command":[],"files":{files},"main":"bot.py","parameters":{{}}}}'
    archive = zipped({"top\\bot.py": "", "top/e\u0301": "", "__MACOSX/._x": "x"})
    assert {resolver().resolve(each).digest for each in ("a b", archive)} == {
        hashlib.sha256(recipe.encode()).hexdigest()
    }
    root = resolver().resolve("a b").bundle.root
    assert not root.exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../x.py": ""}, "leads outside"),
        ({"a": "", "./a": ""}, "twice"),
        ({"a": "0" * 2_000_000}, "limit of 1 MiB"),
        ({str(n): "" for n in range(10_001)}, "10,000 files"),
        ({"bot.toml": "main = '../x.py'"}, "inside the entry"),
        ({"bot.toml": "biuld = ''"}, "did you mean build"),
        ({"bot.toml": "build = 'echo oops; exit 3'"}, "status 3\noops"),
        ({"bot.toml": "build = 'sleep 60'"}, "limit of 1 s"),
        ({"bot.toml": "build = 'ln -s ../.. up'"}, "leads outside"),
    ],
)
def test_refusals(files, message, monkeypatch):
    monkeypatch.setattr(copying, "MAX_BYTES", 1 << 20)
    monkeypatch.setattr(building, "BUILD_SECONDS", 1)
    with pytest.raises(DicecourtError, match=message):
        resolver().resolve(zipped(files))


def test_a_revision_has_its_own_helpers():
    write_bot("a/bot.py", top="def later():\n    from lib import pick")
    Path("a/lib").mkdir()
    Path("a/lib/pick.py").write_text("x = 1")
    for words in ("init", "add a", "-c user.name=a -c user.email=a@b commit -m a"):
        subprocess.run([need("git"), *words.split()], check=True)
    before = [resolver().resolve(each).digest for each in ("a", "a/bot.py")]
    Path("a/lib/pick.py").write_text("x = 2")
    assert [resolver().resolve(f"git:HEAD:{each}").digest for each in ("a", "a/bot.py")] == before
    assert resolver().resolve("a/bot.py").digest != before[1]


def test_a_build_is_cached_and_a_confined_one_stays_inside():
    need("bwrap")
    archive = zipped({"bot.py": "", "bot.toml": f"build = 'echo x >> {os.getcwd()}/count; true'"})
    for sandbox in (True, False, False):
        resolver(confine=confined_build if sandbox else None).resolve(archive)
    assert Path("count").read_text() == "x\n"


@pytest.mark.parametrize(("language", "compiler"), [("c", "cc"), ("java", "javac")])
def test_the_examples_build_confined_and_play(language, compiler):
    need(compiler), need("bwrap")
    entry = str(ROOT / "plugins" / language)
    digest = resolver(confine=confined_build).resolve(entry).digest
    rows = run_tournament("ireland", [entry, "random"], games=2, jobs=1, max_turns=30).standings
    assert (f"{language}-bot", 0, digest) in [(row.name, row.forfeits, row.entry_hash) for row in rows]


def test_patterns_and_clashing_labels():
    write_bot("entries/a/bot.py")
    shutil.make_archive("entries/a", "zip", "entries/a")
    Path("entries/__pycache__").mkdir()
    Path("cup.toml").write_text("bots = ['entries/*']")
    with pytest.warns(UserWarning, match="a.zip plays as a_2"):
        run_tournament(
            "ireland", with_config("run", (), {"config": "cup.toml"}, ())["bots"], games=2, jobs=1, max_turns=5
        )
    Path("cup.toml").write_text("bots = ['nobody/*']")
    with pytest.raises(DicecourtError, match="matches nothing"):
        with_config("run", (), {"config": "cup.toml"}, ())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_removes_its_copies(number):
    scratch, begun = Path("scratch").absolute(), Path("begun").absolute()
    scratch.mkdir()
    archive = zipped({"bot.py": "", "bot.toml": f"build = 'touch {begun}; sleep 60'"})
    with start("run", "ireland", archive, "random", env=os.environ | {"TMPDIR": str(scratch)}) as run:
        wait_until(begun.exists)
        assert list(scratch.iterdir())
        run.send_signal(number)
        assert run.wait(20) == 128 + number
    assert not list(scratch.iterdir())


def test_a_file_and_its_revision_are_told_apart_by_the_revision():
    write_bot("mine.py")
    for words in ("init", "add mine.py", "-c user.name=a -c user.email=a@b commit -m a"):
        subprocess.run([need("git"), *words.split()], check=True)
    results = run_tournament("ireland", ["mine.py", "git:HEAD:mine.py"], games=2, seed=1)
    assert results.setup.labels == ["mine", "mine_HEAD"]
