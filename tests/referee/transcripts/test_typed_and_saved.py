"""Every case keeps its verdict, at its own line, however it is typed and saved."""

import codecs
import csv
import gzip
import io
import re
import unicodedata
from functools import cache
from pathlib import Path

import pytest
from helpers import cases, fault_in, game_of

import dicecourt

HEADER = re.compile(r"([a-z-]+): (.*)")
PAST = {"roll": "rolled", "move": "moved to", "draw": "drew", "send": "sent", "shift": "shifted", "pass": "passed"}


def on_lines(event=str, header=str):
    def change(text):
        lines = [line.partition("#")[0].rstrip() for line in text.split("\n")]
        return "\n".join(line and (header if HEADER.fullmatch(line) else event)(line) for line in lines)

    return change


@cache
def plain(text):
    """Return the text without its comments, which is all that `on_lines` does to a line that it does not change."""
    return on_lines()(text)


def full_names(line):
    names = {town.id: town.name for town in game_of("ireland").board.towns if town.name}
    return re.sub("|".join(names), lambda town: names[town[0]], line)


def players_by(separator):
    return lambda line: line.replace(", ", separator) if re.fullmatch(r"players: \w+(, \w+)*", line) else line


def accented(text):
    heading, _, events = re.sub(r"\b[Aa]nn\b", "ANN", text).partition("\n\n")
    return heading.replace("ANN", "Zoë") + "\n\n" + events.replace("ANN", unicodedata.normalize("NFD", "ZOË"))


TYPED = {
    "upper": str.upper,
    "lower": str.lower,
    "accents": accented,
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break": lambda text: text.replace(" ", "\xa0"),
    "indented": lambda text: text.replace("\n", "  \n  "),
    "spaced": on_lines(*[lambda line: re.sub("[:,-]", r" \g<0> ", line)] * 2),
    "dashes": lambda text: text.replace("-", "\u2013"),
    "full-stop": on_lines(*[lambda line: line + "."] * 2),
    "semicolon": on_lines(*[lambda line: line + ";"] * 2),
    "title-of-game": lambda text: text.replace("game: ireland", "Game: Discovering Ireland"),
    "max_turns": lambda text: text.replace("max-turns:", "max_turns:"),
    "max turns": lambda text: text.replace("max-turns:", "Max turns:"),
    "players-and": on_lines(header=players_by(" and ")),
    "players-semicolons": on_lines(header=players_by("; ")),
    "players-spaces": on_lines(header=players_by(" ")),
    "wins": lambda text: re.sub(r"(?m)^result: (ann|bob|cat)$", r"\g<0> wins", text),
    "full-names": on_lines(full_names),
    "numbered": on_lines(lambda line: f"12. {line}"),
    "numbered-colon": on_lines(lambda line: "3) " + line.replace(" ", ": ", 1)),
    "colon": on_lines(lambda line: re.sub("^(ann|bob) ", r"\1: ", line)),
    "present": on_lines(lambda line: re.sub(r" (roll|move|bump|turn|shift|block|lift|draw|wait)\b", r" \1s", line)),
    "past": on_lines(lambda line: re.sub(rf" ({'|'.join(PAST)})\b", lambda verb: " " + PAST[verb[1]], line)),
    "degrees": on_lines(lambda line: re.sub(r"turn(ed)? \d+", r"\g<0>°", line)),
    "card-commas": on_lines(
        lambda line: (
            re.sub(r"(?<=[a-z]) (?=[A-Z])(?<!towns )(?<!ports )", ", ", line)
            if re.search("towns|ports", line)
            else line
        )
    ),
    **{
        f"dice{glue}": on_lines(lambda line, glue=glue: re.sub(r"roll (\d) (\d)", rf"roll \1{glue}\2", line))
        for glue in (",", "+", " and ")
    },
    "total": lambda text: (
        re.sub(r"roll ([1-6]) ([1-6])\b", lambda dice: f"roll {int(dice[1]) + int(dice[2])}", text)
        if "game: ireland" in text
        else text
    ),
    "title": lambda text: re.sub(r"\A#.*", "Club night: who will win?", text),
    "fence": lambda text: re.sub(r"\A#.*", "```text", text).replace("\n\n", "\n=====\n") + "```\n",
}


def sheet(separator):
    def save(text):
        out = io.StringIO()
        for line in text.splitlines():
            line = line.partition("#")[0].strip()
            if header := HEADER.fullmatch(line):
                cells = [header[1], *header[2].split(", ")]
            else:
                cells = [line.partition(" ")[0], *line.partition(" ")[2].split("; ")]
            csv.writer(out, delimiter=separator).writerow([*cells, "", ""])
        return (
            out.getvalue().replace(separator * 3 + "\r\nann", f"Player{separator}Event 1\r\nann", 1).encode("utf-8-sig")
        )

    return save


