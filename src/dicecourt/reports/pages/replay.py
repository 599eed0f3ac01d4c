"""A replayed game, as a page that steps through it."""

from collections.abc import Sequence

from dicecourt.analysis.results import Analysis, Step
from dicecourt.core.drawing import scene_css, seat_letter
from dicecourt.referee.replay import Replay
from dicecourt.reports.pages.frames import frames_of
from dicecourt.reports.pages.render import render
from dicecourt.reports.text.replay import verdict_on
from dicecourt.support.words import listing
from dicecourt.transcripts.heading import body_end


def replay_page(
    replay: Replay, turn: int | None, analysis: Analysis | None = None, menu: Sequence[tuple[str, str]] = ()
) -> bytes:
    """`menu` has the text and address of other pages."""
    heading, passage = replay.heading, replay.heading.passage
    lines = passage.text[: body_end(heading)].rstrip().split("\n")
    first = heading.known["game"].line
    fault_lines = min(len(lines), replay.fault_line - passage.line + 50) if replay.fault else len(lines)
    shown = lines[first - passage.line : max(fault_lines, replay.moments[-1].line - passage.line + 1)]
    start = replay.index_of_turn(turn) if turn is not None or replay.fault else 0
    frames = frames_of(replay.moments, analysis.games[0].steps if analysis else ())
    data = {"start": start, "names": heading.names, "diceInRoll": heading.game.dice_in_roll, **frames}
    if analysis:
        data["analysis"] = _analysis_by_frame(analysis, len(replay.moments))
    explanation = replay.fault.explanation if replay.fault else None
    return render(
        "replay.html",
        menu=menu,
        scene_css=scene_css(),
        title=heading.game.title or heading.game.name,
        players=[(seat_letter(seat), name) for seat, name in enumerate(heading.names)],
        deduced=replay.deduced[: len(heading.names)],
        verdict=verdict_on(replay),
        fault=replay.fault,
        legal=listing([f"'{event}'" for event in explanation.legal], limit=12)
        if explanation and explanation.legal
        else "",
        is_json=replay.source.is_json,
        fault_line=replay.fault_line if replay.fault else None,
        lines=[(number, line[:2000]) for number, line in enumerate(shown, first)],
        analysis=analysis,
        data=data,
    )


def _analysis_by_frame(analysis: Analysis, frames: int) -> list[dict[str, object]]:
    """For each frame: the chances after it, and its steps, which are its event and any pass that goes with it."""
    (game,) = analysis.games
    steps: list[list[Step]] = [[] for _ in range(frames)]
    for step in game.steps:
        steps[min(step.event, frames - 1)].append(step)
    chances, found = game.opening, list[dict[str, object]]()
    for own in steps:
        chances = own[-1].chances if own else chances
        notes = [
            {key: getattr(step, key) for key in ("player", "action", "luck", "cost", "best")}
            | {"turningPoint": step in game.turning_points}
            for step in own
        ]
        found.append({"chances": chances, "steps": notes})
    return found
