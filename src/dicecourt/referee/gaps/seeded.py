"""With a seed, a gap is whatever the seed gives there."""

from collections import Counter

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.referee.gaps.stand_ins import readings_of, unjudged
from dicecourt.referee.replayer import force, make_way, opening_of, written_pass
from dicecourt.transcripts.record import Event, GameRecord


def filled_from_seed(record: GameRecord, events: list[Event]) -> list[Event]:
    """What is written stays, so that the replayer finds where it differs from the seed."""
    assert record.seed is not None
    state, source, filled = opening_of(record), SeededSource(record.seed), []
    for at, event in enumerate(events):
        seat, code = event.seat, readings_of(event.codes[0], record.game)[0]
        codes, goes_on = (code, *event.codes[1:]), True
        if code == constants.PASS:
            written_pass(state, seat, None)
        elif code > 0 and not make_way(state, seat, code, None):
            goes_on = force(record, state, source, seat, code)
        elif code > 0:
            codes = _as_drawn(event.codes, state, source, record.game) if state.chance else codes
            for each in codes:
                if goes_on := goes_on and state.allows(each):
                    state.push(each)
        filled.append(event._replace(codes=codes))
        if not goes_on:
            return filled + unjudged(events[at + 1 :])
    return filled


def _as_drawn(written: tuple[int, ...], state: EngineState, source: SeededSource, game: Game) -> tuple[int, ...]:
    drawn = state.draw(source)
    if written[0] <= constants.UNKNOWN_ROLL:
        total = sum(int(word) for word in game.spell(drawn, state.names).split() if word.isdigit())
        fits = written[0] in (constants.UNKNOWN_ROLL, constants.ROLL_TOTAL - total)
        return (drawn if fits else readings_of(written[0], game)[0],)
    dealing, cards = state.clone(), [written[0]]
    for _ in written[1:]:
        dealing.push(cards[-1])
        cards.append(dealing.draw(source))
    unseen = (Counter(cards) - Counter(written)).elements()
    return tuple(next(unseen) if code == constants.UNKNOWN_CARD else code for code in written)
