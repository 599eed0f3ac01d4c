"""Fit the weights of Ireland's judge to games of self-play, from nothing, and print its calibration on other games."""

import argparse
import hashlib
import json
import random

import numpy as np

import dicecourt
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.judge import WEIGHTS, RaceJudge, trained_judge

TERMS = 24
TABLES = (2, 2, 2, 2, 2, 3, 4, 2, 2, 3, 5, 6)
SAMPLED = (codes.FIRST_BLOCKS, codes.THROW, codes.LIFTING, codes.DRAWING, codes.TURN_END)
ENGINE = engine_of(dicecourt.load_game("ireland"))


def self_play(games, seed, look):
    """For each game that is won, yield what `look` saw in a third of its positions, and the winner.

    The judge's replies do not depend on its weights, so an untrained one can play.
    """
    judge = RaceJudge(ENGINE.atlas, "untrained", [0.0] * TERMS)
    source, chooser = QuickSource(seed), random.Random(seed)
    for game in range(games):
        state, seen = ENGINE.new_state(tuple("abcdef"[: TABLES[game % len(TABLES)]]), 1000), []
        while not state.over:
            if state.step in SAMPLED and chooser.random() < 1 / 3:
                seen.append(look(judge, state))
            state.push(state.draw(source) if state.chance else judge.reply(state))
        if state.winner >= 0 and seen:
            yield np.array(seen), state.winner


def fit(games, seed):
    """The most likely weights, by Newton's method. Terms are taken relative to the winner's."""
    by_size = {}
    for seen, winner in self_play(games, seed, RaceJudge.terms):
        terms = seen.reshape(len(seen), -1, TERMS)
        by_size.setdefault(terms.shape[1], []).append(terms - terms[:, [winner]])
    tables, weights = [np.concatenate(each) for each in by_size.values()], np.zeros(TERMS)
    ridge = 30
    for _ in range(8):
        slope, curve = ridge * weights, ridge * np.eye(TERMS)
        for terms in tables:
            odds = np.exp(terms @ weights)
            weighted = terms * (odds / odds.sum(1, keepdims=True))[:, :, None]
            mean = weighted.sum(1)
            slope += mean.sum(0)
            curve += weighted.reshape(-1, TERMS).T @ terms.reshape(-1, TERMS) - mean.T @ mean
        weights -= np.linalg.solve(curve, slope)
    return [round(float(weight), 4) for weight in weights]


def print_calibration(games, seed):
    judge = trained_judge(ENGINE.atlas)
    count, said, won = np.zeros((3, 10))
    for chances, winner in self_play(games, seed, lambda _, state: judge.chances(state)):
        tenths = np.minimum(chances * 10, 9).astype(int)
        np.add.at(count, tenths, 1)
        np.add.at(said, tenths, chances)
        np.add.at(won, tenths[:, winner], 1)
    print("| Chance given | Cases | Mean given | Won |\n|---|--:|--:|--:|")
    for tenth, cases in enumerate(count):
        band = f"{tenth / 10:.1f} to {(tenth + 1) / 10:.1f}"
        print(f"| {band} | {cases:,.0f} | {said[tenth] / cases:.3f} | {won[tenth] / cases:.3f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=12_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    fitted = fit(given.games, given.seed)
    version = "ireland-1-" + hashlib.sha256(repr(fitted).encode()).hexdigest()[:8]
    WEIGHTS.write_text(json.dumps({"version": version, "weights": fitted}) + "\n")
    print_calibration(given.games // 4, given.seed + 1)
