"""Other engines' rates, a CPU second. They play other games, so they are yardsticks and not rivals."""

import io
import random
import shutil
import tempfile
import time
from functools import cache
from pathlib import Path

import chess.pgn
import pyspiel
from commands import cost_of
from rust_pgn_reader_python_binding import parse_games_from_strings

SECONDS = 0.7


def best_rate(work):
    """The best of three. `work()` returns a function that counts what it did, off the clock."""
    rates = []
    for _ in range(3):
        counters, start = [], time.process_time()
        while (elapsed := time.process_time() - start) < SECONDS:
            counters.append(work())
        rates.append(sum(count() for count in counters) / elapsed)
    return max(rates)


class PythonBot(pyspiel.Bot):
    def __init__(self):
        super().__init__()
        self.rng = random.Random(0)

    def restart_at(self, state):
        """OpenSpiel calls this before each game."""

    def step(self, state):
        return self.rng.choice(state.legal_actions())


def openspiel_decisions(name, in_python):
    game, seeds = pyspiel.load_game(name), random.Random(0)
    bots = [PythonBot() if in_python else pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]

    def play():
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seeds.randrange(2**31))
        return lambda: len([step for step in state.full_history() if step.player >= 0])

    return best_rate(play)


def clones(state):
    def clone_many():
        for _ in range(2000):
            state.clone()
        return lambda: 2000

    return best_rate(clone_many)


def backgammon_clones():
    state, rng = pyspiel.load_game("backgammon").new_initial_state(), random.Random(0)
    for _ in range(80):  # about 40 decisions, with their rolls
        state.apply_action(rng.choice(state.legal_actions()))
    return clones(state)


@cache
def chess_games():
    """Random games as PGN, and their number of moves."""
    rng, texts, moves = random.Random(0), [], 0
    for _ in range(100):
        board = chess.Board()
        while board.ply() < 120 and not board.is_game_over():
            board.push(rng.choice([*board.legal_moves]))
        texts.append(str(chess.pgn.Game.from_board(board)))
        moves += board.ply()
    return texts, moves


def pgn_moves():
    texts, moves = chess_games()

    def read_all():
        assert not any(chess.pgn.read_game(io.StringIO(text)).errors for text in texts)
        return lambda: moves

    return best_rate(read_all)


def pgn_extract_moves():
    """With `-r` it only looks for errors, and logs them."""
    (texts, moves), copies = chess_games(), 50
    with tempfile.TemporaryDirectory() as folder:
        games, log = Path(folder, "games.pgn"), Path(folder, "log")
        games.write_text("".join(f"{text}\n\n" for text in texts) * copies)
        program = shutil.which("pgn-extract") or "/usr/games/pgn-extract"
        cost = cost_of(program, "-r", "-s", "--quiet", f"-l{log}", games)
        assert not log.read_text()
    return copies * moves / cost.cpu


def shakmaty_moves():
    """Its binding also stores every position, and is timed with no start-up and no file."""
    texts, moves = chess_games()

    def read_all():
        parsed = parse_games_from_strings(texts * 10, num_threads=1)
        assert parsed.num_moves == 10 * moves
        return lambda: 10 * moves

    return best_rate(read_all)
