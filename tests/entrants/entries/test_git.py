import os
import subprocess
from pathlib import Path

import pytest
from awkward import bot
from helpers import need

from dicecourt import DicecourtError
from dicecourt.entrants.entries import copying
from dicecourt.entrants.entries.labels import choose_labels
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.games.catalog import Catalog


def git(words, folder="."):
    options = ["-c", "user.name=a", "-c", "user.email=a@b", "-c", "protocol.file.allow=always"]
    subprocess.run([need("git"), *options, *words.split()], cwd=folder, check=True, capture_output=True)


def commit(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    for words in ("init -b main", "add -A", "commit -m a"):
        git(words, folder)


def code(source, prompt="."):
    resolver = Resolver("ireland", Catalog(()), Path(prompt).absolute(), print)
    return resolver.resolve(source).path.read_text()


@pytest.fixture
def pinned():
    """`course` pins `bots` at step 1, though the submodule's own main has gone on to step 2."""
    commit("bots", {"bot.py": bot(1)})
    commit("course", {"notes": ""})
    git("submodule add ../bots bots", "course")
    git("commit -m pin", "course")
    commit("course/bots", {"bot.py": bot(2)})


def test_a_submodule_is_taken_at_the_pinned_commit(pinned):
    for path in ("bots/bot.py", "bots", "."):
        assert code(f"git:main:{path}", "course") == bot(1)
    assert code("git:main:course/bots/bot.py") == bot(1)
    assert code("git:main:bot.py", "course/bots") == bot(2)
    git("branch only-here", "course/bots")
    with pytest.raises(DicecourtError, match="course has no revision 'only-here'"):
        code("git:only-here:bots/bot.py", "course")


def test_a_submodule_that_is_not_there_is_refused(pinned):
    git("clone course copy")
    with pytest.raises(DicecourtError, match="git submodule update --init"):
        code("git:main:bots/bot.py", "copy")


def test_a_hook_a_worktree_and_a_bare_repository(monkeypatch):
    commit("a", {"v/mine.py": bot(1)})
    git("worktree add ../b", "a")
    commit("b", {"v/mine.py": bot(2)})
    commit("a/student", {"mine.py": bot(3)})
    git("clone --bare a bare")
    assert [code("git:HEAD:v/mine.py", each) for each in ("a", "b", "bare")] == [bot(1), bot(2), bot(1)]
    monkeypatch.chdir("a")
    monkeypatch.setenv("GIT_DIR", ".git")
    assert [code(f"git:HEAD:{each}") for each in ("v/mine.py", "student/mine.py")] == [bot(1), bot(3)]
    assert code("git:main@{2099-01-01 10:00:00}:v/mine.py") == bot(1)


def test_a_time_in_a_revision_is_whole_in_the_label_and_no_part_of_the_path():
    commit(".", {"mine.py": bot(1)})
    resolver = Resolver("ireland", Catalog(()), Path().absolute(), print)
    first, second = (resolver.resolve(f"git:main@{{2099-01-01 10:{minute}}}:mine.py") for minute in (15, 45))
    labels = choose_labels([first, second], ["Mine", "Mine"], [], print)
    assert labels == ["Mine_main__2099-01-01_10_15_", "Mine_main__2099-01-01_10_45_"]
    assert choose_labels([second], ["Mine"], [[("ann", first.source)]], print) == ["ann"]


def test_a_path_from_the_top_and_a_link_at_the_revision():
    os.symlink("v1", "current")
    commit(".", {"mine.py": bot(1), "v1/mine.py": bot(2), "v1/other.py": bot(3)})
    os.remove("current")
    assert code("git:HEAD:current/mine.py") == code("git:HEAD:./mine.py", "v1") == bot(2)
    assert code("git:HEAD:v1/other.py", "v1") == bot(3)
    with pytest.raises(DicecourtError, match=r"both here and at the top; write \./mine.py, or \.\./mine.py"):
        code("git:HEAD:mine.py", "v1")


def test_files_that_the_bot_does_not_use_never_matter(monkeypatch):
    os.symlink("model.bin", "to-lfs")
    os.symlink("/etc", "outside")
    pointer = "version https://git-lfs.github.com/spec/v1\n"
    games = {f"games/{n}.txt": "" for n in range(9)}
    commit(".", {"mine.py": (mine := bot(1, "import util")), "util.py": "", "model.bin": pointer, **games})
    assert code("git:HEAD:mine.py") == code("git:HEAD:.") == mine
    digest = Resolver("ireland", Catalog(()), Path.cwd(), print).resolve("mine.py").digest
    monkeypatch.setattr(copying, "MAX_FILES", 5)
    assert Resolver("ireland", Catalog(()), Path.cwd(), print).resolve("git:HEAD:mine.py").digest == digest
    commit(".", {"util.py": "open('model.bin')"})
    with pytest.raises(DicecourtError, match=r"'model\.bin' is kept in Git LFS"):
        code("git:HEAD:.")
