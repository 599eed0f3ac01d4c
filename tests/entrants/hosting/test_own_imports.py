"""Each entrant runs its own code, at every level."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND

from dicecourt import Bot, DicecourtError, load_game, run_tournament
from dicecourt.core.engine.player import Forfeit
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entries.entry import Bundle, Entry, EntryChanged
from dicecourt.entrants.entries.finding import find_main
from dicecourt.entrants.hosting import sandbox
from dicecourt.entrants.hosting.limits import Limits
from dicecourt.entrants.hosting.lineup import Lineup

SANDBOX = pytest.param("sandbox", marks=pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap"))
LEVELS = ["default", "debugger", "isolate", SANDBOX]
BOT = "from dicecourt import Bot\n{}\nclass Mine(Bot):\n def __init__(self):\n  {}\n def choose(self, view):\n  {}\n"


def bot(top="", init="pass", choose="return view.legal[0]"):
    return BOT.format(top, init, choose)


def write(folder, files):
    for name, text in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path(folder).absolute()


def copied(name, files):
    root = write(f"scratch/{name}", files)
    bundle = Bundle(root, {}, True, (Path("/handed-in", name),))
    return Entry(name, path=find_main(root, ""), folder=root, bundle=bundle, is_self_contained=False)


def lone(root, *names):
    bundle = Bundle.in_place(root, [root / name for name in names])
    return Entry(names[0], path=root / names[0], bundle=bundle, is_self_contained=len(names) == 1)


def names_of(entries, level="default"):
    """Loads all, and then starts a game with each."""
    game = load_game("switchboard")
    lineup = Lineup(
        game,
        tuple(entries),
        Limits(20, 60, 1 << 30, 60),
        level in ("isolate", "sandbox"),
        level == "sandbox",
        is_debugged=level == "debugger",
    )
    loaded = []
    try:
        for index in range(len(entries)):
            loaded.append(lineup.load(index))
        for player, _ in loaded:
            player.deadline = 2**62
            player.begin(new_engine_state(game, ["a", "b"], 0), 0, 0)
    finally:
        for player, _ in loaded:
            player.close()
    return [name for _, name in loaded]


@pytest.mark.parametrize("level", LEVELS)
def test_a_folder_has_its_own_modules_and_data(level):
    def entry(n):
        check = (
            "import helpers, random, lib.deep, importlib, pickle, tempfile, mailbox; from . import near;"
            "from email.generator import random as real; assert real.randrange;"
            f"assert {{helpers.N, random.N, lib.deep.N, near.N, N, importlib.import_module('late').N}} == {{{n}}};"
            f"assert pickle.loads(b'cmodel\\nN\\n.') == {n};"
            f"assert importlib.import_module('lib.deep') is lib.deep; assert open('n.txt').read() == '{n}'"
        )
        modules = ["helpers", "random", "lib/deep", "near", "late", "model"]
        files = {f"{name}.py": f"N = {n}" for name in modules} | {"n.txt": str(n), "train.py": "raise SystemExit"}
        return copied(f"v{n}", files | {"player.py": bot("from .near import N", check)})

    here = Path.cwd()
    assert names_of([entry(1), entry(2)], level) == ["mine", "mine"]
    assert Path.cwd() == here
    assert sys.modules["random"].randrange
    assert "late" not in sys.modules
    assert not list(here.rglob("*.pyc"))


def test_several_bots_are_named_and_errors_give_the_users_path():
    with pytest.raises(DicecourtError, match=r"a\.py and b\.py each define a bot"):
        names_of([copied("two", {"a.py": bot(), "b.py": bot()})])
    with pytest.raises(Forfeit, match=r"/handed-in/bad/a\.py:2: ModuleNotFoundError: No module named 'x\.y'"):
        names_of([copied("bad", {"a.py": bot("import x.y"), "x/z.py": ""})])


def test_a_helpers_state_is_not_shared():
    root = write(".", {"a.py": bot("import seen; seen.ALL.append(1)", "assert seen.ALL == [1]"), "seen.py": "ALL = []"})
    assert len(names_of([lone(root, "a.py", "seen.py")] * 2)) == 2


def digests_at_every_level(*bots):
    """The games that these play in the worker, isolated and under a debugger. A forfeit is an error."""
    given = {"game": "ireland", "bots": bots, "seed": 5, "jobs": 1, "max_turns": 20, "strict": True}
    given["pairing"] = False  # so that each bot is loaded once
    runs = [run_tournament(**given, games=4, isolate=isolate) for isolate in (False, True)]
    ones = [run_tournament(**given, only=2, isolate=isolate) for isolate in (False, True)]
    return {each.digest for each in runs}, {each.digest for each in ones}


@pytest.mark.slow
def test_an_unhashed_neighbour_is_its_own_and_gets_a_warning(capsys):
    for n in (1, 2):
        check = f"assert pickle.loads(b'cm\\nN\\n.') == {n}; return view.legal[0]"
        write(f"v{n}", {"a.py": bot("import pickle", choose=check), "m.py": f"N = {n}"})
    assert list(map(len, digests_at_every_level("v1/a.py", "v2/a.py"))) == [1, 1]
    assert "m.py, which its entry_hash does not cover" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("when", ["top", "first choice"])
def test_lone_files_that_change_folder_read_their_own_data(when):
    move = "os.chdir(os.path.dirname(__file__))"
    for n in (1, 2):
        top = f"import os; moves = []; {move * (when == 'top')}"
        choose = f"moves or moves.append({move * (when != 'top') or 0}); assert open('n').read() == '{n}'"
        write(f"v{n}", {"a.py": bot(top, choose=f"{choose}; return view.legal[0]"), "n": str(n)})
    here = Path.cwd()
    assert list(map(len, digests_at_every_level("v1/a.py", "v2/a.py"))) == [1, 1]
    assert Path.cwd() == here


def test_only_an_entry_with_helpers_or_data_has_a_process_of_its_own(capsys):
    says = bot("import os", "print(os.getpid())")
    write(".", {"a.py": says, "b.py": says, "c.py": f"import helper\n{says}", "helper.py": "", "d/bot.py": says})
    run_tournament("ireland", ["a=a.py", "b=b.py", "c=c.py", "d=d"], games=4, jobs=1, max_turns=4, pairing=False)
    pids = dict(line.split() for line in capsys.readouterr().err.splitlines())
    assert pids["[a]"] == pids["[b]"]
    assert len(set(pids.values())) == 3


def test_lone_files_that_change_the_search_path_get_their_own_modules():
    for n in (1, 2):
        top = f"import sys, os; getattr(sys, 'path').insert(0, os.path.dirname(__file__) + '/lib'); import deep{n}"
        check = f"import importlib.util; assert not importlib.util.find_spec('deep{3 - n}')"
        write(f"v{n}", {"a.py": bot(top, check), f"lib/deep{n}.py": ""})
    search_path = list(sys.path)
    run_tournament("ireland", ["v1/a.py", "v2/a.py"], games=2, jobs=1, max_turns=4, pairing=False, strict=True)
    assert sys.path == search_path


def test_plugin_folders_have_their_own_neighbours():
    for n in (1, 2):
        text = bot("import _n", "import _n as late; assert late is _n") + " name = f'p{_n.N}'\n"
        write(f"p{n}", {"same.py": text, "_n.py": f"N = {n}"})
    results = run_tournament(
        "switchboard", ["p1", "p2"], plugins=["p1", "p2"], games=2, jobs=1, pairing=False, strict=True
    )
    assert results.digest


@pytest.mark.parametrize("isolate", [False, True])
def test_an_edit_stops_the_run(isolate):
    edit = "open(helper.__file__, 'a').write('#'); return view.legal[0]"
    write(".", {"a.py": bot("import helper", choose=edit), "helper.py": ""})
    with pytest.raises(EntryChanged, match=r"helper\.py was changed"):
        run_tournament("switchboard", ["a.py", "random"], games=2, jobs=1, isolate=isolate, skip_broken=True)


def test_one_seed_gives_one_digest_whatever_the_order_of_sets(monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    write(".", {"a.py": bot(choose="return next(iter({str(action) for action in view.legal}))")})
    command = [*COMMAND, "run", "ireland", "a.py", "random", "--games=2", "--seed=3", "--jobs=1", "--format=json"]
    digests = {json.loads(subprocess.check_output(command))["digest"]}
    for isolate in (False, True):
        digests.add(run_tournament("ireland", ["a.py", "random"], games=2, seed=3, jobs=1, isolate=isolate).digest)
    assert len(digests) == 1
    assert "PYTHONHASHSEED" not in os.environ


class First(Bot):
    def choose(self, view):
        return view.legal[0]


@pytest.mark.slow
def test_a_class_from_a_test_or_a_script_can_be_isolated():
    assert names_of([Entry("first", bot=First)], "isolate") == ["first"]
    run = "dicecourt.run_tournament('ireland', [Mine, 'random'], games=2, jobs=1, isolate=True, strict=True)"
    write(
        ".",
        {
            "good.py": f"{bot('import dicecourt')}if __name__ == '__main__': {run}",
            "bad.py": bot("import dicecourt") + run,
        },
    )
    subprocess.run([sys.executable, "good.py"], check=True)
    assert b"starts a run when imported" in subprocess.run([sys.executable, "bad.py"], capture_output=True).stderr


@pytest.mark.parametrize("level", [SANDBOX])
def test_a_sandbox_hides_an_imported_rival_and_names_a_signal(level):
    root = write(".", {"a.py": bot("import b"), "b.py": bot("import multiprocessing; multiprocessing.Lock()")})
    assert names_of([lone(root, "b.py")], level) == ["mine"]
    with pytest.raises(Forfeit, match=r"--sandbox hid .*b\.py"):
        names_of([lone(root, "a.py", "b.py"), lone(root, "b.py")], level)
    with pytest.raises(Forfeit, match="signal 11"):
        names_of([copied("c", {"c.py": bot("import ctypes; ctypes.string_at(0)")})], level)


def test_an_old_bubblewrap_is_refused(monkeypatch):
    root = write("bin", {"bwrap": "#!/bin/sh\necho bubblewrap 0.6.1"})
    (root / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(root))
    with pytest.raises(DicecourtError, match=r"0\.8 or later, not bubblewrap 0\.6\.1"):
        sandbox._bubblewrap.__wrapped__()
