import csv
import gzip
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import GAMES, SAMPLES, cases, cli, cli_json, fault_in

import dicecourt

LEGAL = "game: switchboard\nplayers: ann, bob\nresult: unfinished\nann roll 2 3; move 2-1:C\n"
ILLEGAL = LEGAL.replace("2-1:C", "2-1:S")


def case_text(name):
    (case,) = [case for case in cases() if re.search(name, case.text.partition("\n")[0])]
    return case.text


def test_faults_are_in_file_order_on_any_number_of_cores():
    dicecourt.run_tournament("switchboard", ["random", "random"], games=200, seed=1, log="log")
    Path("log").write_text(re.sub(r"(number: \d*7\nseed: )\d", r"\g<1>", Path("log").read_text()))
    one = cli_json("check", "log", "--jobs", 1, status=1)
    assert [fault["game"] for fault in one["faults"]] == list(range(7, 200, 10))
    assert cli_json("check", "log", "--jobs", 3, status=1) == one


def test_one_bad_file_hides_nothing():
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt").write_text(ILLEGAL + LEGAL)
    Path("in/notes.png").write_bytes(bytes(range(256)) * 9)
    Path("in/results.json").write_text('{"game": "ireland", "games": 2}')
    Path("in/deep/b").write_text(LEGAL)
    done = cli("check", "missing", "in", "-", status=2, input=LEGAL)
    assert done.stdout.startswith("in/a.txt:4: S4 ")
    assert "4 games: 3 legal (3 unfinished), 1 illegal" in done.stdout
    assert "notes.png is skipped" in done.stderr
    assert "missing: No such file" in done.stderr


@pytest.mark.parametrize("path", ["empty", "folder", "-"])
def test_an_empty_input_is_no_success(path):
    Path("empty").touch()
    Path("folder").mkdir()
    assert "game" in cli("check", path, status=2, input="").stderr


