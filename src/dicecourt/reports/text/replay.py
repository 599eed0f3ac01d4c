"""A replayed game, for a terminal."""

from dicecourt.referee.replay import Replay
from dicecourt.reports.text.tables import one_line
from dicecourt.support.words import counted, listing, printable

_OUTCOMES = {"draw": "Drawn", "forfeit": "Forfeited", "unfinished": "Unfinished"}


def verdict_on(replay: Replay) -> str:
    if replay.fault:
        return one_line(replay.fault)
    last = replay.moments[-1]
    outcome = _OUTCOMES.get(replay.result, f"{replay.result} wins")
    by = f" by {listing(replay.forfeiters, 'and')}" if replay.result == "forfeit" else ""
    return f"{outcome}{by} after {counted(last.turn, 'turn')}"


def replay_text(replay: Replay, turn: int | None) -> str:
    heading, moment = replay.heading, replay.moments[replay.index_of_turn(turn)]
    events = [each.event for each in replay.moments if each.turn == moment.turn > 0 and each.seat == moment.seat]
    when = f"after turn {moment.turn}: {heading.names[moment.seat]} {'; '.join(events)}"
    when = when if events else f"before turn {moment.turn + 1}"
    deduced = "".join(f"Deduced: {line}\n" for line in replay.deduced)
    title = f"{heading.game.title or heading.game.name}, {' v '.join(heading.names)}, {when}"
    return printable(f"{title}\n\n{heading.game.draw_text(moment.state)}\n\n{deduced}{verdict_on(replay)}")
