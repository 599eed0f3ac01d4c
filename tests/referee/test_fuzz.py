"""Seeded property tests of the referee. test_checked_build.py runs them again with bounds checks on."""

import random
import re
from pathlib import Path

import pytest
from helpers import GAMES, SAMPLES, cases, fault_in, game_of, rulebook
from hypothesis import given, settings
from hypothesis import strategies as st

import dicecourt
from dicecourt.core.state import new_engine_state
from dicecourt.referee.check import Checker
from dicecourt.referee.transcripts.passages import text_passages
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame

CHECKER = Checker(Rulebook(), explain=True)
WORDS = sorted({word for case in cases()[::9] for word in case.text.split()})
ODD = [
    "-1",
    "0",
    "99999999999",
    "٣",
    "²",
    "1e9",
    "\0",
    "\ufeff",
    ":",
    ";",
    "#",
    "\n",
    "ß",
    "İ",
    "\ngame:",
    "\nplayers:",
    ".",
]


@settings(max_examples=300)
@given(
    st.sampled_from(
        [b"", b"\x1f\x8b\x08", b"\xff\xfe", b'{"players":', b"game: ireland\nplayers: a, b\na ", b"game,ireland\n"]
    ),
    st.binary(max_size=300),
    st.sampled_from(["f.txt", "f.csv", "f.jsonl"]),
)
def test_arbitrary_bytes_never_crash_or_pass(start, rest, name):
    Path(name).write_bytes(start + rest)
    assert not any(part.ok for part in CHECKER.stream([name], 1))


@pytest.mark.parametrize(
    ("seed", "rounds"), [(4, 1), *[pytest.param(seed, 3, marks=pytest.mark.slow) for seed in range(4)]]
)
def test_mangled_games_never_crash(seed, rounds):
    rng, faults = random.Random(seed), 0
    for case in cases() * rounds:
        parts = re.split(r"(\W)", case.text)
        for _ in range(rng.randint(1, 3)):
            parts[rng.randrange(len(parts))] = rng.choice(rng.choice([WORDS, ODD, [""], list("0123456789")]))
        for passage in text_passages("f", ["".join(parts)]):
            fault = RefereedGame(passage, rulebook()).fault(explain=True)
            faults += fault is not None
            assert fault is None or passage.line <= fault.line <= passage.line + passage.text.count("\n")
    assert faults > 300 * rounds


@pytest.mark.parametrize("name", GAMES)
def test_an_action_that_was_not_offered_never_passes(name):
    """The game is followed on the engine, and the referee is given one wrong action at each decision."""
    rng, game = random.Random(1), game_of(name)
    text = re.sub(r"(seed|result): .*\n", "", (SAMPLES / f"{name}-v1.txt").read_text().split("\n\ngame")[0])
    heading, body = text.split("\n\n")
    heading += "\nresult: unfinished\n"
    names = re.search("players: (.*)", heading)[1].split(", ")
    events = [(line.split()[0], event) for line in body.splitlines() for event in line.split(" ", 1)[1].split("; ")]
    state, tried = new_engine_state(game, names, 60), 0
    for number, (player, event) in enumerate(events):
        codes = game.read(event, names)
        while not (names[state.seat] == player and state.allows(codes[0])):
            state.push(0)
        same_verb = [other for _, other in events if other.split()[0] == event.split()[0]]
        wrong = [other for other in same_verb if not state.allows(game.read(other, names)[0])]
        if wrong:
            lines = [f"{who} {what}\n" for who, what in [*events[:number], (player, rng.choice(wrong))]]
            assert fault_in(heading + "".join(lines)).line == heading.count("\n") + number + 1
            tried += 1
        for code in codes:
            state.push(code)
    assert tried > 30


@pytest.mark.parametrize("name", GAMES)
def test_mangled_boards_are_refused_or_playable(name):
    rng, text, refused = random.Random(2), next(iter(game_of(name).boards.values())).read_text(), 0
    values = ['""', '"R"', '"F"', '"Cork"', "0", "-1", "12", "128", "1e99", "nan", "true", "[]", "{}", '"RRRRRRRRRRRR"']
    for _ in range(60):
        spot = rng.choice(list(re.finditer(r'(?<== )("[^"]*"|\d+|true)', text)))
        Path("board.toml").write_text(text[: spot.start()] + rng.choice(values) + text[spot.end() :])
        try:
            state = dicecourt.load_game(name, board="board.toml").start(["a", "b"], max_turns=100)
        except dicecourt.DicecourtError:
            refused += 1
        else:
            assert sum(state.playout()) == 1
            assert state.game.draw_text(state)
    assert 20 < refused < 60
