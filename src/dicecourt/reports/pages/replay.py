"""A replayed game, as a page that steps through it."""

from dicecourt.analysis.results import Analysis, Step
from dicecourt.core.display import scene_css, text_scene
from dicecourt.core.scene import Scene, seat_letter
from dicecourt.core.state import State
from dicecourt.referee.replaying import Replay
from dicecourt.reports.pages.render import render
from dicecourt.reports.text.replay import verdict_on
from dicecourt.support.words import printable
from dicecourt.transcripts.read.heading import body_end


def replay_page(replay: Replay, turn: int | None, analysis: Analysis | None = None) -> bytes:
    heading, passage = replay.heading, replay.heading.passage
    lines = passage.text[: body_end(heading)].rstrip().split("\n")
    first = heading.known["game"].line
    fault_lines = min(len(lines), replay.fault_line - passage.line + 50) if replay.fault else len(lines)
    shown = lines[first - passage.line : max(fault_lines, replay.moments[-1].line - passage.line + 1)]
    start = replay.index_of_turn(turn) if turn is not None or replay.fault else 0
    data = {"start": start, "names": heading.names, "diceInRoll": heading.game.dice_in_roll, **_frames(replay)}
    if analysis:
        data["analysis"] = _analysis_by_frame(analysis, len(replay.moments))
    return render(
        "replay.html",
        scene_css=scene_css(),
        title=heading.game.title or heading.game.name,
        players=[(seat_letter(seat), name) for seat, name in enumerate(heading.names)],
        deduced=replay.deduced[: len(heading.names)],
        verdict=verdict_on(replay),
        fault=replay.fault,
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


def _scene(state: State) -> Scene:
    return state.game.draw_scene(state) or text_scene(state.game.draw_text(state), state.players)


def _frames(replay: Replay) -> dict[str, object]:
    """Each frame holds only what changed. Each piece's markup is given once, in `shapes`."""
    shapes: dict[str, int] = {}
    frames = []
    before: Scene | None = None
    for moment in replay.moments:
        scene, old = _scene(moment.state), before.pieces if before else {}
        changes: dict[str, object] = dict.fromkeys(key for key in old if key not in scene.pieces)
        for key, piece in scene.pieces.items():
            if old.get(key) != piece:
                changes[key] = [*piece[:3], shapes.setdefault(piece.svg, len(shapes))]
        frame: dict[str, object] = {
            "turn": moment.turn,
            "line": moment.line,
            "seat": moment.seat,
            "event": printable(moment.event),
        }
        frame["pieces"] = changes
        token = scene.pieces.get(f"token{moment.seat}")
        frame["focus"] = [token.x - 100, token.y - 100, 200, 200] if token else scene.box
        frame |= {
            key: getattr(scene, key) for key in ("box", "seats") if getattr(before, key, None) != getattr(scene, key)
        }
        frames.append(frame)
        before = scene
    return {"backdrop": scene.backdrop, "label_size": scene.label_size, "shapes": list(shapes), "frames": frames}
