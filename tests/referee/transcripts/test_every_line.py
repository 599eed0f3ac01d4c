"""A game is called legal only if every line was accounted for."""

import csv
import json
import random
import re
import warnings
from pathlib import Path

import pytest
from helpers import cli, fault_in, rulebook

import dicecourt
from dicecourt.core.state import engine_state_of
from dicecourt.referee import check as checking
from dicecourt.referee.transcripts import record
from dicecourt.referee.transcripts.files import passages_and_errors_in
from dicecourt.referee.transcripts.model import MAX_EVENTS
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning

HEAD = "game: switchboard\nplayers: ann, bob\nresult: unfinished\n"
SHEET = "game,switchboard\nplayers,ann,bob\nresult,unfinished\n"
TURN = "ann roll 2 3; move 2-1:C\n"


def check(text, name="a.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return dicecourt.check_transcripts(name)


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.txt", f"**game:** switchboard\n**players:** ann, bob\nann roll 9 9\n\n{HEAD}", 1),
        ("a.txt", f"game switchboard\nplayers ann, bob\nann roll 9 9\n\n{HEAD}", 1),
        ("a.txt", f"seed: 5\n{HEAD}{TURN}", 1),
        ("a.txt", f"Club night\nann move 6-6:C\n{HEAD}", 2),
        ("a.txt", f"{HEAD}anne: roll 2 9; move 6-6:C\n", 4),
        ("a.txt", f"{HEAD}move 6-6:C\n", 4),
        ("a.txt", f"{HEAD}Turn 1: ann roll 2 3; move 6-6:C\n", 4),
        ("a.txt", f"{HEAD}{TURN}**seed:** 5\n{HEAD}", 5),
        ("a.txt", f"{HEAD}```ann roll 9 9\n", 4),
        ("a.csv", f'{SHEET}ann,roll 2 3,move 2-1:C,"# good start\nbob,roll 9 9\n', 5),
        ("a.csv", f"{SHEET}Turn 1,ann,roll 2 3,move 6-6:C\n", 4),
        ("a.csv", f"{SHEET}ann,roll 2 3,# hm,move 6-6:C\n", 4),
    ],
)
def test_what_looks_like_an_event_or_a_header_is_not_skipped(name, text, line):
    assert [fault.line for fault in check(text, name).faults] == [line]


def test_a_file_of_events_in_a_folder_is_not_skipped():
    Path("a.txt").write_text(HEAD + TURN)
    Path("b.txt").write_text("Friday\nann roll 9 9\n")
    assert [(Path(fault.file).name, fault.line) for fault in dicecourt.check_transcripts(".").faults] == [("b.txt", 2)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"Game 1\nRound 3: the big one\n{HEAD}note: roll call at 8\nadjourned: turn 30\nname: x\n{TURN}"),
        ("a.txt", f"{HEAD}Turn 1: {TURN}"),
        ("a.txt", f"{HEAD}Ann rolled 2, 3, moved to 2-1:C\n"),
        ("a.txt", f"{HEAD}ann rolls 2 and 3 and then moves to 2-1:C\n"),
        ("a.txt", (SHEET + "ann,roll 2 3,move 2-1:C\n").replace(",", "\t")),
        ("a.csv", f"{SHEET}Turn,Player,Event 1,Event 2,Remarks\nTurn 1,ann,roll 2 3,move 2-1:C,a good start\n"),
        ("a.csv", "game,switchboard,,Remarks\nplayers,ann,bob,\nresult,unfinished,,rain\nann,roll 2 3,move 2-1:C,ok\n"),
        ("a.csv", '"game: switchboard","",""\n"players: ann, bob"\nresult: unfinished\nann,roll 2 3,move 2-1:C\n'),
        ("a.csv", ',game: switchboard\n,"players: ann, bob"\n,result: unfinished\n,ann,roll 2 3,move 2-1:C\n'),
        ("a.csv", f'{SHEET}note,"two\nlines"\nann,roll 2 3,move 2-1:C\n'),
        (
            "a.jsonl",
            '{"version":1.0,"game":"switchboard","players":["ann","bob"],"headers":{"result":"unfinished",'
            '"note":"a\u2028b\x85c"},"turns":[{"player":"ann","events":["roll 2 3","move 2-1:C"]}]}',
        ),
    ],
)
def test_forms_that_are_read(name, text):
    result = check(text, name)
    assert (result.faults, result.legal, result.events) == ([], 1, 2)
    (transcript,) = dicecourt.read_transcripts(name)
    assert [turn.events for turn in transcript.turns] == [["roll 2 3", "move 2-1:C"]]
    assert check(transcript.text(), "again.txt").legal == 1


