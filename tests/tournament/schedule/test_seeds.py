"""What a seed plays is fixed for good. These are the test vectors of docs/reference/seeds.md."""

import hashlib
import itertools
import json
import re
import struct
import sys
from collections import Counter
from pathlib import Path

import pytest
from helpers import GAMES, ROOT, SAMPLES, cli, cli_json, game_of, write_bot

import dicecourt
from dicecourt.core.engine.player import RandomPlayer
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.state import engine_state_of


def test_the_generator_is_chacha8():
    # The published ChaCha8 keystream for a 128-bit key and a nonce of all zeros.
    luck = SeededSource(0)
    keystream = b"".join(luck.word(0).to_bytes(4, "little") for _ in range(4))
    assert keystream.hex() == "e28a5fa4a67f8c5defed3e6fb7303486"


def test_a_seats_rolls_do_not_depend_on_any_choice():
    def rolls(log):
        games = []
        for text in log.split("game: ")[1:]:
            names = text.split("players: ")[1].split("\n")[0].split(", ")
            lines = [line for line in text.splitlines() if " roll " in line]
            games.append([[line.split("roll ")[1][:3] for line in lines if line.startswith(f"{n} ")] for n in names])
        return games

    for game in GAMES:
        cli("run", game, "greedy", "random", "--games", 2, "--seed", 5, "--log", "log")
        with open("log") as log:
            first, second = rolls(log.read())
        for one, other in zip(first, second, strict=True):
            shorter = min(len(one), len(other))
            assert shorter > 5
            assert one[:shorter] == other[:shorter]


@pytest.mark.parametrize("game", GAMES)
def test_stored_logs_are_played_again_byte_for_byte(game, tmp_path):
    cli("run", game, "greedy", "random", "greedy", "--games", 3, "--seed", 7, "--max-turns", 60, "--log", "log")
    assert (tmp_path / "log").read_bytes() == (SAMPLES / f"{game}-v1.txt").read_bytes()


@pytest.mark.parametrize("game", ["ireland", pytest.param("switchboard", marks=pytest.mark.slow)])
def test_the_digest_depends_on_nothing_but_the_settings(game, interpreted):
    write_bot("mine.py", "import random; random.seed(1)\nreturn self.rng.choice(view.legal)")
    run = "run", game, "greedy", "random", "mine.py", "--games", 12, "--seed", 3, "--max-turns", 150
    compiled = cli_json(*run, "--jobs", 1, env={"PYTHONHASHSEED": 1})
    assert cli_json(*run, "--jobs", 3, env={"PYTHONHASHSEED": 2})["digest"] == compiled["digest"]
    slow = cli_json(*run, env=interpreted)
    assert (slow["engine"], slow["digest"]) == ("interpreted", compiled["digest"])
    assert cli_json(*run, "--no-pairing")["digest"] != compiled["digest"]


def test_random_is_uniform_over_the_legal_actions():
    state, player = game_of("switchboard").start(["ann", "bob"], seed=2), RandomPlayer()
    state.apply(state.legal[0])
    counts = Counter(player.pick(engine_state_of(state)) for _ in range(50_000))
    assert set(counts) == {action.code for action in state.legal}
    assert len(counts) > 10
    expected, freedom = counts.total() / len(counts), len(counts) - 1
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_squared < freedom + 3 * (2 * freedom) ** 0.5  # three standard deviations above its mean


def words_by_the_docs(seed, stream):
    key = [seed >> 32 * index & 0xFFFFFFFF for index in range(4)]
    for block in itertools.count():
        start = [*struct.unpack("<4I", b"expand 16-byte k"), *key, *key, block, 0, stream, 0]
        x = list(start)
        for diagonal in (0, 1) * 4:
            for column in range(4):
                a, b, c, d = [4 * row + (column + row * diagonal) % 4 for row in range(4)]
                for add, by, mix, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                    x[add] = (x[add] + x[by]) % 2**32
                    x[mix] = ((x[mix] ^ x[add]) << bits | (x[mix] ^ x[add]) >> 32 - bits) % 2**32
        yield from [(mixed + first) % 2**32 for mixed, first in zip(x, start, strict=True)]


def below(words, n):
    return next(word * n >> 32 for word in words if word * n % 2**32 >= 2**32 % n)


