"""Each platform's download, and a plain folder, divides among the right students."""

import shutil
import tarfile
from pathlib import Path

import pytest
from awkward import bot, zip_of
from downloads import edit_rows, files_of, intake, playing, rows, take
from helpers import ROOT, cli, cli_json, need, write_bot


def test_canvas_and_a_folder_of_clones():
    take(
        {
            "leeann_LATE_12_900_bot-2.py": bot(1, "import util; open('weights-1.txt')"),
            "leeann_LATE_12_901_util-1.py": "",
            "leeann_LATE_12_902_weights-1.txt": "",
            "o_neill_7_903_my_2024_bot-1.tar.gz": "",
            "anon_aB3xY_904_bot.py": bot(2),
            "foxcat_15_text.html": "",
        }
    )
    students = rows()
    assert files_of(students["12"]) == ["bot.py", "util.py", "weights-1.txt"]
    late = {key: (row["name"], row["late"]) for key, row in students.items()}
    assert late == {"12": ("leeann", "yes"), "7": ("o_neill", "no"), "anon_aB3xY": ("", "no"), "15": ("foxcat", "no")}
    shutil.rmtree("class")
    write_bot("clones/hw1-ann/src/mine.py"), write_bot("clones/hw1-ann/.git/x.py"), write_bot("clones/bob.py")
    cli("intake", "clones", "--out", "class")
    assert {key: files_of(row) for key, row in rows().items()} == {"hw1-ann": ["src/mine.py"], "bob": ["bob.py"]}


def left_out(found):
    return {each["name"]: each["reason"] for each in found["left_out"]}


def test_junk_is_named_at_the_top_and_dropped_within_a_hand_in():
    found = intake(
        {
            ".NET Fans_8_assignsubmission_file/bot.py": bot(1),
            ".NET Fans_8_assignsubmission_file/__pycache__/bot.pyc": "",
            "Ann_9_assignsubmission_file/.DS_Store": "",
            "__MACOSX/._Ann_9_assignsubmission_file": "",
            "zed.py": bot(2),
        }
    )
    assert {key: files_of(row) for key, row in rows().items()} == {"8": ["bot.py"], "9": []}
    assert left_out(found) == {
        "__MACOSX": "a system or a tool made it",
        "zed.py": "it is not a hand-in as Moodle names them",
    }
    assert "'zed.py'" in found["notes"]


def test_a_plain_folder_names_all_that_it_leaves_out():
    for name in ("ann.py", ".bob.py", *(f"notes-{number}.pdf" for number in range(12))):
        write_bot(f"here/{name}")
    cli("intake", "here", "--out", "here/class")
    notes = cli("intake", "here", "--out", "here/class").stderr
    assert "since it is hidden: '.bob.py'" in notes
    assert "since --out is there: 'class'" in notes
    assert notes.count(".pdf") == 12


def test_an_empty_folder_beside_the_only_hand_in_is_a_student_too():
    take({"week 1/ann/bot.py": bot(1), "week 1/bob/": ""})
    assert sorted(rows()) == ["ann", "bob"]


def test_a_pipe_in_one_hand_in_stops_no_other():
    write_bot("ann/bot.py")
    with tarfile.open("all.tar", "w") as tar:
        tar.add("ann")
        pipe = tarfile.TarInfo("bob/pipe")
        pipe.type = tarfile.FIFOTYPE
        tar.addfile(pipe)
    ann, bob = cli_json("intake", "all.tar", "--out", "class", "--labels", "names")["hand_ins"]
    assert ann["problem"] == ""
    assert "is a pipe" in bob["problem"]


@pytest.mark.parametrize(
    "files",
    [
        {"ann/bot.py": bot(1), "Ann.zip": zip_of({"bot.py": bot(2)}), "bob.py": bot(3)},
        {f"{name}_assignsubmission_file/bot.py": bot(1) for name in ("Ann_1", "Cat_1", "Bob_bob")},
    ],
)
def test_two_hand_ins_with_one_id_are_in_doubt_and_stop_no_other(files):
    assert "both have the id" in intake(files, status=1)["doubts"][0]["message"]
    assert len(rows()) == 1


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (["i\u0307ornek_15_903_bot.py", "ตัว_16_904_bot.py"], {"15": ["bot.py"], "16": ["bot.py"]}),
        (["team_1_40_900_bot.py", "team_1_40_901_util.py"], {"40": ["bot.py", "util.py"]}),
        (["team_1_LATE_40_900_bot.py", "team_2_41_902_bot.py"], {"40": ["bot.py"], "41": ["bot.py"]}),
        (["ann_12_900_2024_a.py", "ann_12_901_2024_b.py"], {"12": ["2024_a.py", "2024_b.py"]}),
        (["ann_12_900_bot-7.py", "ann_12_901_layer-64.txt"], {"12": ["bot.py", "layer-64.txt"]}),
        (["ann_12_900_bot-1.py", "ann_12_901_fold-2.txt"], {"12": ["bot.py", "fold-2.txt"]}),
        (["ann_12_900_bot-0a1b2c3d-1111-2222-3333-444444444444.py", "README.txt"], {"12": ["bot.py"]}),
    ],
)
def test_canvas_gives_its_own_ids_and_the_students_names_for_files(names, wanted):
    take(dict.fromkeys(names, bot(1)))
    assert {key: files_of(row) for key, row in rows().items()} == wanted