def test_cut_gzip_is_reported_after_the_games_that_could_be_read():
    dicecourt.run_tournament("ireland", ["greedy", "greedy"], games=100, seed=1, log="log.gz")
    data = Path("log.gz").read_bytes()
    Path("log.gz").write_bytes(data[: len(data) // 2])
    result = dicecourt.check_transcripts("log.gz")
    assert 40 < result.legal < 60
    assert not result.faults
    assert "breaks off" in result.errors[0]


def test_a_huge_line_is_a_fault_of_its_own_game():
    Path("log").write_text(LEGAL + "# " + "x" * 1_000_000 + "\n" + LEGAL)
    result = dicecourt.check_transcripts("log")
    assert (result.legal, [str(fault) for fault in result.faults]) == (
        1,
        ["log:5: G1 the line is over the limit of 64 KiB"],
    )


WEIGHED_CHECK = """
import json, os
from dicecourt import check_transcripts
from dicecourt.support.processes import peak_memory
before = peak_memory(os.getpid())
result = check_transcripts("log")
print(json.dumps([result.errors[0], result.ok, peak_memory(os.getpid()) - before]))
"""


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (LEGAL, "x"),
        ("", "\0"),
        ('{"players": ', "["),
        pytest.param(LEGAL, "\n", marks=pytest.mark.slow),
        pytest.param(LEGAL, "ann pass\n", marks=pytest.mark.slow),
    ],
)
def test_a_file_that_swells_is_refused_in_little_memory(start, filler):
    Path("log").write_bytes(
        gzip.compress(start.encode()) + gzip.compress(filler.encode() * (2**22 // len(filler))) * 500
    )
    done = subprocess.run([sys.executable, "-c", WEIGHED_CHECK], capture_output=True, text=True, check=True)
    error, ok, growth = json.loads(done.stdout)
    assert "limit" in error
    assert not ok
    assert growth < 80e6  # of the 2 GB that it swells to


LONG_RUNS = """
import resource, sys
from pathlib import Path
from dicecourt import check_transcripts
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
starts = ["", "game", "game: ireland\\nplayers: ", "game: ireland\\nplayers: a, b\\noptions: ", "event,player"]
for start in starts:
    for filler in " =.a-:;,":
        Path(sys.argv[1]).write_text(f"{start}{filler * 60_000} !.\\n")
        assert not check_transcripts(sys.argv[1]).ok
"""


@pytest.mark.parametrize("name", ["f.txt", pytest.param("f.csv", marks=pytest.mark.slow)])
def test_long_runs_of_one_character_do_not_stall_a_pattern(name):
    """The limit on CPU time is many times what is needed; a pattern that backtracks is killed by it."""
    subprocess.run([sys.executable, "-c", LONG_RUNS, name], check=True)


def test_deeply_nested_json_is_a_fault():
    Path("log").write_text('{"players": [], "headers": {"a": ' + "[" * 200_000 + "\n")
    assert dicecourt.check_transcripts("log").faults[0].message.startswith("not a game in JSON")


@pytest.mark.parametrize("pattern", [r"roll (\d) (?!\1)(\d)", r"towns (\w+)", r"ports (\w+)", r"draw (\S+?)(?=;|\n)"])
def test_a_seed_verifies_every_roll_deal_and_card(pattern):
    text = "game:" + (SAMPLES / "ireland-v1.txt").read_text().split("game:")[1]
    found = re.search(pattern, text)
    spare = next(name for name in ("Armagh", "Naas", "Knock", "Youghal") if name not in text.split(" ports ")[0])
    port = next(port for port in ("Larne", "Cork", "Dublin", "Shannon") if port not in text.split(" roll ")[0])
    swap = {"r": r"roll \2 \1", "t": f"towns {spare}", "p": f"ports {port}", "d": "draw boat-hire"}[pattern[0]]
    fault = fault_in(re.sub(pattern, swap, text, count=1))
    assert (fault.rule, fault.line) == ("G6", text.count("\n", 0, found.start()) + 1)


def test_a_seed_takes_totals_and_a_hand_in_any_order():
    dicecourt.run_tournament("ireland", ["greedy", "greedy"], games=2, seed=1, options={"town-cards": 6}, log="log")
    text = re.sub(r"roll (\d) (\d)", lambda dice: f"roll {int(dice[1]) + int(dice[2])}", Path("log").read_text())
    Path("log").write_text(re.sub(r"towns (\w+) (\w+)", r"towns \2 \1", text).replace("options: town-cards=6\n", ""))
    assert dicecourt.check_transcripts("log", require_seed=True).seed_verified == 2


def test_require_seed():
    assert "-:1: G2 the seed header is missing" in cli("check", "-", "--require-seed", input=LEGAL, status=1).stdout


@pytest.mark.parametrize(
    ("case", "option"),
    [
        ("A block moved later must also go on red", "moved-blocks=anywhere"),
        ("The turn of arrival is not a wait, so the token has waited only", "waits=1"),
        ("Blocks are placed one at a time", "setup=free"),
        ("Tokens enter in turn from the starter", "setup=free"),
    ],
)
def test_a_fault_names_the_option_that_would_allow_it(case, option):
    text = case_text(case)
    assert fault_in(text).message.endswith(f"(legal with the option {option})")
    text = text.replace("ann roll 2 3; wait", "ann roll 2 3; move Ballymena")  # with waits=1 there is no second wait
    assert fault_in(text.replace("players:", f"options: {option}\nplayers:")) is None
    Path("game").write_text(text)
    assert cli_json("check", "game", "--set", option)["legal"] == 1


def test_set_gives_way_to_an_options_header_and_leaves_other_games_alone():
    text = case_text("Blocks are placed one at a time").replace("players:", "Options: Town cards = 5 waits=2\nplayers:")
    Path("games").write_text(text + LEGAL)
    found = cli_json("check", "games", "--set", "setup=free", status=1)
    assert (found["legal"], found["faults"][0]["rule"]) == (1, "I4")


def test_explain_shows_the_word_the_rule_the_alternatives_and_the_position():
    Path("game").write_text(ILLEGAL.replace("2-1:S", "2 - 1 : s"))
    lines = cli("check", "game", "--explain", status=1).stdout.splitlines()
    assert lines[1:3] == ["    4 | ann roll 2 3; move 2 - 1 : s", "      |                    ^^^^^^^^^"]
    assert lines[3].startswith("    Rule S4: A token's first step")
    assert "    Legal for ann: 'move 2-1:C'" in lines
    assert "    A ann: off the board" in lines


def test_every_case_can_be_explained():
    Path("all").write_text("".join(case.text for case in cases() if case.line and "\ngame:" in case.text))
    result = dicecourt.check_transcripts("all", explain=True)
    assert len(result.faults) == 283
    assert all(fault.explanation.rule_text for fault in result.faults)


def test_hostile_text_stays_text_in_every_format():
    name = "=1+1,<b>|\x1b[31m%0A\n.txt"
    Path(name).write_text(LEGAL + "ann <script>\x1b]0;x\x07\x9b\n")
    out = {
        form: cli("check", name, "--format", form, "--explain", status=1).stdout
        for form in ("table", "json", "csv", "markdown", "github")
    }
    assert not any(re.search("[\x07\x1b\x9b]", text) for text in out.values())
    assert json.loads(out["json"])["faults"][0]["file"] == name
    assert list(csv.reader(io.StringIO(out["csv"])))[1][0].startswith("'=1+1")
    assert "<" not in out["markdown"]
    assert "\\|" in out["markdown"]
    assert out["github"].startswith("::error file==1+1%2C<b>|\\x1b[31m%250A%0A.txt,line=5,title=G1::G1 ")
    assert len(out["github"].splitlines()) == 2


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("form", ["txt", "jsonl"])
def test_stored_samples_still_open(game, form):
    assert dicecourt.check_transcripts(SAMPLES / f"{game}-v1.{form}").seed_verified == 3
