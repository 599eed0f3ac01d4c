"""A roster is read as people save it, and written back with its names as they were."""

from pathlib import Path

import openpyxl
import pytest
from awkward import bot
from downloads import intake, take, tree
from helpers import cli

from dicecourt import DicecourtError
from dicecourt.entrants.entries.roster import read_roster


@pytest.mark.parametrize(
    "data",
    [
        'Label,Entry,Name\r\nann,a.py,"Lee, Zoë"\r\n,,\r\nANN,./a.py,x\r\nbob,,\r\n'.encode("utf-8-sig"),
        "sep=;\nClass list\n label ; entry ;name;\nann; a.py ;Zoë;\nbob\n".encode("cp1252"),
        "name\tlabel\tentry\rZoë\tann\ta.py\rx\tbob\t\r".encode("utf-16"),
    ],
)
def test_a_roster_as_a_spreadsheet_saves_it(data):
    Path("r.csv").write_bytes(data)
    assert [team[:3] for team in read_roster("r.csv").teams()] == [("ann", "a.py", False), ("bob", "", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "label,entry\nann,a.py\nAnn,b.py",
            "lines 2 and 3 have the label Ann with different entries, 'a.py' and 'b.py'",
        ),
        ("label,entry\nann lee,a.py", "r.csv:2: a label is one word"),
        ("label,entry,role\nann,a.py,staff", "r.csv:2: a role is entrant or reference"),
        ("name,label,entry\nLee, Ann,ann,a.py", "r.csv:2: it has more cells"),
        ('label,entry\nann,"a.py\nbob,b.py', "r.csv:2: not CSV"),
        ("label,entries\n", "no column entry"),
    ],
)
def test_a_faulty_roster_is_refused_with_its_line(text, message):
    Path("r.csv").write_text(text)
    with pytest.raises(DicecourtError, match=message):
        read_roster("r.csv").teams()


def save_workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("r.xlsx")


def test_a_workbook_is_read_as_its_csv_would_be():
    save_workbook(notes=[["x"]], list=[[], [None, "Label", "Entry", "id"], [None, 7, "Random", 101], [None, "Łukasz"]])
    roster = read_roster("r.xlsx")
    assert roster.rows == [["", "7", "Random", "101"], ["", "Łukasz", "", ""]]
    assert roster.lines == [3, 4]
    assert roster.source_of(roster.teams()[0], ".", ["random"]) == "random"


def test_a_workbook_that_is_ambiguous_or_damaged_is_refused():
    save_workbook(old=[["label", "entry"]], new=[["label", "entry"]])
    with pytest.raises(DicecourtError, match="the sheets 'old' and 'new' are each a roster"):
        read_roster("r.xlsx")
    Path("r.xlsx").write_bytes(Path("r.xlsx").read_bytes()[:900])
    with pytest.raises(DicecourtError, match=r"r\.xlsx: it cannot be read as a workbook"):
        read_roster("r.xlsx")


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Łukasz Dvořák"),
        ("cp1251", "Иван Петров"),
        ("cp1252", "Søren Núñez"),
        ("cp1253", "Γιώργος"),
        ("shift_jis", "山田太郎"),
        ("utf-8-sig", "李明"),
        ("utf-16", "李明"),
    ],
)
def test_a_name_comes_out_as_it_went_in(encoding, name):
    text = f"Class list\r\nlabel;entry;name;id\r\na;random;{name};0\r\nb;greedy;;00\r\n"
    Path("class").mkdir()
    Path("class/roster.csv").write_bytes(text.encode(encoding))
    cli("run", "ireland", "a=random", "b=greedy", "--games", 2, "--jobs", 1, "--max-turns", 4, "--out", "run")
    for _ in range(2):
        cli("report", "run", "--roster", "class/roster.csv", "--gradebook", "marks.csv")
    assert name in Path("marks.csv").read_text(encoding)
    take({"cat.py": bot(1)}, "--labels", "names")
    assert Path("class/roster.csv").read_bytes() == (text + "cat;./cat;cat;cat\r\n").encode(encoding)


def test_a_name_that_the_rosters_encoding_lacks_is_refused_and_nothing_changes():
    Path("class").mkdir()
    Path("class/roster.csv").write_bytes("label,entry,name\r\na,random,Zoë\r\n".encode("cp1252"))
    before = tree()
    assert "has no '李明'; save it as CSV UTF-8" in intake({"李明.py": bot(1)}, status=2)["notes"]
    assert tree() == before
