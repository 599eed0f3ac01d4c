"""A replayed game, as a page that steps through it."""

import base64
import zlib
from collections.abc import Sequence

import msgspec

from dicecourt.analysis.results import Analysis, Step
from dicecourt.core.drawing import Marks, Piece, Point, Scene, arrow, scene_css, seat_letter, win
from dicecourt.referee.moments import Moment, Replay
from dicecourt.reports.pages.render import SharedFiles, render
from dicecourt.reports.referee import verdict_on
from dicecourt.support.words import listing, printable

_PLACING = "move", "enter", "bump", "shift", "block", "lift", "clear"
_MARGIN = 4  # around the part of the board that a frame zooms to, in heights of a label


def replay_page(
    replay: Replay,
    turn: int | None,
    analysis: Analysis | None = None,
    menu: Sequence[tuple[str, str]] = (),
    shared: SharedFiles | None = None,
) -> bytes:
    """Return the page. In a site, `menu` has the text and address of each link to another page."""
    heading = replay.heading
    start = replay.index_of_turn(turn) if turn is not None or replay.fault else 0
    frames = frames_of(replay, analysis.games[0].steps if analysis else ())
    backdrop = frames.pop("backdrop")
    data = {"start": start, "names": heading.names, "diceInRoll": heading.game.dice_in_roll, **frames}
    if replay.fault:
        data["fault"] = {"line": replay.fault_line, "text": printable(_faulty_line(replay))}
    if analysis:
        data["analysis"] = _analysis_by_frame(analysis, len(replay.moments))
    return render(
        "replay.html",
        shared,
        menu=menu,
        backdrop=backdrop,
        scene_css=scene_css(),
        title=heading.game.title or heading.game.name,
        players=[(seat_letter(seat), name) for seat, name in enumerate(heading.names)],
        deduced=replay.deduced,
        rulings=replay.rulings,
        verdict=verdict_on(replay),
        fault=replay.fault,
        legal=_legal_at_fault(replay),
        is_json=replay.source.is_json,
        fault_line=replay.fault_line if replay.fault else None,
        analysis=analysis,
        data=data if shared is None else base64.b64encode(zlib.compress(msgspec.json.encode(data))).decode(),
    )


def _faulty_line(replay: Replay) -> str:
    return replay.fault.explanation.text if replay.fault and replay.fault.explanation else ""


def _legal_at_fault(replay: Replay) -> str:
    explanation = replay.fault.explanation if replay.fault else None
    if not explanation or not explanation.legal:
        return ""
    return listing([f"'{event}'" for event in explanation.legal], limit=12)


def _analysis_by_frame(analysis: Analysis, frames: int) -> list[dict[str, object]]:
    """Return for each frame the chances after it and its steps, which are its event and any pass that follows."""
    (game,) = analysis.games
    steps: list[list[Step]] = [[] for _ in range(frames)]
    for step in game.steps:
        steps[min(step.event, frames - 1)].append(step)
    chances = game.opening
    found = list[dict[str, object]]()
    for own in steps:
        chances = own[-1].chances if own else chances
        notes = [
            {key: getattr(step, key) for key in ("player", "action", "luck", "cost", "best")}
            | {"seat": game.names.index(step.player), "turningPoint": step in game.turning_points}
            for step in own
        ]
        found.append({"chances": chances, "steps": notes})
    return found


class _Shapes(dict[str, int]):
    """Numbers each piece's markup, so that the page holds it only once."""

    def placed(self, piece: Piece) -> list[float]:
        x, y, degrees, svg = piece
        return [x, y, degrees, self.setdefault(svg, len(self))]

    def changed(self, old: dict[str, Piece], new: dict[str, Piece]) -> dict[str, list[float] | None]:
        """Return the pieces that are new or have changed, and None for each that has gone."""
        if old == new:
            return {}
        changes: dict[str, list[float] | None] = dict.fromkeys(sorted(old.keys() - new.keys()))
        return changes | {key: self.placed(piece) for key, piece in new.items() if piece != old.get(key)}


