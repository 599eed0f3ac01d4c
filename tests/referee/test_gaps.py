"""Records with unknown cards and rolls, and games with several faults."""

import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from decks import write_random_deck
from gaps import measure
from helpers import NAMES, PIG, ROOT, cases, cli, cli_json, fault_in, rulebook
from table_games import with_gaps

import dicecourt
from dicecourt.referee import search
from dicecourt.referee.transcripts.passages import text_passages
from dicecourt.referee.verdicts import RefereedGame

MISSED = "lift", "clear", "draw roadworks", "draw green-lights", "draw puncture", "draw bypass", "send"
CASES = {
    heading.split()[0]: (text, *heading.split()[1:])
    for pack in sorted((ROOT / "tests" / "cases" / "gaps").glob("*.cases"))
    for heading, _, text in (chunk.partition("\n") for chunk in pack.read_text().split("@@ ")[1:])
}


def refereed(text, keep_going=False):
    (passage,) = text_passages("test", [text])
    return RefereedGame(passage, rulebook(), keep_going=keep_going)


@pytest.mark.parametrize("name", CASES)
def test_verdict(name):
    text, lines, rules = (*CASES[name], "", "")[:3]
    faults = refereed(text, name.startswith("several")).faults(explain=True)
    assert ",".join(str(fault.line) for fault in faults) == lines
    assert all(fault.rule in rules.split("|") and "not judged" not in fault.message for fault in faults)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("illegal-shared-0", "bob stopped short at Tralee, but ann returned that card on line 29"),
        ("illegal-twice-0", r"bob stopped short at \w+, but returned that card on line \d+"),
        ("illegal-sixth-0", r"bob stopped short at \w+, but the whole hand is known: "),
        ("illegal-any-throw-0", "no roll that fits the record allows '"),
        ("illegal-too-far-0", "ends on .*, or sooner at a town whose card"),
    ],
)
def test_the_reasoning(name, reason):
    assert re.search(reason, fault_in(CASES[name][0]).message)


@cache
def logged(game, players, bot, options=()):
    bots = [f"{name}={bot}" for name in NAMES[:players]]
    more = {"options": dict(options), "plugins": PIG, "pairing": False, "jobs": 1}
    dicecourt.run_tournament(game, bots, games=2 * players, seed=players, max_turns=90, log="log", **more)
    return [f"game:{text}" for text in Path("log").read_text().split("game:")[1:]]


def rubbed_out(text, rng, keeps_seed):
    share = rng.choice([0.2, 0.6, 1])

    def rub(card):
        return "?" if rng.random() < share else card

    def roll(match):
        dice = match[1].split()
        return f"roll {sum(map(int, dice))}" if len(dice) == 2 and rng.random() < 0.2 else f"roll {rub(match[1])}"

    if (rng.random() < 0.25 and "town-cards" not in text) or (not keeps_seed and rng.random() < 0.2):
        text = re.sub(r"(?m)^\w+ (towns|ports) .*\n", "", text)
    text = re.sub(r"\b(towns|ports) (.*)", lambda deal: " ".join([deal[1], *map(rub, deal[2].split())]), text)
    text = re.sub(r"roll ([\d ]+)", roll, text)
    return text if keeps_seed else re.sub(r"seed: .*\n", "", text)


