"""What a decision cost against the best action, judged only on what its player could know."""

from typing import NamedTuple

from dicecourt.core.engine.evaluation import EngineJudge
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState, weighted_outcomes

MAX_DEPTH = 3
_WORLDS = 12  # guesses at the hidden cards; every action is tried on the same ones
_SHORTLIST = 6  # how many actions are searched beyond depth 1, beside the one played
_MAX_REPLIES = 64  # a plugin's game may go on for ever with no roll


class Cost(NamedTuple):
    points: float
    best: int  # the action played, unless another is better


def cost_of(judge: EngineJudge, state: EngineState, played: int, depth: int) -> Cost:
    worlds = _worlds(state)
    seat = state.seat

    def value(code: int, plies: int) -> float:
        total = 0.0
        for world in worlds:
            total += _value_after(judge, world, code, seat, plies)
        return total / len(worlds)

    values = {code: value(code, min(depth, 1)) for code in state.legal_codes()}
    if depth > 1:
        shortlist = sorted(values, key=values.__getitem__, reverse=True)[:_SHORTLIST]
        values = {code: value(code, depth) for code in dict.fromkeys([*shortlist, played])}
    best = max(values, key=values.__getitem__)
    points = round(values[best] - values[played], 6)
    return Cost(points, best if points else played)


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
