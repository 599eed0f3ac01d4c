import hashlib
import json
import os
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import psutil
import pytest
from helpers import ROOT, need, start, wait_until, write_bot

from dicecourt import DicecourtError, run_tournament
from dicecourt.cli.config import with_config
from dicecourt.entrants.entries import building, copying
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.entrants.hosting.sandbox import BuildSandbox
from dicecourt.games.catalog import Catalog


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
    Path("a b/bot.py").write_text(code := "class A(B): pass")
    empty = hashlib.sha256().hexdigest()
    files = f'[["bot.py","{hashlib.sha256(code.encode()).hexdigest()}"],["\\u00e9","{empty}"]]'
    recipe = f'{{"class":"","command":[],"files":{files},"main":"bot.py","parameters":{{}}}}'
    archive = zipped({"top\\bot.py": code, "top/e\u0301": "", "__MACOSX/._x": "x"})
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
        ({"bot.toml": "build = 'echo error: lost; seq 9000; exit 1'"}, r"(?s)error: lost.*9000"),
        ({"a/x.zip": "", "b/y.tgz": ""}, "a/x.zip and b/y.tgz could each hold the bot"),
        ({"x.zip": "not a zip"}, "in 'x.zip': it is not a sound zip"),
        ({"bot.py.txt": ""}, "has .txt added to its name"),
        ({"bot.rar": ""}, "cannot be unpacked"),
    ],
)
def test_refusals(files, message, monkeypatch):
    monkeypatch.setattr(copying, "MAX_BYTES", 1 << 20)
    with pytest.raises(DicecourtError, match=message):
        resolver().resolve(zipped(files))


def test_a_build_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.1)
    with pytest.raises(DicecourtError, match=r"limit of 0\.1 s"):
        resolver().resolve(zipped({"bot.toml": "build = 'sleep 60'"}))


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
    archive = zipped({"bot.py": "class A(B): pass", "bot.toml": f"build = 'echo x >> {os.getcwd()}/count; true'"})
    for sandbox in (True, False, False):
        resolver(confinement=BuildSandbox() if sandbox else None).resolve(archive)
    assert Path("count").read_text() == "x\n"


def test_what_an_unfinished_build_left_is_removed_though_it_is_read_only():
    archive = zipped({"bot.py": "class A(B): pass", "bot.toml": "build = 'true'"})
    kept = resolver().resolve(archive).bundle.built_in
    (kept.parent / ".done").unlink()
    (kept / "left/over").mkdir(parents=True)
    (kept / "left").chmod(0o500)
    resolver().resolve(archive)
    assert not (kept / "left").exists()


@pytest.mark.parametrize(("language", "compiler"), [("c", "cc"), pytest.param("java", "javac", marks=pytest.mark.slow)])
def test_the_examples_build_confined_and_play(language, compiler):
    need(compiler), need("bwrap")
    entry = str(ROOT / "plugins" / language)
    digest = resolver(confinement=BuildSandbox()).resolve(entry).digest
    rows = run_tournament("ireland", [entry, "random"], games=2, jobs=1, max_turns=30).standings
    assert (f"{language}-bot", 0, digest) in [(row.name, row.forfeits, row.entry_hash) for row in rows]


def test_patterns_and_clashing_labels():
    write_bot("entries/a/bot.py")
    shutil.make_archive("entries/a", "zip", "entries/a")
    Path("entries/__pycache__").mkdir()
    Path("cup.toml").write_text("bots = ['entries/*']")
    with pytest.warns(UserWarning, match="a.zip plays as a_2"):
        run_tournament(
            "ireland",
            with_config("run", (), {"config": "cup.toml"}, ())["bots"],
            games=2,
            jobs=1,
            max_turns=5,
            pairing=False,
        )
    Path("cup.toml").write_text("bots = ['nobody/*']")
    with pytest.raises(DicecourtError, match="matches nothing"):
        with_config("run", (), {"config": "cup.toml"}, ())


@pytest.mark.parametrize(
    "number", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow), signal.SIGKILL]
)
def test_a_stopped_run_ends_its_build_and_removes_its_copies(number):
    scratch, begun = Path("scratch").absolute(), Path("begun").absolute()
    scratch.mkdir()
    archive = zipped({"bot.py": "", "bot.toml": f"build = 'echo $$ > {begun}; exec sleep 60'"})
    with start("run", "ireland", archive, "random", env=os.environ | {"TMPDIR": str(scratch)}) as run:
        build = psutil.Process(int(wait_until(lambda: begun.exists() and begun.read_text())))
        assert list(scratch.iterdir())
        run.send_signal(number)
        assert run.wait(20) in (128 + number, -number)
    wait_until(lambda: not list(scratch.iterdir()), 10)
    wait_until(lambda: not build.is_running() or build.status() == "zombie", 10)


def test_a_file_and_its_revision_are_told_apart_by_the_revision():
    write_bot("mine.py")
    for words in ("init", "add mine.py", "-c user.name=a -c user.email=a@b commit -m a"):
        subprocess.run([need("git"), *words.split()], check=True)
    results = run_tournament(
        "ireland", ["mine.py", "git:HEAD:mine.py"], games=2, seed=1, max_turns=4, jobs=1, pairing=False
    )
    assert results.setup.labels == ["mine", "mine_HEAD"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("head -c 3000000 /dev/zero > a; true", "on disk"),
        ("for n in 1 2 3; do head -c 900000 /dev/zero > $n; done; sleep 20", "on disk"),
        ("python3 -c 'import time; x = b\"x\" * 200_000_000; time.sleep(20)'", "100 MB of memory"),
        ("./make.sh", "--sandbox hid .*/tools/unusual-compiler: name it in the build command"),
    ],
)
def test_a_confined_build_has_limits(command, message, monkeypatch):
    need("bwrap")
    Path("tools").mkdir()
    Path("tools/unusual-compiler").touch(0o755)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{Path('tools').absolute()}")
    monkeypatch.setattr(building, "BUILD_DISK_BYTES", 2 << 20)
    sandbox = BuildSandbox()
    sandbox.memory = 100 << 20
    with pytest.raises(DicecourtError, match=message):
        resolver(confinement=sandbox).resolve(
            zipped({"bot.toml": f"build = {json.dumps(command)}", "make.sh": "#!/bin/sh\r\nunusual-compiler\r\n"})
        )