def attempt(user, name, time, files):
    start = f"Bot_Cup_{user}_poging_2026-03-02-{time}"
    return {f"{start}.txt": f"Naam: {name} ({user})\r\n"} | {f"{start}_{file}": text for file, text in files.items()}


def test_blackboard_gives_each_student_their_last_attempt():
    first = attempt("b_birch", "Bob Birch", "09-00-00", {"bot.py": bot(1), "old.py": ""})
    last = attempt("b_birch", "Bob Birch", "11-20-31", {"bot.py": bot(2), "helper.py": ""})
    found = intake(first | last | attempt("c_birch", "Cat Birch", "10-00-00", {}))
    assert {key: row["name"] for key, row in rows().items()} == {"b_birch": "Bob Birch", "c_birch": "Cat Birch"}
    assert files_of(rows()["b_birch"]) == ["bot.py", "helper.py"]
    assert left_out(found) == dict.fromkeys(first, "a later attempt replaces it")

    assert "is older than" in intake(first, status=1)["notes"]
    assert playing("b_birch") == bot(2)
    take(first, "--match", f"b_birch={rows()['b_birch']['label']}")
    assert playing("b_birch") == bot(1)


def export(*submissions):
    """Each submission is a day, its students' numbers, and its bot's."""
    files = {"export/submission_metadata.yml": "---\n"}
    for number, (day, students, code) in enumerate(submissions):
        files[f"export/submission_{number}/bot.py"] = bot(code)
        submitters = "".join(f"  - :name: Student {each}\n    :sid: 0{each}\n    :email: x\n" for each in students)
        created = f"  :created_at: 2026-03-0{day} 10:15:00.123456000 -08:00\n"
        files["export/submission_metadata.yml"] += f"submission_{number}:\n  :submitters:\n{submitters}{created}"
    return files


def test_gradescope_gives_each_student_a_row_and_a_group_one_label():
    take(export((1, [1], 1), (1, [2, 3], 2)))
    take(export((1, [1], 1), (2, [4, 3, 2], 3)))
    students = rows()
    assert students["01"]["name"] == "Student 1"
    assert len({(students[key]["label"], students[key]["entry"]) for key in ("02", "03", "04")}) == 1
    assert [playing("01"), playing("04")] == [bot(1), bot(3)]


def test_a_group_that_forms_or_parts_against_the_roster_is_in_doubt():
    take(export((1, [1], 1), (1, [2], 2), (1, [3, 4], 3)))
    before = rows()
    later = export((2, [1, 2], 4), (1, [3], 3), (2, [4], 5))
    notes = intake(later, status=1)["notes"]
    assert "now hands in with id 02 (Student 2)" in notes
    assert "no longer hands in with id 04 (Student 4)" in notes
    assert rows() == before
    assert [playing("01"), playing("04")] == [bot(1), bot(3)]

    edit_rows(label={"02": before["01"]["label"], "04": "alone"}, entry={"02": before["01"]["entry"]})
    take(later)
    assert [playing(key) for key in before] == [bot(4), bot(4), bot(3), bot(5)]


@pytest.mark.parametrize("text", ["[", "", "a: b", "submission_1: {':submitters': [{}]}"])
def test_gradescopes_damaged_list_is_refused(text):
    notes = intake({"submission_metadata.yml": text, "submission_1/bot.py": ""}, status=2)["notes"]
    assert "submission_metadata.yml is not as Gradescope writes it" in notes


def test_a_team_that_moodle_3_writes_for_each_member_enters_once():
    codes = {"Red-Ann Lee_1": 1, "Red-Bob Ray_2": 1, "Blue-Cat Fox_3": 1, "Mary-Ann Low_4": 2, "Mary-Jo Day_5": 3}
    found = intake({f"{name}_assignsubmission_file_/bot.py": bot(code) for name, code in codes.items()})
    assert rows()["1"]["label"] == rows()["2"]["label"]
    assert len({row["label"] for row in rows().values()}) == 4
    assert "taken as one team" in found["notes"]


def test_names_can_be_the_labels():
    files = {"greedy.py": bot(1), "Zoë O'Neill.py": bot(2), "Zoë O_Neill.py": bot(3), "draw.py": bot(4)}
    assert set(take(files, "--labels", "names")) == {"greedy", "Zoë_O_Neill", "Zoë_O_Neill_2", "draw_2"}
    assert rows()["greedy"]["entry"] == "./greedy"
    assert take(files | {"-roster.csv.py": bot(5)})["roster.csv_2"]["status"] == "new"


@pytest.mark.parametrize(
    ("name", "toml"),
    [
        ("ann.js", 'run = "node ./ann.js"\n'),
        ("Ann Lee.java", "run = \"java './Ann Lee.java'\"\n"),
        ("ann.c", 'build = "cc -O2 -o bot ./ann.c -lm"\nrun = "./bot"\n'),
    ],
)
def test_a_lone_program_gets_its_bot_toml(name, toml):
    (taken,) = take({name: ""}).values()
    assert taken["problem"] == ""
    assert Path("class", taken["label"], "bot.toml").read_text() == toml


@pytest.mark.slow
def test_a_lone_javascript_file_plays():
    need("node")
    take({"ann.js": (ROOT / "plugins/javascript/bot.js").read_text()}, "--labels", "names")
    cli("run", "ireland", "random", "--roster", "class/roster.csv", "--isolate", "--strict", "--games", 2, "--jobs", 1)
