"""Every seed of a run, from the run's own. docs/reference/seeds.md specifies these, which must never change."""

import hashlib
import os
from functools import lru_cache


def given_or_random(seed: int | None) -> int:
    """Return the seed, or a random one that is too long for a bot to find from the dice that it has seen."""
    return int.from_bytes(os.urandom(16)) if seed is None else seed


def _hashed(purpose: str, run_seed: int, index: int, length: int) -> bytes:
    return hashlib.shake_128(f"dicecourt/1/{purpose}/{run_seed}/{index}".encode()).digest(length)


@lru_cache(1)  # the games of a deal share it
def game_seed(run_seed: int, index: int) -> int:
    return int.from_bytes(_hashed("game", run_seed, index, 16), "little")


def bot_seeds(run_seed: int, index: int, seats: int) -> list[int]:
    """Return each seat's seed. They have 48 bits, which JSON carries exactly in any language."""
    joined = int.from_bytes(_hashed("bots", run_seed, index, 6 * seats), "little")
    return [joined >> at & 0xFFFFFFFFFFFF for at in range(0, 48 * seats, 48)]


def draw_seed(run_seed: int) -> int:
    return int.from_bytes(_hashed("tables", run_seed, 0, 16), "little")


def league_round_seed(run_seed: int, round_number: int) -> int:
    return int.from_bytes(_hashed("league-round", run_seed, round_number, 16), "little")


@lru_cache(1)  # a game's dice and its bots' seeds both come from it
def league_table_seed(run_seed: int, round_number: int, entrants: str) -> int:
    """Return the seed that stands in for the run's at one table in one round."""
    return int.from_bytes(_hashed(f"league-table/{entrants}", run_seed, round_number, 16), "little")


def ring_place(run_seed: int, round_number: int, label: str) -> int:
    """Return the number by which an entrant is sorted into a round's ring."""
    return int.from_bytes(_hashed(f"league-ring/{label}", run_seed, round_number, 16), "little")


def stage_seed(run_seed: int, stage: int) -> int:
    """Return the seed from which the tables of one stage of `--settle` are drawn."""
    return int.from_bytes(_hashed("stage", run_seed, stage, 16), "little")
