"""Words that are not plainly an event never become one, and what could bear on the verdict is obeyed or named."""

import csv
import io
import tarfile
from pathlib import Path

import openpyxl
import pytest
from awkward import zip_of
from decks import write_deck
from helpers import cli, cli_json, fault_in

import dicecourt
from dicecourt.support.documents import read_toml

HEAD = "game: ireland\nplayers: ann, bob\noptions: setup=free\nresult: unfinished\n"
BLOCKS = "ann block F2; block F4; block Youghal-Cork:3; block Youghal-Cork:1\n"
BLOCKS += "bob block F10; block F15; block F21; block F31\n"
ENTERS = "ann enter Cork\nbob enter Dublin\n"
IRELAND = HEAD + BLOCKS + ENTERS
PASSES_TWO = IRELAND + "ann roll 3 3; move Clonmel-Youghal:4; "
SWITCHBOARD = "game: switchboard\nplayers: ann, bob, cat\nresult: unfinished\nann roll 2 3; move 2-1:C"
WON = "ann roll 3 4; move 3-1:N; shift 3-4 to 3,0 turned 90\nbob roll 1 1; move 1-1:C\nann roll 1 3; move 3-4:C\n"
TWO = "game: switchboard\nplayers: ann, bob\n"


def rule_of(text):
    fault = fault_in(text + "\n")
    return fault.rule if fault else "legal"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (IRELAND + "ann rolled 6, moved to Youghal, forfeits the remaining moves", "G1"),
        (IRELAND + "ann roll 3 3; move Youghal; forfeit 2", "G1"),
        (IRELAND + "bob resigns himself to a long night", "G1"),
        (IRELAND.replace("unfinished", "forfeit") + "bob forfeits the game", "legal"),
        (IRELAND.replace("unfinished", "ann") + "bob resigns in disgust", "legal"),
        (PASSES_TWO + "draw sheep; lift Youghal-Cork:3; block F6", "legal"),
        (PASSES_TWO + "lift Youghal-Cork:3; lift Youghal-Cork:1; block Youghal-Cork:1; block F8; draw sheep", "legal"),
        (PASSES_TWO + "draw sheep; lift F2; block F6", "I10"),
        (PASSES_TWO + "lift Youghal-Cork:3 to F6; draw pilgrimage; send bob to Knock", "legal"),
        (PASSES_TWO + "draw pilgrimage; send bob to Naas", "G7"),
        (IRELAND + "ann roll 1-2; can\u2019t move", "legal"),
        (HEAD + "bob roll 1 1\nann roll 6 6\n" + BLOCKS + ENTERS + "ann roll 1 1", "legal"),
        (HEAD + BLOCKS + "ann roll 6 6\nbob roll 1 1\n" + ENTERS + "bob roll 1 1", "I6"),
        (HEAD + ENTERS + BLOCKS + "bob roll 1 1", "legal"),
        (SWITCHBOARD + "!; shift 2-3 to 0,1!!\nbob roll 1 3; move 1-1:N?!", "legal"),
        (SWITCHBOARD + "\nbob roll 3?", "G1"),
        (SWITCHBOARD + "\nbob roll 2 3; move 2-1:C; bump ann to 1-1:C", "legal"),
        (SWITCHBOARD + "\nbob roll 2 3; move 2-1:C; bump cat to 1-1:C", "S5"),
        (SWITCHBOARD + "\nbob move ?", "S2"),
        (SWITCHBOARD.replace("ann", "O'Neill") + "\nbob roll 1 1", "legal"),
        (TWO + "winner: ann\n" + WON, "legal"),
        (TWO + "Winner: bob\n" + WON, "G5"),
        (TWO + "result: ann\nwinner: bob\n" + WON, "G2"),
        (TWO + WON + "result: ann wins", "legal"),
        (TWO + WON + "result: bob", "G5"),
        (TWO + "result: ann\n" + WON + "winner: bob", "G2"),
    ],
)
def test_as_people_write_it(text, expected):
    assert rule_of(text) == expected