SAVED = {
    "bom.txt": lambda text: text.encode("utf-8-sig"),
    "utf-16.txt": lambda text: text.encode("utf-16"),
    "utf-16-be.txt": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "unmarked.txt": lambda text: text.encode("utf-16-le"),
    "windows.txt": lambda text: (
        text.replace("bob", "bób").replace("-", "\u2013").replace("\n", "\r\n").encode("cp1252")
    ),
    "cr.txt": lambda text: text.replace("\n", "\r").encode(),
    "no-last-end.txt": lambda text: text.rstrip().encode(),
    "gzip.txt": lambda text: gzip.compress(text.encode("utf-16")),
    "comma.csv": sheet(","),
    "semicolon.CSV": sheet(";"),
    "tab.tsv": sheet("\t"),
}


def assert_verdicts_hold(suffix, save, chosen):
    for case in chosen:
        Path(f"{case.name}.{suffix}").write_bytes(save(case.text))
    result = dicecourt.check_transcripts(".")
    found = {Path(fault.file).name.partition(".")[0]: fault for fault in result.faults}
    for case in chosen:
        fault = found.get(case.name)
        assert (fault and fault.line) == case.line, (case.name, fault)
        assert not fault or fault.rule in case.rules, (case.name, fault)
    assert (result.games, result.errors) == (len(chosen), [])


@pytest.fixture(params=["every eighth", pytest.param("the others", marks=pytest.mark.slow)])
def share_of(request):
    """Divide a list of cases between the quick tests and the slow ones."""
    if request.param == "every eighth":
        return lambda chosen: chosen[::8]
    return lambda chosen: [case for at, case in enumerate(chosen) if at % 8]


@pytest.mark.parametrize("form", TYPED)
def test_as_typed(form, share_of):
    changed = [case for case in cases() if TYPED[form](case.text) not in (case.text, plain(case.text))]
    assert len(changed) > 5
    assert_verdicts_hold("txt", lambda text: TYPED[form](text).encode(), share_of(changed))


@pytest.mark.parametrize("suffix", SAVED)
def test_as_saved(suffix, share_of):
    assert_verdicts_hold(suffix, SAVED[suffix], share_of(cases()))


def test_all_cases_in_one_file_with_a_title_above_each():
    usable = [case for case in cases() if "\ngame:" in case.text]
    text, expected = "", []
    for number, case in enumerate(usable):
        text += f"Round {number}: the big one\n---\n"
        expected += [text.count("\n") + case.line] if case.line else []
        text += case.text
    Path("all").write_text(text)
    assert [fault.line for fault in dicecourt.check_transcripts("all").faults] == expected


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("ann rol 2 3", "4: G1 there is no event 'rol'; did you mean roll?"),
        ("Ann ROL 2 3", "4: G1 there is no event 'ROL'; did you mean roll?"),
        ("anne roll 2 3", "4: G1 there is no player 'anne' in this game; did you mean ann?"),
        ("cat: roll 2 3", "4: G1 there is no player 'cat' in this game"),
        ("ann roll 2 3 4", "4: G1 a roll names two dice, as in 'roll 2 3', not '2 3 4'"),
        ("options: waits=1", "4: G2 switchboard has no option 'waits'; it has turn-shifted"),
        ("seed: 1.2E+38", "4: G2 a game's seed is a whole number below 2^128, in full, not '1.2E+38'"),
        ("transcript-version: 2", "4: G2 this release reads transcripts of version 1, not '2'"),
        ("first move: ann\nnote: roll call at 8\nann roll 2 3", None),
    ],
)
def test_nothing_is_guessed(lines, verdict):
    fault = fault_in(f"game: switchboard\nplayers: ann, bob\nresult: unfinished\n{lines}\n")
    assert (fault and str(fault).removeprefix("test:")) == verdict


def test_names_in_any_script_or_like_a_header():
    for first, second in (("राम", "李"), ("seed", "game"), ("1", "2."), ("mary-ann", "j.r.")):
        heading = f"game: switchboard\nplayers: {first}, {second};\nresult: unfinished\n"
        assert (
            fault_in(
                f"{heading}{first}: roll 2 3; move 2-1:C\n{second.rstrip('.') if second == '2.' else second} roll 1 1\n"
            )
            is None
        )


@pytest.mark.parametrize(
    ("row", "rules"), [("seats,drawn by lot", []), ("note,moved indoors", []), ("zed,roll 2 3", ["G1"])]
)
def test_a_sheet_tells_a_header_from_a_strangers_event(row, rules):
    Path("a.csv").write_text(f"game,ireland\nplayers,ann,bob\nresult,unfinished\n{row}\n")
    assert [fault.rule for fault in dicecourt.check_transcripts("a.csv").faults] == rules
