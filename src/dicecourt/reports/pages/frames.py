"""A replayed game's steps, as the data that its page draws."""

from collections.abc import Sequence

from dicecourt.analysis.results import Step
from dicecourt.core.authoring.state_rules import engine_state_of
from dicecourt.core.drawing import Marks, Piece, Point, Scene, text_scene, win
from dicecourt.core.state import State
from dicecourt.referee.replay import Moment
from dicecourt.support.words import printable

_MARGIN = 4  # round a focus, in heights of a name


class _Shapes(dict[str, int]):
    """Each piece's markup is given once, and then by its number."""

    def placed(self, piece: Piece) -> list[float]:
        return [*piece[:3], self.setdefault(piece.svg, len(self))]


def frames_of(moments: Sequence[Moment], steps: Sequence[Step] = ()) -> dict[str, object]:
    """A frame holds only the pieces that changed. `steps` are an analysis's, for its better moves."""
    shapes, frames = _Shapes(), list[dict[str, object]]()
    mistakes = {step.event: step for step in sorted(steps, key=lambda step: step.cost or 0) if step.best}
    before: Scene | None = None
    for index, moment in enumerate(moments):
        scene, old = _scene(moment.state), before.pieces if before else {}
        changes: dict[str, object] = dict.fromkeys(key for key in old if key not in scene.pieces)
        changes |= {key: shapes.placed(piece) for key, piece in scene.pieces.items() if old.get(key) != piece}
        last = moments[max(index - 1, 0)]
        marks = moment.state.game.draw_event(last.state, moment.seat, moment.event, last.event)
        better = _better(last, moment, mistakes[index]) if index in mistakes else Marks()
        pieces = [*marks.pieces, *(_win(moment.state, scene) if index == len(moments) - 1 else [])]
        token = scene.pieces.get(f"token{moment.seat}")
        points = [*marks.points, *better.points, *([(token.x, token.y)] if token else [])]
        frame: dict[str, object] = {
            "turn": moment.turn,
            "line": moment.line,
            "seat": moment.seat,
            "event": printable(moment.event),
            "pieces": changes,
            "focus": _box_round(points, _MARGIN * scene.label_size) if points else scene.box,
        }
        extras = {
            "marks": [shapes.placed(piece) for piece in pieces],
            "better": [shapes.placed(piece) for piece in better.pieces],
            "card": printable(marks.card),
        }
        frame |= {key: value for key, value in extras.items() if value}
        frame |= {
            key: getattr(scene, key) for key in ("box", "seats") if getattr(before, key, None) != getattr(scene, key)
        }
        frames.append(frame)
        before = scene
    return {"backdrop": scene.backdrop, "label_size": scene.label_size, "shapes": list(shapes), "frames": frames}


def _scene(state: State) -> Scene:
    return state.game.draw_scene(state) or text_scene(state.game.draw_text(state), state.players)


def _better(last: Moment, moment: Moment, step: Step) -> Marks:
    """A pass that is not written shares the frame of the event before it, so it was chosen after that event."""
    state = last.state if step.action == moment.event else moment.state
    return state.game.draw_event(state, moment.seat, step.best or "", "")


def _win(state: State, scene: Scene) -> list[Piece]:
    ending = engine_state_of(state)
    token = scene.pieces.get(f"token{ending.winner}") if ending.over else None
    return [win((token.x, token.y), scene.label_size)] if token else []


def _box_round(points: Sequence[Point], margin: float) -> list[int]:
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) - margin, min(ys) - margin
    return [round(each) for each in (left, top, max(xs) + margin - left, max(ys) + margin - top)]
