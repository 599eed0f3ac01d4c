"""A player learns what it may know, and no more."""

import itertools
import json
import pickle
import random
import socket
import sys
from pathlib import Path

import msgspec
import pytest
from helpers import GAMES, PIG, ROOT, cli, cli_json, decisions, game_of, need, row_of, write_bot
from secret_worlds import SECRETS, twin_decisions

from dicecourt.core.state import new_engine_state, state_around
from dicecourt.core.view import as_message
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.limits import HostSettings
from dicecourt.entrants.hosting.program import ProgramPlayer

RECORDER = """
import json, sys
with open(sys.argv[1], "a") as record:
    print('{"type": "launch"}', file=record)
    for line in sys.stdin:
        print(line, end="", file=record, flush=True)
        if (message := json.loads(line))["type"] == "choose":
            print(message["legal"][-1 if "pass" in message["legal"] else 0], flush=True)
"""


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("secret", SECRETS)
def test_games_that_differ_only_in_secrets_give_identical_views(secret, players):
    compared = 0
    for seed in range(12):
        for one, other in twin_decisions(secret, players, seed):
            assert one.dump() != other.dump()
            assert one.view().as_dict() == other.view().as_dict()
            assert pickle.dumps(one.view()) == pickle.dumps(other.view())
            assert one.view().sample(random.Random(1)).dump() == other.view().sample(random.Random(1)).dump()
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("players", [2, 6])
def test_a_sample_has_other_secrets_and_the_same_view(players):
    rng, differed = random.Random(1), 0
    for state in decisions(game_of("ireland"), players, seed=1, max_turns=300):
        other = state.view().sample(rng)
        differed += other.estimate() != state.estimate()  # which reads every hand
        assert pickle.dumps(other.view()) == pickle.dumps(state.view())
    assert differed > 100


@pytest.mark.parametrize(("players", "max_turns"), [(2, 1000), (4, 0)])
@pytest.mark.parametrize("game", [*GAMES, "pig"])
def test_a_program_is_shown_what_a_python_bot_is(game, players, max_turns):
    for seed in range(4):
        for state in itertools.islice(decisions(game_of(game), players, seed, max_turns), 500):
            view = state.view()
            assert json.loads(msgspec.json.encode(as_message(view))) == json.loads(json.dumps(view.as_dict()))


def test_games_that_differ_only_in_secrets_give_identical_messages():
    game = game_of("ireland")
    Path("recorder.py").write_text(RECORDER)
    for record, towns, exit in (("one", "Derry Sligo Knock Naas Bantry", "Cork"), ("two", "1 2 3 4 6", "Dublin")):
        command = sys.executable, "recorder.py", record
        player, state = (
            ProgramPlayer(HostSettings(game), Entry("", command=command)),
            new_engine_state(game, ["a", "b"], 9),
        )
        player.load()
        player.deadline = 2**62
        player.begin(state, 0, 5)
        script = [
            "towns 40 41 42 43 44",
            f"towns {towns}",
            "ports Larne Larne",
            f"ports Rosslare {exit}",
            "roll 6 6",
            "roll 1 1",
        ]
        events = [code for event in script for code in game.read(event, state.names)]
        while not state.over:
            if events or state.chance:
                code = events.pop(0) if events else state.legal_codes()[0]
            else:
                rival = (
                    game.read("enter Rosslare", ())[0]
                    if state_around(state).view().decision == "enter"
                    else state.legal_codes()[0]
                )
                code = player.pick(state) if state.seat == 0 else rival
            player.recorder.note(state, code)
            state.push(code)
        player.finish([0.5, 0.5], "")
        player.close()
    assert Path("one").read_text() == Path("two").read_text()
    assert '"b towns ? ? ? ? ?","a ports Larne Larne","b ports ? ?"' in Path("one").read_text()


@pytest.mark.parametrize("game", GAMES)
def test_the_protocol(game):
    Path("recorder.py").write_text(RECORDER)
    bot = f"me=exec:{sys.executable} recorder.py record"
    cli("run", game, bot, "greedy", "--games", 4, "--seed", 1, "--jobs", 1, "--log", "log", "--no-pairing")
    _, trial, question, launch, *messages = map(json.loads, Path("record").read_text().splitlines())
    assert trial["trial"] is True
    assert question["type"] == "choose"
    assert not any("trial" in m for m in messages)
    assert [m["type"] for m in [launch, *messages] if m["type"] != "choose"] == ["launch"] + ["start", "end"] * 4
    assert {"protocol": 1, "game": game, "seat": 0, "players": ["me", "greedy"]}.items() <= messages[0].items()
    assert messages[-1]["scores"] == [1, 0]
    assert all(len(m["legal"]) > 1 for m in messages if "legal" in m)
    told = [event for message in messages for event in message.get("events", []) if not event.endswith(" pass")]
    lines = [line.split(" ", 1) for line in Path("log").read_text().splitlines() if line.startswith(("me ", "greedy "))]
    logged = [f"{name} {event}" for name, events in lines for event in events.split("; ")]
    hidden = {"greedy towns": " ?" * 5, "greedy ports": " ?" * 2}
    assert told == [event[:12] + hidden[event[:12]] if event[:12] in hidden else event for event in logged]
    documented = (ROOT / "docs/reference/bots.md").read_text()
    assert all(
        f"`{key}`" in documented for key in [*messages[0], *messages[0]["board"], *messages[1], *messages[1]["view"]]
    )


