"""One person or team is one entrant, and their newest hand-in plays."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from awkward import bot
from downloads import edit_rows, intake, playing, rows, take, tree
from helpers import SAMPLES


def moodle(**codes):
    return {f"{name}_assignsubmission_file/bot.py": bot(code) for name, code in codes.items()}


def canvas(**codes):
    return {f"{name}_900_bot.py": bot(code) for name, code in codes.items()}


def plain(**codes):
    return {f"{name}.py": bot(code) for name, code in codes.items()}


def labels():
    return [row["label"] for row in rows().values()]


@pytest.mark.parametrize(
    "downloads",
    [
        [moodle(Ann_1=1, Bob_2=2), moodle(Ann_11=3), moodle(Ann_11=3, Bob_12=4)],
        [moodle(Participant_11=1, Participant_12=2), moodle(Ann_11=3, Bob_12=4)],
        [moodle(Ann_11=1, Bob_12=2), moodle(Participant_11=3, Participant_12=4)],
        [moodle(Anne_11=3, Bob_12=2), moodle(Ann_11=3, Bob_12=4)],
        [canvas(anon_aB3xY=3, anon_cD4zW=4), canvas(Ann_11=3, Bob_12=4)],
        [canvas(Ann_11=1, Bob_13=4), canvas(Ann_11=3, Bob_12=4)],
    ],
)
def test_clear_evidence_keeps_a_row_and_brings_it_up_to_date(downloads):
    take(downloads[0])
    before = sorted(labels())
    for download in downloads[1:]:
        take(download)
    assert sorted(labels()) == before
    assert {key: (row["name"], playing(key)) for key, row in rows().items()} == {
        "11": ("Ann", bot(3)),
        "12": ("Bob", bot(4)),
    }


DOUBTS = {
    "the name": (canvas(red_1=1, tan_2=2), canvas(red_3=3, tan_2=2)),
    "the name ": (moodle(Ann_1=1, Bob_2=2), moodle(Ann_3=3, Bob_2=2)),
    "the files": (plain(ann=3, bob=2), plain(annie=3, bob=2)),
    "the id": (moodle(Ann_1=1, Bob_2=2), moodle(Zed_1=3, Bob_2=2)),
    "marking hid the names": (canvas(anon_aaaaa=1, anon_bbbbb=2), canvas(ann_1=3, bob_2=2)),
}


@pytest.mark.parametrize("flag", ["--match", "--new"])
@pytest.mark.parametrize("clue", DOUBTS)
def test_a_doubt_changes_nothing_for_them_and_says_how_to_settle_it(clue, flag):
    first, later = DOUBTS[clue]
    take(first)
    label, old_code = labels()[0], playing(next(iter(rows())))
    for _ in range(2):
        (doubt,) = intake(later, status=1)["doubts"]
    assert clue in doubt["message"]
    assert label in doubt["message"]
    assert len(rows()) == 2
    assert (
        Path("class", label, Path(next(iter(first))).name if clue == "the files" else "bot.py").read_text() == old_code
    )

    take(later, *shlex.split(re.search(rf"{flag} \S+", doubt["message"])[0]))
    assert playing(doubt["id"]) == bot(3)
    assert (rows()[doubt["id"]]["label"] == label) == (flag == "--match")
    assert len(rows()) == (2 if flag == "--match" else 3)
    assert {each["status"] for each in take(later).values()} == {"unchanged"}


def test_a_doubt_stops_nobody_else():
    take(canvas(red_1=1, blue_2=2))
    intake(canvas(red_3=3, blue_2=4, green_5=5), status=1)
    assert {key: playing(key) for key in rows()} == {"1": bot(1), "2": bot(4), "5": bot(5)}


def test_an_id_that_the_organiser_writes_in_a_row_settles_a_doubt():
    take(canvas(red_1=1))
    edit_rows(id={"1": "3"})
    take(canvas(red_3=3))
    assert [playing(key) for key in rows()] == [bot(3)]


def test_namesakes_are_told_apart_by_their_files_or_not_at_all():
    take(moodle(Ann_1=1, Ann_2=2))
    assert len(intake(moodle(Ann_11=3, Ann_12=4), status=1)["doubts"]) == 2
    second = rows()["2"]["label"]
    take(moodle(Ann_11=2, Ann_12=4))
    assert rows()["11"]["label"] == second
    assert len(rows()) == 2


def test_the_download_of_an_earlier_assignment_is_in_doubt():
    take(moodle(Ann_1=1))
    take(moodle(Ann_11=2))
    assert "an earlier id" in intake(moodle(Ann_1=1), status=1)["notes"]
    assert playing("11") == bot(2)


def test_the_starters_code_makes_nobody_a_suspect():
    take(plain(ann=0, bob=0))
    assert len(intake(plain(cat=0))["absent"]) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--match", "3"], "as ID=LABEL"),
        (["--new", "4"], "no hand-in has the id '4'"),
        (["--match", "3=nobody"], "not the label of anyone who is missing"),
    ],
)
def test_a_wrong_answer_is_refused_and_changes_nothing(options, message):
    take(canvas(red_1=1))
    before = tree()
    assert message in intake(canvas(red_3=3, blue_2=2), *options, status=2)["notes"]
    assert tree() == before


def form_a_team():
    take(plain(ann=1, bob=2))
    edit_rows(label={"ann": "team", "bob": "team"}, entry={"bob": rows()["ann"]["entry"]})


def test_whoever_in_a_team_handed_in_last_plays():
    form_a_team()
    for ann, bob, newest in (1, 2, 1), (1, 3, 3), (1, 3, 3), (4, 3, 4), (5, 5, 5):
        assert take(plain(ann=ann, bob=bob))["team"]["problem"] == ""
        assert [playing("ann"), playing("bob")] == [bot(newest)] * 2


def test_two_new_hand_ins_of_one_team_are_in_doubt():
    form_a_team()
    assert "--match ann=team or --match bob=team" in intake(plain(ann=3, bob=4), status=1)["notes"]
    assert playing("bob") == bot(1)
    take(plain(ann=3, bob=4), "--match", "bob=team")
    take(plain(ann=3, bob=4))
    assert playing("ann") == bot(4)


def test_withdrawn_code_stops_playing_and_is_kept():
    (label,) = take(canvas(ann_1=1))
    assert take({"ann_1_link.html": ""})[label] == {
        "label": label,
        "status": "changed",
        "problem": "the newest hand-in has no file",
    }
    assert "class" not in playing("1")
    assert Path("class/.earlier", label, "1/bot.py").read_text() == bot(1)


def test_a_hand_in_that_its_row_does_not_enter_has_a_problem():
    take(plain(ann=1, bob=2), "--labels", "names")
    edit_rows(entry={"ann": "", "bob": "greedy"})
    taken = take(plain(ann=3, bob=4))
    assert [row["entry"] for row in rows().values()] == ["", "greedy"]
    assert "its row's entry is ''" in taken["ann"]["problem"]
    assert "its row's entry is 'greedy'" in taken["bob"]["problem"]


def test_ids_that_a_spreadsheet_has_mangled_keep_their_rows():
    take(moodle(Ann_0012=1, Bob_1234567890123456=2))
    edit_rows(id={"0012": "12", "1234567890123456": "1.23457E+15"})
    take(moodle(Ann_0012=3, Bob_1234567890123456=4))
    assert [playing(key) for key in rows()] == [bot(3), bot(4)]


@pytest.mark.parametrize("lost", [".dicecourt-intake", "roster.csv"])
def test_the_record_and_the_roster_each_make_up_for_the_other(lost):
    take(plain(ann=1, bob=2))
    before = rows()
    Path("class", lost).unlink()
    take(plain(ann=1, bob=3))
    assert rows() == before
    assert playing("bob") == bot(3)
    assert [path.name for path in Path("class/.earlier").iterdir()] == [before["bob"]["entry"]]


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_of_the_record_still_opens(version):
    shutil.copytree(SAMPLES / f"intake-{version}", "class")
    assert take({"Ann Lee_1_assignsubmission_file/bot.py": "changed"})["amber-otter"]["status"] == "changed"
