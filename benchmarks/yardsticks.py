"""Other engines' rates, a CPU second. They play other games, so they are yardsticks and not rivals."""

import io
import random
import time

import chess.pgn
import pyspiel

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


def backgammon_decisions(in_python):
    game, seeds = pyspiel.load_game("backgammon"), random.Random(0)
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


def pgn_moves():
    rng, texts, moves = random.Random(0), [], 0
    for _ in range(20):
        board = chess.Board()
        while board.ply() < 120 and not board.is_game_over():
            board.push(rng.choice([*board.legal_moves]))
        texts.append(str(chess.pgn.Game.from_board(board)))
        moves += board.ply()

    def read_all():
        assert not any(chess.pgn.read_game(io.StringIO(text)).errors for text in texts)
        return lambda: moves

    return best_rate(read_all)