def test_the_docs_are_enough_to_reproduce_a_game():
    seed = int.from_bytes(hashlib.shake_128(b"dicecourt/1/game/7/0").digest(16), "little")
    cli("run", "ireland", "random", "random", "--seed", 7, "--only", 1, "--log", "log")
    log, board = Path("log").read_text(), game_of("ireland").board
    decks = {
        "towns": [town.id for town in board.towns if not town.port],
        "ports": [town.id for town in board.towns if town.port for _ in range(2)],
        "draw": [card.id for card in board.chance for _ in range(card.count)],
    }
    streams = [words_by_the_docs(seed, stream) for stream in range(3)]
    for line in log.split("\n\n")[1].splitlines():
        name, events = line.split(" ", 1)
        for verb, *words in map(str.split, events.split(";")):
            if verb == "roll":
                assert words == [str(die + 1) for die in divmod(below(streams[1 + (name == "random_2")], 36), 6)]
            elif decks.get(verb):
                assert words == [decks[verb].pop(below(streams[0], len(decks[verb]))) for _ in words]
    assert not decks["draw"]
    page, luck = (ROOT / "docs/reference/seeds.md").read_text(), SeededSource(seed)
    assert f"`{seed}`" in page
    assert f"`{' '.join(f'{luck.word(1):08x}' for _ in range(3))}`" in page
    assert f"`{log.split(' towns ')[1].splitlines()[0]}`" in page


def documented_vectors():
    table = (ROOT / "docs/reference/seeds.md").read_text().partition("# Test vectors")[2].partition("\n#")[0]
    return re.findall(r"^\| .* \| `(.*)` \|$", table, re.MULTILINE)


def as_vectors(first_word, seed, bot_seeds, words, rolls, hand):
    hexadecimal = " ".join(f"{word:08x}" for word in words)
    return [f"{first_word:08x}", str(seed), ", ".join(map(str, bot_seeds)), hexadecimal, *map(", ".join, rolls), hand]


def test_every_vector_follows_from_the_docs():
    seed = int.from_bytes(hashlib.shake_128(b"dicecourt/1/game/7/0").digest(16), "little")
    data = hashlib.shake_128(b"dicecourt/1/bots/7/0").digest(12)
    bots = [int.from_bytes(part, "little") for part in (data[:6], data[6:])]
    cards, *dice = [words_by_the_docs(seed, stream) for stream in range(3)]
    rolls = [[f"{k // 6 + 1} {k % 6 + 1}" for k in [below(stream, 36) for _ in range(5)]] for stream in dice]
    deck = [town.id for town in game_of("ireland").board.towns if not town.port]
    hand = " ".join(deck.pop(below(cards, len(deck))) for _ in range(5))
    words = itertools.islice(words_by_the_docs(seed, 1), 3)
    assert documented_vectors() == as_vectors(next(words_by_the_docs(0, 0)), seed, bots, words, rolls, hand)


SEED_RECORDER = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        with open(f"start{message['seat']}", "w") as file:
            json.dump(message, file)
    elif message["type"] == "choose":
        print(message["legal"][0], flush=True)
"""


def test_every_vector_is_what_a_run_plays():
    Path("recorder.py").write_text(SEED_RECORDER)
    programs = [f"{name}=exec:{sys.executable} recorder.py" for name in "ab"]
    cli("run", "ireland", *programs, "--seed", 7, "--only", 1, "--max-turns", 30, "--log", "log")
    log = Path("log").read_text()
    seed = int(re.search(r"^seed: (.*)", log, re.MULTILINE)[1])
    bots = [json.loads(Path(f"start{seat}").read_text())["seed"] for seat in range(2)]
    rolls = [re.findall(rf"^{name} .*?roll (\d \d)", log, re.MULTILINE)[:5] for name in "ab"]
    luck, hand = SeededSource(seed), re.search(r"^a towns (.*)", log, re.MULTILINE)[1]
    words = [luck.word(1) for _ in range(3)]
    assert documented_vectors() == as_vectors(SeededSource(0).word(0), seed, bots, words, rolls, hand)


@pytest.mark.parametrize("pairing", [True, False])
def test_a_leagues_seeds_are_those_of_the_manual(pairing):
    def hashed(text):
        return int.from_bytes(hashlib.shake_128(f"dicecourt/1/{text}".encode()).digest(16), "little")

    bots = ["a=greedy", "b=random", "c=random"]
    league = dicecourt.run_league(
        "ireland", bots, out="term", rounds=2, seed=7, max_turns=1, pairing=pairing, log="log"
    )
    hashes = {row.name: row.entry_hash for row in league.standings}
    for number, game in enumerate(dicecourt.read_transcripts("log")):
        entrants = ",".join(f"{label}={hashes[label]}" for label in sorted(game.players))
        table = hashed(f"league-table/{entrants}/7/{number // 6}")
        assert int(game.headers["seed"]) == hashed(f"game/{table}/{0 if pairing else number % 2}")
    assert number == 11
