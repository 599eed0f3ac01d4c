"""Twenty-five entries as students hand them in, from one config."""

import shutil
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, cli, cli_json, need, write_bot

PICK = "return view.legal[({}) % len(view.legal)]"
HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"
# Each style's files. Every entry has a step of its own, so that running another's helper or data changes its games.
STYLES = {
    "helper": ("import utils", "utils.STEP * view.turns", {"utils.py": "STEP = {step}"}),
    "lazy": ("", "__import__('utils').STEP * view.turns", {"utils.py": "STEP = {step}"}),
    "relative": ("from . import utils", "utils.STEP * view.turns", {"utils.py": "STEP = {step}"}),
    "package": ("from lib.deep import STEP", "STEP * view.turns", {"lib/deep.py": "STEP = {step}"}),
    "data": ("STEP = int(open('step.txt').read())", "STEP * view.turns", {"step.txt": "{step}"}),
    "weights": (f"import numpy\n{HERE}W = numpy.load(HERE / 'weights.npy')", "int(W.sum()) * view.turns", {}),
}


def write_folder(folder, style, step, main="bot.py"):
    top, choice, files = STYLES[style]
    write_bot(folder / main, PICK.format(choice), top=top)
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text.format(step=step))
    np.save(folder / "weights.npy", np.ones(step))
    return folder


def write_zip(path, folder, prefix="", separator="/", junk=()):
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.writestr((prefix + file.relative_to(folder).as_posix()).replace("/", separator), file.read_bytes())
        for name in junk:
            archive.writestr(name, b"\0\5\x16\7")


def write_python_entries(entries):
    folders = [
        "Zoë Byrne",
        "seán",
        "team 3",
        "李明",
        "o'neill",
        "final (2)",
        "mia",
        "noor",
        "pat",
        "quin",
        "rua",
        "sam",
    ]
    for step, (name, style) in enumerate(zip(folders, [*STYLES] * 2, strict=True), 1):
        write_folder(entries / name, style, step, ("bot.py", "main.py", "my_player.py")[step // 5])
    (entries / "sam" / "bot.toml").write_text('name = "Samantha"\nmain = "my_player.py::Mine"\n')
    zips = {
        "windows": ("package", {"separator": "\\"}),
        unicodedata.normalize("NFD", "Éabha"): ("helper", {"prefix": "Éabha/", "junk": ["__MACOSX/Éabha/._bot.py"]}),
        "project-main": ("weights", {"prefix": "project-main/"}),
        "two words": ("data", {"junk": [".DS_Store"]}),
        "lazy": ("lazy", {}),
    }
    for step, (name, (style, how)) in enumerate(zips.items(), 13):
        write_zip(entries / f"{name}.zip", write_folder(Path("unzipped", str(step)), style, step), **how)
    for step, name in enumerate(["alone", "Niamh Ní", "último", "vic", "wen"], 18):
        write_bot(entries / f"{name}.py", PICK.format(f"{step} * view.turns"))


def play(*more):
    config = 'game = "ireland"\nbots = ["entries/*"]\nplayers = 2\nmax-turns = 4\nseed = 1\npairing = false\n'
    Path("class.toml").write_text(f'{config}gauntlet = true\ngames = 2\nstrict = true\nlog = "log.txt"\n')
    return cli_json("run", "--config", "class.toml", *more), Path("log.txt").read_text()


@pytest.mark.slow
def test_they_play_under_the_sandbox_and_the_python_ones_alike_at_every_level(tmp_path, monkeypatch):
    need("bwrap"), need("node"), need("cc"), need("javac")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    entries = Path("entries")
    write_python_entries(entries)
    (shared, log), (isolated, isolated_log) = play(), play("--isolate", "--jobs", 1)
    assert log == isolated_log
    assert shared["digest"] == isolated["digest"]

    # Named to come last, so that the others keep their games.
    shutil.copytree(ROOT / "plugins" / "c", entries / "龠c")
    shutil.copytree(ROOT / "plugins" / "java", entries / "龠java")
    shutil.copytree(ROOT / "plugins" / "javascript", entries / "龠javascript")
    (entries / "龠javascript" / "bot.toml").write_text('run = "node bot.js"\n')
    results, sandboxed_log = play("--sandbox", "--jobs", 1)
    rows = results["standings"]
    assert len(rows) == len({row["entry_hash"] for row in rows}) == 25
    assert all(row["games"] for row in rows)
    assert {"Zoë_Byrne", "Éabha", "Samantha", "project-main", "李明"} <= {row["name"] for row in rows}
    assert set(log.split("game: ")) < set(sandboxed_log.split("game: "))
    assert "0 illegal" in cli("check", "log.txt").stdout
