import json
from pathlib import Path

import jsonschema
import msgspec
import pytest
from helpers import GAMES, ROOT, cases, cli

import dicecourt

SCHEMA = json.loads((ROOT / "docs/reference/transcript.schema.json").read_text())


@pytest.mark.parametrize("game", GAMES)
def test_a_log_comes_back_byte_for_byte(game):
    Path("quits.py").write_text("import dicecourt\nclass Quits(dicecourt.Bot):\n def choose(self, view): 1/0")
    for log in ("log.txt", "log.jsonl"):
        cli("run", game, "greedy", "é=random", "quits.py", "--players", 2, "--games", 12, "--seed", 1, "--log", log)
    assert cli("convert", "log.txt", "--to", "jsonl").stdout == Path("log.jsonl").read_text()
    assert cli("convert", "log.jsonl", "--to", "text").stdout == Path("log.txt").read_text()
    for line in Path("log.jsonl").read_text().splitlines():
        jsonschema.validate(json.loads(line), SCHEMA)


def test_the_published_schema_is_the_one_in_force():
    assert SCHEMA["$defs"] == json.loads(json.dumps(msgspec.json.schema(dicecourt.Transcript)["$defs"]))


def test_cases_keep_their_rule_in_either_form():
    usable = [case for case in cases() if not {"G1", "G2"} & set(case.rules[:1])]
    Path("all").write_text("".join(case.text for case in usable))
    dicecourt.write_transcripts(dicecourt.read_transcripts("all"), "all.jsonl.gz")
    faults = dicecourt.check_transcripts("all.jsonl.gz").faults
    assert [(f.line, f.rule) for f in faults] == [(n, case.rules[0]) for n, case in enumerate(usable, 1) if case.line]


def test_a_typed_game_is_cleaned_and_keeps_its_unknown_headers():
    Path("typed").write_text(
        "Game: Switchboard\nEvent: Cup #3  # a comment\nPlayers: Ann and Bob\nnote: a\nnote: b\nResult: FORFEIT\n"
        "1. ANN: rolled 2+3; moves to 2 - 1 : c.\nbob forfeits  Went Home\n"
    )
    dicecourt.write_transcripts(dicecourt.read_transcripts("typed"), "typed")
    assert Path("typed").read_text() == (
        "game: switchboard\nplayers: Ann, Bob\nEvent: Cup #3\nnote: a\nnote: b\nresult: forfeit\n\n"
        "Ann roll 2 3; move 2-1:C\nBob forfeit Went Home\n\n"
    )


def test_an_unreadable_game_is_named_and_the_rest_are_converted():
    done = cli("convert", "-", "--to", "jsonl", status=2, input="game: halma\ngame: ireland\nplayers: a, b\n")
    assert "-:1: G2 there is no game 'halma'" in done.stderr
    assert json.loads(done.stdout)["players"] == ["a", "b"]


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"headers": {"result": "unfinished", "note": "x\nann roll 1 1"}},
        {"headers": {"result": "unfinished", "players": "c, d"}},
        {"turns": [{"player": "ann", "events": ["roll 2 3 # move 9-9:C"]}]},
        {"turns": [{"player": "ann", "events": []}]},
        {"turns": [{"player": "note", "events": [": roll 9 9"]}]},
        {"turn": []},
    ],
)
def test_json_cannot_smuggle_text_past_the_referee(change):
    game = {"game": "switchboard", "players": ["ann", "bob"], "headers": {"result": "unfinished"}}
    Path("games").write_text(f"{json.dumps(game)}\n\n{json.dumps(game | change)}\n")
    result = dicecourt.check_transcripts("games")
    assert (result.legal, [fault.line for fault in result.faults]) == (1, [3])