@pytest.mark.parametrize(
    "game",
    [pytest.param("switchboard", marks=pytest.mark.slow), "ireland", pytest.param("pig", marks=pytest.mark.slow)],
)
def test_a_python_bot_plays_the_same_games_in_every_mode(game):
    need("bwrap")
    sampler = """
        state = view.sample(self.rng)
        for _ in range(6):
            if not state.over: state.apply(self.rng.choice(list(set(state.legal))))
        return view.legal[len(repr(state.dump())) % len(view.legal)]
    """
    write_bot("mine.py", sampler)
    run = "run", game, "mine.py", "random", "mine.py", "--games", 6, "--seed", 1, "--max-turns", 60, "--no-pairing"
    run += "--plugins", PIG, "--strict"
    for number, mode in enumerate(([], ["--isolate"], ["--sandbox"])):
        cli(*run, *mode, "--log", f"log{number}")
    assert Path("log0").read_text() == Path("log1").read_text() == Path("log2").read_text()


def test_only_its_own_process_imports_an_isolated_bot():
    write_bot("mine.py", top="open('importers', 'a').write(sys.orig_argv[-1] + '\\n')")
    cli("run", "ireland", "mine.py", "random", "--games", 4, "--isolate", "--out", "out")
    cli("run", "ireland", "mine.py", "random", "--only", 1, "--isolate", "--out", "out")
    cli("compare", "ireland", "mine.py", "random", "--max-games", 2, "--isolate", status=3)
    assert set(Path("importers").read_text().splitlines()) == {
        "import gc; gc.disable(); from dicecourt.entrants.hosting.isolated import main; main()"
    }


@pytest.mark.parametrize("mode", [pytest.param([], marks=pytest.mark.slow), ["--sandbox"]])
def test_the_javascript_bot(mode):
    need("node"), need("bwrap")
    bot = f"exec:node {ROOT / 'plugins' / 'javascript' / 'bot.js'}"
    assert (
        row_of(cli_json("run", "ireland", bot, "random", "--games", 20, "--seed", 1, "--strict", *mode), "bot")["score"]
        > 0.8
    )
    assert cli_json("test-bot", "switchboard", bot, "--games", 2, *mode)["fit"]


SNOOP = """
import glob, socket
def tries(what, attempt):
    try: print("CAN" if attempt() is not False else "CANNOT", what)
    except OSError: print("CANNOT", what)
def sees_seed():
    files = glob.glob("/proc/[0-9]*/cmdline") + glob.glob("/proc/self/environ")
    return any(b"98765" * 5 in open(file, "rb").read() for file in files if os.path.exists(file))
def peek():
    tries("read a rival", lambda: open("{folder}/rival.py").read())
    tries("read the run", lambda: open("{folder}/out/run.sqlite", "rb").read())
    tries("write beside itself", lambda: open("{folder}/planted", "w"))
    tries("change itself", lambda: open(__file__, "a"))
    tries("see the seed", sees_seed)
    tries("connect", lambda: socket.create_connection(("127.0.0.1", {port}), 2))
    tries("use scratch space", lambda: __import__("tempfile").TemporaryFile())
    sys.exit()
"""


def test_a_sandbox_takes_away_what_isolation_leaves(tmp_path):
    need("bwrap")
    seed = "98765" * 5
    with socket.create_server(("127.0.0.1", 0)) as server:
        write_bot("snoop.py", "peek()", top=SNOOP.format(folder=tmp_path, port=server.getsockname()[1]))
        write_bot("rival.py")
        abilities = {}
        for mode in ("--sandbox", "--isolate"):
            run = "run", "ireland", "snoop.py", "rival.py", "--games", 2, "--seed", seed, "--jobs", 1, "--out", "out"
            errors = cli(*run, mode, env={"SEED": seed}).stderr
            abilities[mode] = {line.partition(" CAN ")[2] for line in errors.splitlines() if " CAN " in line}
            Path("out/run.sqlite").unlink()
            if mode == "--sandbox":
                assert [seed in line for line in errors.splitlines()].index(True) == len(errors.splitlines()) - 1
    assert abilities["--sandbox"] == {"use scratch space"}
    assert len(abilities["--isolate"]) == 7


def test_a_sandbox_warns_of_a_small_seed_and_refuses_where_it_cannot_confine(tmp_path):
    need("bwrap")
    run = "run", "ireland", "random", "greedy", "--games", 2, "--sandbox", "--seed", 7
    assert "could guess a seed" in cli(*run, "--log", "log").stderr
    assert len({line for line in Path("log").read_text().splitlines() if line.startswith("seed")}) == 2
    assert "needs bubblewrap" in cli(*run, env={"PATH": tmp_path}, status=2).stderr
    Path("bwrap").write_text(
        "#!/bin/sh\n[ $1 = --version ] && echo bubblewrap 0.8.0 && exit\necho no namespaces >&2; exit 1"
    )
    Path("bwrap").chmod(0o755)
    assert "cannot confine a bot on this system (no namespaces)" in cli(*run, env={"PATH": tmp_path}, status=2).stderr
