"""A class, from the download to the gradebook."""

import json
import shutil
from pathlib import Path

import pytest
from awkward import bot, zip_of
from downloads import files_of, notebook, rows, take
from helpers import PIG, ROOT, cli, cli_json, row_of, write_bot

from dicecourt.entrants.entries.roster import read_roster

SMALL = "--seed", 1, "--jobs", 1, "--max-turns", 6


NOTEBOOK = notebook(
    ("markdown", "# My bot"),
    ("code", "!pip install numpy\n%matplotlib inline"),
    ("code", "%%bash\ntouch ran"),
    ("code", "%%writefile steps.py\nS = (7\n% 4)"),
    ("code", bot("S", "from steps import S")),
)
MOODLE = {
    "Seán Ó Murchú_101_assignsubmission_file/my bot.py": bot(1),
    "Ann Lee_102_assignsubmission_file_/work.zip": zip_of({"work/player.py": bot(2), "__MACOSX/x": ""}),
    "Ann Lee_102_assignsubmission_onlinetext/onlinetext.html": "sorry",
    "Ann Lee_103_assignsubmission_file_Untitled.ipynb": NOTEBOOK,
    "=cmd Bob_104_assignsubmission_file/bot.zip": zip_of({"../out.py": ""}),
    "Cat Fox_105_assignsubmission_onlinetext/onlinetext.html": "see my repository",
    "Dan Ray_106_assignsubmission_file/bot.py": "def (",
}


def test_a_term_from_moodle():
    taken = take(MOODLE)
    students = rows()
    assert [students[key]["name"] for key in ("101", "104")] == ["Seán Ó Murchú", "'=cmd Bob"]
    assert [files_of(students[key]) for key in ("101", "102")] == [["my bot.py"], ["work.zip"]]
    assert "leads outside" in taken[students["104"]["label"]]["problem"]
    assert not students["105"]["entry"]
    with open("class/roster.csv", "a") as file:
        file.write("staff,greedy,,0\r\n")
    roster = read_roster("class/roster.csv")
    roster.set_cell(roster.rows[-1], "role", "reference")
    roster.path.write_bytes(roster.encoded())

    on_roster = "--roster", "class/roster.csv"
    league = "league", "ireland", *on_roster, "--out", "term", "--rounds", 1, *SMALL
    assert "--skip-broken" in cli(*league, status=2).stderr
    results = cli_json(*league, "--skip-broken", "--log", "log.txt", "--html", "page.html")
    Path("results.json").write_text(json.dumps(results))
    assert row_of(results, "staff")["rank"] is None
    assert len(results["standings"]) == 4
    cli("verify", "log.txt", "results.json")
    cli("report", "term", *on_roster, "--gradebook", "marks.csv", "--feedback", "feedback")
    cli("report", "term", *on_roster, "--site", "site")
    piped = "--roster", "/dev/stdin", "--gradebook", "piped.csv", "--feedback", "feedback"
    cli("report", "term", *piped, input=roster.path.read_text())
    assert rows("piped.csv") == rows("marks.csv")
    marks = rows("marks.csv")
    statuses = [marks[str(key)]["status"] for key in range(101, 107)]
    assert statuses == ["played", "played", "played", "broken", "missing", "broken"]
    assert float(marks["101"]["score"]) == row_of(results, students["101"]["label"])["score"]
    assert (marks["0"]["rank"], marks["106"]["elo"], marks["101"]["name"]) == ("", "", "Seán Ó Murchú")
    for key, cause in (("104", "leads outside"), ("105", "nothing was handed in"), ("106", "SyntaxError")):
        assert cause in Path("feedback", students[key]["label"], "summary.txt").read_text()
    public = [path for top in ("site", "feedback", "term") for path in Path(top).rglob("*") if path.is_file()]
    for path in [*public, *map(Path, ["log.txt", "page.html", "results.json"])]:
        assert not any(name.encode() in path.read_bytes() for name in ("Murchú", "Ann Lee", "Dan Ray")), path
    assert not list(Path().rglob("ran"))


def test_a_later_download_keeps_labels_and_edits_and_deletes_nothing():
    take(MOODLE)
    before = rows()
    Path("class", before["102"]["entry"], "bot.toml").write_text("")
    text = Path("class/roster.csv").read_text().replace(before["101"]["label"] + ",", "captain,", 1)
    text = "".join(line for line in text.splitlines(True) if "Dan Ray" not in line)
    Path("class/roster.csv").write_text(text.replace(",", ";"), "cp1252")
    later = {name: text for name, text in MOODLE.items() if "103" not in name}
    later |= {next(iter(MOODLE)): bot(9), "Cat Fox_105_assignsubmission_file/bot.py": bot(5)}
    taken = take(later | {"Eve Low_107_assignsubmission_file/bot.py": bot(6)})
    roster = read_roster("class/roster.csv")
    after = {row[3]: dict(zip(roster.headers, row, strict=True)) for row in roster.rows}
    assert sorted(after) == ["101", "102", "103", "104", "105", "107"]
    assert after["103"] == before["103"]
    assert (taken["captain"]["status"], after["101"]["entry"]) == ("changed", before["101"]["entry"])
    assert Path("class/.earlier", before["101"]["entry"], "1/my bot.py").read_text() == bot(1)
    assert "bot.toml" in files_of(after["102"])
    assert files_of(after["105"]) == ["bot.py"]

    # Moodle numbers the students afresh in the next assignment.
    assert list(take({"Eve Low_907_assignsubmission_file/bot.py": bot(7)})) == [after["107"]["label"]]


def test_a_copy_is_named():
    for name in ("ann", "bob"):
        write_bot(f"{name}.py", "return view.legal[-1]")
    Path("r.csv").write_text("label,entry\nann,ann.py\nbob,bob.py\n")
    small = "--games", 1, "--players", 2, "--seed", 1, "--max-turns", 20, "--jobs", 1
    found = cli_json("test-bot", "pig", "--plugins", PIG, "--roster", "r.csv", "--isolate", *small)["entries"]
    assert {each["label"]: each["plays_like"][0]["name"] for each in found} == {"ann": "bob", "bob": "ann"}


@pytest.mark.slow
def test_copies_and_wrappers_are_named_and_honest_bots_are_not():
    independent = ROOT / "benchmarks/bots/independent"
    entries = {name: independent / f"{name[0]}_ireland_{name[2:]}.py" for name in ("a_plain", "b_plain", "a_keen")}
    entries["copy"] = shutil.copy(entries["a_keen"], "copy.py")
    init = "def __init__(self): self.inner = dicecourt.load_bot('expert', 'ireland')"
    entries["wrapper"] = write_bot("wrapper.py", "return self.inner.choose(view)", "import dicecourt", init)
    Path("r.csv").write_text("label,entry\nabsent,\n" + "".join(f"{name},{path}\n" for name, path in entries.items()))
    found = cli_json("test-bot", "ireland", "--roster", "r.csv", "--games", 1, "--players", 2, "--seed", 1, status=1)
    alike = {each["label"]: [other["name"] for other in each["plays_like"]][:1] for each in found["entries"]}
    assert alike == {"a_plain": [], "b_plain": [], "absent": []} | {
        "a_keen": ["copy"],
        "copy": ["a_keen"],
        "wrapper": ["expert"],
    }
    assert "not proof" in found["note"]
