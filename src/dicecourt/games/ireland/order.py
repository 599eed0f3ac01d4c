"""Puts a record's events in the engine's order, where the rulebook leaves the order open."""

from collections import Counter
from collections.abc import Sequence

from dicecourt.core.engine import constants
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.rules import IrelandState

Events = Sequence[tuple[int, int]]  # each one's seat and code
_SET_UP = codes.TOWNS, codes.PORTS, codes.ROLL, codes.BLOCK, codes.ENTER  # in order
_GAPS = {constants.UNKNOWN_BLOCK: codes.BLOCK, constants.UNKNOWN_DRAW: codes.DRAW, constants.UNKNOWN_MOVE: codes.MOVE}


def verb_or_gap_of(code: int) -> int:
    """Return the verb of an event, or of the event that a gap stands for."""
    if constants.UNKNOWN_MOVE < code <= constants.UNKNOWN_ROLL:
        return codes.ROLL
    return _GAPS.get(code, codes.verb_of(code))


def set_up_order(opening: IrelandState, events: Events) -> list[int]:
    """Return the order of a free set-up's events. If nobody throws for the start, whoever has the first turn starts."""
    verbs = [verb_or_gap_of(code) for _, code in events]
    count = next((at for at, verb in enumerate(verbs) if verb not in _SET_UP), len(verbs))
    has_entered = verbs[:count].count(codes.ENTER) >= opening.players
    goes_on = count < len(verbs) and events[count][1] not in (constants.FORFEIT, constants.UNREADABLE)
    if count > 1 and verbs[count - 1] == codes.ROLL and has_entered and (goes_on or verbs[count - 2] != codes.ROLL):
        count -= 1  # that is the first turn's throw
    if codes.BLOCK in verbs[:count] and codes.ROLL not in verbs[:count]:
        opening.skip_start_throws(events[count if count < len(verbs) else verbs.index(codes.BLOCK)][0])

    throws = Counter[int]()
    places = []
    for (seat, _), verb in zip(events[:count], verbs, strict=False):
        throws[seat] += verb == codes.ROLL
        round = throws[seat] if verb == codes.ROLL else 0
        places.append((_SET_UP.index(verb), round, 0 if verb in (codes.BLOCK, codes.ENTER) else seat))
    return [*sorted(range(count), key=places.__getitem__), *range(count, len(events))]


def lift_order(events: Events, order: list[int]) -> list[int]:
    """Return this order with a move's lifts before its draw, and with each lift followed by its block."""
    verbs = [verb_or_gap_of(events[at][1]) for at in order]
    result = list(order)
    for move in [at for at, verb in enumerate(verbs) if verb == codes.MOVE]:
        start = move + 1
        end = start
        while end < len(order) and events[order[end]][0] == events[order[move]][0] and verbs[end] in _AFTER_MOVE:
            end += 1
        lifts, blocks = ([order[at] for at in range(start, end) if verbs[at] == verb] for verb in _MOVING_BLOCKS)
        others = [order[at] for at in range(start, end) if verbs[at] not in _MOVING_BLOCKS]
        moving = [verb for verb in verbs[start:end] if verb in _MOVING_BLOCKS]
        if moving == list(_MOVING_BLOCKS) * len(lifts):
            result[start:end] = [at for pair in zip(lifts, blocks, strict=True) for at in pair] + others
        elif moving == [codes.LIFT] * len(lifts) + [codes.BLOCK] * len(lifts) and len(lifts) <= codes.MAX_BLOCKS:
            result[start:end] = _one_at_a_time(events, lifts, blocks) + others
    return result


_MOVING_BLOCKS = codes.LIFT, codes.BLOCK
_AFTER_MOVE = (*_MOVING_BLOCKS, codes.DRAW, codes.SEND)


def _one_at_a_time(events: Events, lifts: list[int], blocks: list[int]) -> list[int]:
    """Pair blocks that were all in hand at once with their lifts, so that each one's square is free by then."""
    order = []
    for block in blocks:
        same_square = [at for at in lifts if events[at][1] - codes.LIFT == events[block][1] - codes.BLOCK]
        lift = (same_square or lifts)[0]
        lifts.remove(lift)
        order += [lift, block]
    return order