def test_a_number_that_may_be_a_count_or_a_town_is_refused_with_both_readings():
    message = fault_in(IRELAND + "ann rolled 5, moved 5\n").message
    assert "may be a move of 5 squares, or one to " in message
    assert "cannot reach" in fault_in(IRELAND + "ann rolled 5, moved to 5\n").message
    Path("game.txt").write_text(IRELAND + "ann rolled 5, moved 5\n")
    assert "moved 5" in cli("convert", "game.txt", "--to", "text").stdout


@pytest.mark.parametrize("start", [BLOCKS, "ann roll 6 6\nbob roll 1 1\n" + BLOCKS])
def test_a_set_up_that_only_the_option_allows_is_told_so(start):
    text = HEAD.replace("options: setup=free\n", "") + start + ENTERS
    assert "(legal with the option setup=free)" in fault_in(text).message


@pytest.mark.parametrize("header", ["turn shifted: no", "outcome: bob", "house rules: ours", "winner: The Lions"])
def test_a_header_that_is_not_obeyed_is_named(header):
    Path("game.txt").write_text(f"{TWO}{header}\n{WON}")
    assert "game.txt:3: " in cli("check", "game.txt").stderr


SHEET = "game,switchboard\nplayers,ann,bob\nresult,unfinished\n"


@pytest.mark.parametrize(
    "text",
    [
        SHEET + "Turn,Player,Roll,Move,Notes\n1,ann,roll 2 3,move 2-1:C,rolled off the table\n",
        SHEET + "Turn,Player,Roll,Move,Notes\n1.0,ann,roll 2 3,move 2-1:C,resigns himself to a long night\n",
        SHEET + "Remarks,Player,Roll,Move\na good start,ann,roll 2 3,move 2-1:C\n",
        SHEET + "Club night\n\nTurn,Player,Roll,Move\n1,ann,roll 2 3,move 2-1:C\n",
        "game,switchboard\nplayers,ann,bob\nann,roll 2 3,move 2-1:C\nresult,unfinished\n",
    ],
)
@pytest.mark.parametrize("name", ["game.csv", "game.xlsx"])
def test_a_sheet_as_people_lay_it_out(text, name):
    save(name, Sheet=text)
    found = cli_json("check", name)
    assert (found["legal"], found["unfinished"], found["events"]) == (1, 1, 2)


def save(name, **sheets):
    if name.endswith(".csv"):
        Path(name).write_text(*sheets.values())
        return
    book = openpyxl.Workbook()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for row in csv.reader(io.StringIO(text)):
            sheet.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
    book.save(name)


def test_every_sheet_of_a_workbook_is_judged_or_named():
    Path("night").mkdir()
    save("night/a.xlsx", notes="bring tea", one=SHEET + "ann,roll 2 3", two=SHEET + "ann,roll 2 3,move 1-1:C")
    done = cli("check", "night", status=1)
    assert "night/a.xlsx[two]:4: S4 " in done.stdout
    assert "2 games: 1 legal" in done.stdout
    assert "night/a.xlsx[notes] is skipped" in done.stderr


@pytest.mark.parametrize("given", ["night", "night/all.zip", "night/all"])
def test_an_archive_is_named_as_one(given):
    Path("night").mkdir()
    Path("night/game.txt").write_text(TWO + WON)
    Path("night/all.zip").write_bytes(zip_of({"game.txt": TWO + WON}))
    with tarfile.open("night/all", "w:gz") as tar:
        tar.add("night/game.txt")
    assert "it is an archive; unpack it" in cli("check", given, status=2).stderr


def test_a_no_break_space_in_toml_is_a_space_outside_strings():
    Path("a.toml").write_text('name\xa0=\xa0"our\xa0box"  # it\'s\xa0ours\nlist = [1,\xa02]\n')
    assert read_toml(Path("a.toml")) == {"name": "our\xa0box", "list": [1, 2]}


@pytest.mark.parametrize("rest", ["", "; put bob Sligo"])
def test_a_card_that_was_taken_on_trust_is_counted(rest):
    write_deck(it=["miss me 1", "other"])
    Path("game.txt").write_text(f"{PASSES_TWO}draw it{rest}\n")
    assert dicecourt.check_transcripts("game.txt", board="box.toml").trusted == 1
    assert "1 with cards taken on trust" in cli("check", "game.txt", "--board", "box.toml").stdout