@pytest.mark.parametrize("keeps_seed", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        ("switchboard", 2, "greedy"),
        ("switchboard", 4, "random"),
        ("ireland", 2, "greedy"),
        ("ireland", 2, "random"),
        ("ireland", 3, "greedy", (("town-cards", 7), ("waits", 1))),
        pytest.param(("ireland", 6, "greedy"), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_a_legal_game_stays_legal_with_any_cards_and_rolls_rubbed_out(table, keeps_seed):
    rng = random.Random(1)
    for text in logged(*table):
        rubbed = rubbed_out(text, rng, keeps_seed)
        assert fault_in(rubbed) is None, rubbed


@pytest.mark.slow
def test_rubbing_out_never_moves_a_fault_earlier():
    rng, still_illegal = random.Random(2), 0
    for case in cases():
        if "seed:" not in case.text and case.rules[:1] not in (["G1"], ["G2"], ["G3"]):
            text = re.sub(r"(?m)^(\w+ (?:towns|ports)) (.*)", lambda m: m[1] + " ?" * len(m[2].split()), case.text)
            text = re.sub(r"roll [1-6] [1-6]\b", lambda roll: rng.choice([roll[0], "roll ?"]), text)
            faults = refereed(text, keep_going=True).faults(explain=True)
            assert not faults or (case.line and (faults[0].line >= case.line or faults[0].rule == "G5")), case.name
            assert not any("cannot be filled" in fault.message for fault in faults), case.name
            still_illegal += bool(faults)
    assert still_illegal > 100


def test_what_is_deduced_is_true_and_nothing_guessed_is_shown():
    for text in logged("ireland", 2, "greedy"):
        hands = {name: set(cards.split()) for name, cards in re.findall(r"(?m)^(\w+) towns (.*)", text)}
        Path("log").write_text(re.sub(r"(?m)^(\w+ (towns|ports) |seed:).*\n", "", text))
        shown = cli("replay", "log", "--turn", 0).stdout
        for name, hand in hands.items():
            held = set(re.search(rf"{name}: on \w+; holds ([^;]*);", shown)[1].split(", ")) - {"?"}
            said = set(re.findall(r"[A-Z]\w+", re.search(rf"Deduced: {name} was dealt ([^;]*);", shown)[1]))
            assert held == said <= hand
            assert held


def test_the_seed_fills_gaps_but_still_checks_what_is_written():
    text = logged("switchboard", 2, "greedy")[0]
    total = sum(map(int, re.search(r"roll (\d) (\d)", text).groups()))
    assert fault_in(re.sub(r"roll \d \d", f"roll {total % 11 + 2}", text, count=1)).rule == "G6"
    text = logged("ireland", 2, "greedy")[0]
    theirs = re.findall(r"towns (\w+)", text)[1]
    assert fault_in(re.sub(r"towns .*", f"towns ? ? {theirs} ? ?", text, count=1)).rule == "G6"


def test_the_command_counts_them_goes_on_and_says_where_it_cannot():
    Path("gaps").write_text(CASES["legal-no-deal-0"][0] + CASES["legal-switchboard-totals-0"][0])
    assert cli("check", "gaps").stdout == "2 games: 2 legal (2 incomplete), 0 illegal\n"
    Path("bad").write_text(CASES["several-ireland-0"][0])
    assert len(cli_json("check", "bad", status=1)["faults"]) == 1
    found = cli_json("check", "bad", "--keep-going", status=1)
    assert (found["illegal"], [fault["line"] for fault in found["faults"]]) == (1, [33, 47, 49])
    Path("bad").write_text("game: switchboard\nplayers: a, b\na roll 1 2\nb roll 1 1; bump 1-1:C\na roll 9 9\n")
    faults = dicecourt.check_transcripts("bad", keep_going=True).faults
    assert [fault.rule for fault in faults] == ["S3", "S5"]
    assert "the rest is not judged" in faults[1].message


def test_a_search_that_meets_its_bound_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(search, "MAX_WAYS", -1000)
    Path("gaps").write_text(CASES["legal-no-deal-0"][0])
    found = dicecourt.check_transcripts("gaps")
    assert (found.ok, found.legal, found.illegal) == (False, 0, 0)
    assert "has no verdict" in found.errors[0]


def test_a_plugin_game_takes_unknown_rolls_until_there_are_too_many_readings():
    assert fault_in("game: pig\nplayers: a, b\nresult: unfinished\na roll ?\nb roll ?; hold\n") is None
    assert fault_in("game: pig\nplayers: a, b\nresult: unfinished\na roll ?; hold; roll ?\n").rule == "P1"
    Path("log").write_text("game: pig\nplayers: a, b\n" + "a roll ?; hold\nb roll ?; hold\n" * 40)
    assert "readings of its events" in dicecourt.check_transcripts("log", plugins=PIG).errors[0]


def measured(games, seed, turns=0):
    found = measure(games, seed, turns)
    return [Counter(verdict for verdict, _ in results) for results in found.values()]


@pytest.mark.parametrize("games", [10, pytest.param(40, marks=pytest.mark.slow)])
def test_with_every_kind_of_gap_at_once_each_game_gets_the_right_verdict(games):
    honest, spoilt = measured(games, seed=games)
    assert honest == {"legal": games}
    assert spoilt.keys() <= {"legal", "illegal"}
    assert spoilt["illegal"] >= 0.8 * games


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_a_game_with_any_deck_stays_legal_with_gaps(seed):
    board = write_random_deck(random.Random(seed))
    bots = [f"{name}=greedy" for name in NAMES[: 2 + seed % 2]]
    settings = {"players": len(bots), "games": len(bots), "max_turns": 60, "pairing": False, "jobs": 1}
    dicecourt.run_tournament("ireland", bots, board=board, seed=seed, log="log", **settings)
    text = re.sub(r"seed: .*\n", "", Path("log").read_text())
    Path("log").write_text(with_gaps(text, seed, hands=True, roll=0.1, draw=0.2, move=0.05, block=0.2, give=1, take=1))
    result = dicecourt.check_transcripts("log", board=board)
    assert result.ok, result


@pytest.mark.parametrize("keeps_seed", [False, True])
@pytest.mark.parametrize("holding", ["wait", *(pytest.param(each, marks=pytest.mark.slow) for each in MISSED)])
def test_a_missed_turn_may_have_held_anything(holding, keeps_seed):
    texts = [text for table in (2, 3) for text in logged("ireland", table, "greedy")]
    text = next(text for text in texts if re.search(f"(?m)roll .*; {holding}", text))
    text = re.sub(f"(?m)^(\\w+) roll .*; {holding}.*", r"\1 ?", text, count=1)
    assert fault_in(text if keeps_seed else re.sub(r"seed: .*\n", "", text)) is None


def test_a_missed_turn_is_one_turn_of_that_player():
    text = re.sub(r"seed: .*\n", "", logged("ireland", 2, "greedy")[0])
    name, other, turn = re.search(r"(?m)^(\w+) roll .*; move .*\n(?!\1)(\w+) (roll .*; move [^;\n]*)\n", text).groups()
    Path("log").write_text(text.replace(f"{other} {turn}", f"{other} ?", 1))
    assert f"{other} ?" in cli("convert", "log", "--to", "text").stdout
    assert "only one guess" in cli("replay", "log").stdout
    assert cli_json("check", "log")["events"] == text.count(";") + len(re.findall(rf"(?m)^({name}|{other}) ", text)) - 1
    assert fault_in(text.replace(f"{other} {turn}", f"{name} ?", 1)).rule == "I6"
    assert fault_in(text.replace(f"{other} {turn}", f"{other} roll 1 1; ?", 1)).rule == "G1"