def frames_of(replay: Replay, steps: Sequence[Step] = ()) -> dict[str, object]:
    """Return the data that the page draws, with a frame for each moment that holds only the pieces that changed.

    `steps` come from an analysis, and give the better moves to mark.
    """
    moments = replay.moments
    shapes = _Shapes()
    frames = list[dict[str, object]]()
    mistakes = {step.event: step for step in sorted(steps, key=lambda step: step.cost or 0) if step.best}
    before: Scene | None = None
    for index, moment in enumerate(moments):
        scene = moment.state.game._scene(moment.state)
        changes = shapes.changed(before.pieces if before else {}, scene.pieces)
        last = moments[max(index - 1, 0)]
        marks = moment.state.game.draw_event(last.state, moment.seat, moment.event, last.event)
        token = scene.pieces.get(f"token{moment.seat}")
        frame: dict[str, object] = {
            "turn": moment.turn,
            "seat": moment.seat,
            "event": printable(moment.shown_event),
            "pieces": changes,
            "focus": _focus_on(marks.points or ([(token.x, token.y)] if token else []), scene),
        }
        if pieces := [*marks.pieces, *(_win(replay, scene) if index == len(moments) - 1 else [])]:
            frame["marks"] = list(map(shapes.placed, pieces))
        if index in mistakes and (better := _better(last, moment, mistakes[index])).pieces:
            frame["better"] = list(map(shapes.placed, better.pieces))
            frame["betterFocus"] = _focus_on(better.points, scene)
        if marks.card:
            frame["card"] = printable(marks.card)
        if "?" in moment.event and moment.event.partition(" ")[0] not in moment.state.game.dealing_verbs:
            frame["guess"] = True  # a card that was not seen is shown as one, but a move has to be shown somewhere
        if moment.is_ruled:
            frame["ruled"] = True
        if before is None or before.box != scene.box:
            frame["box"] = scene.box
        if before is None or before.seats != scene.seats:
            frame["seats"] = scene.seats
        frames.append(frame)
        before = scene
    if replay.refused and (illegal := _illegal(replay.refused, scene)).pieces:
        frames[-1] |= {
            "illegal": list(map(shapes.placed, illegal.pieces)),
            "illegalFocus": _focus_on(illegal.points, scene),
        }
    return {"backdrop": scene.backdrop, "label_size": scene.label_size, "shapes": list(shapes), "frames": frames}


def _better(last: Moment, moment: Moment, step: Step) -> Marks:
    """Mark the better move. An unwritten pass shares the frame of the event before it, so it starts from there."""
    state = last.state if step.action == moment.event else moment.state
    return state.game.draw_event(state, moment.seat, step.best or "", "")


def _illegal(refused: Moment, scene: Scene) -> Marks:
    """Mark where an illegal event would have put a piece. A plugin is only ever asked to draw legal ones."""
    game = refused.state.game
    verb = refused.event.partition(" ")[0]
    if not game.has_c_tables or verb not in _PLACING:
        return Marks()
    marks = game.draw_event(refused.state, refused.seat, refused.event, "")
    token = scene.pieces.get(f"token{refused.seat}")
    if verb != "move" or token is None or len(marks.points) != 1:
        return marks
    points = [(token.x, token.y), *marks.points]
    return Marks([arrow(points, 0.8 * scene.label_size, 1.4 * scene.label_size, "jump"), *marks.pieces], points)


def _win(replay: Replay, scene: Scene) -> list[Piece]:
    token = scene.pieces.get(f"token{replay.heading.names.index(replay.winner)}") if replay.winner else None
    return [win((token.x, token.y), scene.label_size)] if token else []


def _focus_on(points: Sequence[Point], scene: Scene) -> list[int] | None:
    """Return the left, top, width and height of a box round the points, and the last point, which must stay in view."""
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    margin = _MARGIN * scene.label_size
    left, top = min(xs) - margin, min(ys) - margin
    return list(map(round, (left, top, max(xs) + margin - left, max(ys) + margin - top, *points[-1])))
