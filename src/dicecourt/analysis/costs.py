"""What a decision cost against the best action, judged only on what its player could know."""

from math import ceil, fsum
from typing import NamedTuple

from dicecourt.core.engine.evaluation import EngineJudge
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState, weighted_outcomes

MAX_DEPTH = 3
_WORLDS = 12  # guesses at the hidden cards; every action is tried on the same ones
# After so many worlds, one action in so many goes on to the rest, but no fewer than so many. Measured against 48 other
# worlds, the costs are as accurate as when all go on, for a quarter of the work.
_CUTS = {1: (3, 2), 3: (9, 1)}
_SHORTLIST = 6  # how many actions are searched beyond depth 1, beside the one played
_MAX_REPLIES = 64  # a plugin's game may go on for ever with no roll


class Cost(NamedTuple):
    points: float
    best: int  # the action played, unless another is better


def cost_of(judge: EngineJudge, state: EngineState, played: int, depth: int) -> Cost:
    worlds = _worlds(state)
    seat = state.seat

    values = _first_look(judge, worlds, played, min(depth, 1), _SHORTLIST if depth > 1 else 1)
    if depth > 1:
        values = {
            code: fsum(_value_after(judge, world, code, seat, depth) for world in worlds) / len(worlds)
            for code in _best(values, _SHORTLIST, played)
        }
    best = max(values, key=values.__getitem__)
    points = round(values[best] - values[played], 6)
    return Cost(points, best if points else played)


def _first_look(
    judge: EngineJudge, worlds: list[EngineState], played: int, depth: int, wanted: int
) -> dict[int, float]:
    """Return the mean values of the action played, and of at least the `wanted` best."""
    totals = dict.fromkeys(worlds[0].legal_codes(), 0.0)
    actions = len(totals)
    for tried, world in enumerate(worlds):
        if tried in _CUTS:
            share, least = _CUTS[tried]
            totals = {code: totals[code] for code in _best(totals, max(ceil(actions / share), least, wanted), played)}
        if len(totals) == 1:  # the action played is the best, so it cost nothing
            break
        for code in totals:
            totals[code] += _value_after(judge, world, code, world.seat, depth)
    return {code: total / len(worlds) for code, total in totals.items()}


def _best(values: dict[int, float], count: int, played: int) -> list[int]:
    return list(dict.fromkeys([*sorted(values, key=values.__getitem__, reverse=True)[:count], played]))


def _worlds(state: EngineState) -> list[EngineState]:
    """Return full states that fit what the player knows.

    The seed is public, so a rival's real cards cannot sway the cost.
    """
    masked = state.masked()
    if not (masked.is_masked or masked.was_hidden):
        return [masked]
    source = QuickSource(state.turns)
    worlds = [masked.clone() for _ in range(_WORLDS)]
    for world in worlds:
        world.redeal(source)
    return worlds


def _value_after(judge: EngineJudge, before: EngineState, code: int, seat: int, depth: int) -> float:
    state = before.clone()
    state.push(code)
    for _ in range(_MAX_REPLIES if depth > judge.finishes_turns else 0):
        if state.over or state.chance or state.seat != before.seat:
            break
        state.push(judge.reply(state))
    if depth <= 1 or state.over:
        return judge.chances(state)[seat]
    if not state.chance:
        return _value_after(judge, state, judge.reply(state), seat, depth - 1)
    total = 0.0
    weights = 0
    for outcome, weight in weighted_outcomes(state):
        if depth == 2 and judge.finishes_turns:  # a careful search after every roll would take minutes for a game
            after = state.clone()
            after.push(outcome)
            judge.glance(after)
            total += weight * judge.chance[seat]
        else:
            total += weight * _value_after(judge, state, outcome, seat, depth - 1)
        weights += weight
    return total / weights