def test_messages_name_the_cause_and_the_cure():
    assert "leave it out" in fault_in(f"{HEAD}{TURN}bob misses a turn\n").message
    assert "'Ann' or 'Ann-Byrne'" in fault_in("game: ireland\nplayers: Ann Byrne, Bob Ryan\n").message
    assert "an 8 ends on" in fault_in(f"{HEAD}ann roll 3 5; move 6-6:C\n").message
    Path("a.txt").write_text(f"{HEAD}ann roll 9 9\n")
    assert "a.txt:4" in cli("check", "a.txt", "--format", "github", status=1).stdout.split("::")[2]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_likely_header_is_named_once(jobs, monkeypatch):
    monkeypatch.setattr(checking, "_BUNDLE_CHARACTERS", 500)
    Path("a.txt").write_text(f"{HEAD}sead: 5\noption: waits=1\n{TURN}" * 20)
    with pytest.warns(DicecourtWarning) as caught:
        assert dicecourt.check_transcripts("a.txt", jobs=jobs).legal == 20
    assert [str(each.message) for each in caught if each.category is DicecourtWarning] == [
        "a.txt:4: the header 'sead' is not checked; did you mean seed?",
        "a.txt:5: the header 'option' is not checked; did you mean options?",
    ]


def test_gaps_survive_conversion_and_fit_the_schema():
    text = "game: ireland\nplayers: ann, bob\n\nann towns Sligo ? ?\nbob roll ?\n\n"
    text += "game: switchboard\nplayers: ann, bob\n\nann roll 7\n\n"
    Path("a.txt").write_text(text)
    Path("a.jsonl").write_bytes(b"".join(game.json() for game in dicecourt.read_transcripts("a.txt")))
    assert "".join(game.text() for game in dicecourt.read_transcripts("a.jsonl")) == text
    schema = json.loads((Path(__file__).parents[3] / "docs/reference/transcript.schema.json").read_text())
    assert re.match(schema["$defs"]["Turn"]["properties"]["events"]["items"]["pattern"], "towns Sligo ? ?")


def test_run_writes_no_game_that_check_would_refuse():
    dicecourt.run_tournament("switchboard", ["greedy", "greedy"], games=2, seed=1, max_turns=10**8, log="log", jobs=1)
    assert dicecourt.check_transcripts("log").legal == 2
    state = dicecourt.load_game("switchboard").start(["ann", "bob"])
    writer = record.LogWriter(("ann", "bob"))
    for _ in range(MAX_EVENTS + 1):
        writer.note_forfeit(0, "x")
    with pytest.raises(DicecourtError, match="lower --max-turns"):
        writer.transcript(state.game, engine_state_of(state), 1, 1, "draw", "text", False)


PREFIXES = ["Turn 3: ", "T3: ", "x: ", "note: ", "Round 3: ", "- ", "> ", "**", "```", '"', "x", "3 ", "(", "anne: "]


def garblings(line, rng):
    yield from (prefix + line for prefix in PREFIXES)
    yield from (
        line.partition(" ")[2],
        line.replace(" ", "", 1),
        line.replace(" ", "e: ", 1),
        line.replace(" ", "_", 1),
    )
    for _ in range(12):
        at = rng.randrange(min(len(line), 16))
        yield line[:at] + rng.choice(["", ":", ": ", "x", " ", ",", '"']) + line[at + rng.randrange(2) :]


def save_as_sheet(lines):
    with open("a.csv", "w", newline="") as file:
        for line in lines:
            first, _, rest = line.partition(" ")
            cells = [first, *rest.split("; ")]
            file.write(",".join(cells) + "\n") if '"' in line else csv.writer(file).writerow(cells)
    return "a.csv"


def save_as_text(lines):
    Path("a.txt").write_text("\n".join(lines) + "\n")
    return "a.txt"


def events_if_silently_legal(path):
    events = 0
    for passage in passages_and_errors_in([path], rulebook()):
        refereed = None if isinstance(passage, DicecourtError) else RefereedGame(passage, rulebook())
        if refereed is None or refereed.fault() or refereed.warnings():
            return None
        events += refereed.replayer.events
    return events


@pytest.mark.parametrize("save", [save_as_text, save_as_sheet])
@pytest.mark.parametrize("game", ["switchboard", pytest.param("ireland", marks=pytest.mark.slow)])
@pytest.mark.slow_after_first
def test_no_garbled_line_is_lost_in_silence(game, save):
    rng = random.Random(1)
    with warnings.catch_warnings(action="ignore"):
        dicecourt.run_tournament(
            game, ["random", "random"], games=1, seed=2, max_turns=4, log="log", jobs=1, pairing=False
        )
    heading, body = Path("log").read_text().split("\n\n")[:2]
    heading, body = [*heading.split("\n")[:2], "result: unfinished"], body.split("\n")
    for length in (1, 2, len(body)):  # a first or a last line is the easiest to lose
        lines = [*heading, *body[:length]] * 2
        whole = events_if_silently_legal(save(lines))
        assert whole
        for at, line in enumerate(lines):
            for garbled in garblings(line, rng):
                events = events_if_silently_legal(save([*lines[:at], garbled, *lines[at + 1 :]]))
                assert events is None or events >= whole, (at, garbled)
