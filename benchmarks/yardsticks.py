"""Other engines' rates, for each second of CPU time. They play other games, so they are only yardsticks.

Each is imported where it is used, since `--no-peers` runs without them.
"""

import os
import random
import time
from functools import cache

SECONDS = 0.5


def rate_of(work):
    """Repeat the work for a while. It returns a function that counts what it did, so that counting is not timed."""
    counters = []
    start = time.process_time()
    while (elapsed := time.process_time() - start) < SECONDS:
        counters.append(work())
    return sum(count() for count in counters) / elapsed


def openspiel_decisions(name, in_python=False):
    import pyspiel

    class PythonBot(pyspiel.Bot):
        def __init__(self):
            super().__init__()
            self.rng = random.Random(0)

        def restart_at(self, state):
            """OpenSpiel calls this before each game."""

        def step(self, state):
            return self.rng.choice(state.legal_actions())

    game = pyspiel.load_game(name)
    seeds = random.Random(0)
    bots = [PythonBot() if in_python else pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]

    def play():
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seeds.randrange(2**31))
        return lambda: len([step for step in state.full_history() if step.player >= 0])

    return rate_of(play)


def python_bot_decisions():
    return openspiel_decisions("backgammon", in_python=True)


def clones(state, count):
    start = time.process_time()
    for _ in range(count):
        state.clone()
    return count / (time.process_time() - start)


def backgammon_clones():
    import pyspiel

    state = pyspiel.load_game("backgammon").new_initial_state()
    rng = random.Random(0)
    for _ in range(80):  # about 40 decisions, with their rolls
        state.apply_action(rng.choice(state.legal_actions()))
    return clones(state, 200_000)


@cache
def chess_games():
    """Return some random games as PGN, and how many moves they have."""
    import chess.pgn

    rng = random.Random(0)
    texts = []
    moves = 0
    for _ in range(100):
        board = chess.Board()
        while board.ply() < 120 and not board.is_game_over():
            board.push(rng.choice([*board.legal_moves]))
        texts.append(str(chess.pgn.Game.from_board(board)))
        moves += board.ply()
    return texts, moves


def shakmaty_moves():
    """Time shakmaty's Python binding, which also stores every position. No start-up or file is included."""
    from rust_pgn_reader_python_binding import parse_games_from_strings

    texts, moves = chess_games()

    def read_all():
        parsed = parse_games_from_strings(texts * 10, num_threads=1)
        assert parsed.num_moves == 10 * moves
        return lambda: 10 * moves

    return rate_of(read_all)


def backgammon_steps():
    from open_spiel.python import rl_environment

    env = rl_environment.Environment("backgammon")
    rng = random.Random(0)
    env.seed(0)

    def play():
        now = env.reset()
        steps = 0
        while not now.last():
            now = env.step([rng.choice(now.observations["legal_actions"][now.observations["current_player"]])])
            steps += 1
        return lambda: steps

    return rate_of(play)


@cache
def connect_four(batch=1024):
    """Return a function that takes some steps in Pgx. JAX has compiled it already."""
    os.environ.update(JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("connect_four")
    step = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def advance(states, key):
        key, choosing, starting = jax.random.split(key, 3)
        return step(states, act_randomly(choosing, states.legal_action_mask), jax.random.split(starting, batch)), key

    now = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), batch)), jax.random.PRNGKey(1)

    def play():
        nonlocal now
        for _ in range(5):
            now = advance(*now)
        now[0].observation.block_until_ready()
        return lambda: 5 * batch

    play()
    return play


def connect_four_steps():
    return rate_of(connect_four())


def shortest_tour(distance, start, towns, end):
    """Return the steps of the shortest tour, by Held and Karp's method, as a bot's author might write it."""
    between = [[distance(one, other) for other in towns] for one in towns]
    places = range(len(towns))
    best = {1 << town: {town: distance(start, towns[town])} for town in places}  # by the towns seen, and the last
    for seen in range(1, 1 << len(towns)):
        if seen not in best:
            best[seen] = {
                last: min(steps + between[before][last] for before, steps in best[seen ^ 1 << last].items())
                for last in places
                if seen >> last & 1
            }
    return min(steps + distance(towns[last], end) for last, steps in best[seen].items())
