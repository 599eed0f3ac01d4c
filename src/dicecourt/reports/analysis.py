"""An analysis, in each format."""

from collections.abc import Sequence

from dicecourt.analysis.results import Analysis, Step, summary_of
from dicecourt.reports.formats import CI_FORMS, Case, as_json, as_table, as_text, format_cases

_COLUMNS = ["name", "games", "decisions", "error_rate", "luck"]
_MAX_TURNING_POINTS = 5
_STEP_HEADINGS = ["Turn", "Player", "Event", "Luck", "Cost", "Better"]


def format_analysis(analysis: Analysis, form: str) -> str:
    if form == "json":
        return as_json(analysis)
    if form == "csv":
        return as_table(_COLUMNS, [[getattr(each, key) for key in _COLUMNS] for each in analysis.players], form)
    if form in CI_FORMS:
        return format_cases("analyse", _cases(analysis), form)
    headline, (headings, *rows), _ = summary_of(analysis)
    parts = [as_text(headline, form), as_table(headings, rows, form)]
    points = [step for game in analysis.games for step in game.turning_points]
    if len(analysis.games) > 1:
        points = sorted(points, key=lambda step: -abs(step.cost or step.luck or 0))[:_MAX_TURNING_POINTS]
    worst = [step for each in analysis.players for step in each.worst_moves]
    for title, steps in (("Worst moves", worst), ("Turning points", points)):
        if steps:
            parts += [title, _step_table(steps, form)]
    return "\n\n".join(parts)


def format_steps(analysis: Analysis, turn: int | None, form: str = "table") -> str:
    """Tabulate every step of an analysis of one game, or of one turn, with each seat's chances after it."""
    (game,) = analysis.games
    rows = [
        [*_cells(step), *(f"{chance:.1%}" for chance in step.chances)]
        for step in game.steps
        if turn in (None, step.turn) and (step.action != "pass" or step.cost)
    ]
    return as_table([*_STEP_HEADINGS, *game.names], rows, form)


def _cells(step: Step) -> list[object]:
    luck = "" if step.luck is None else f"{step.luck:+.3f}"
    cost = "" if step.cost is None else f"{step.cost:.3f}"
    action = f"{step.action} stands" if step.ruled else step.action
    return [step.turn, step.player, action, luck, cost, step.best or ""]


def _step_table(steps: Sequence[Step], form: str) -> str:
    rows = [[f"{step.file}:{step.line}", step.game, *_cells(step)] for step in steps]
    return as_table(["Place", "Game", *_STEP_HEADINGS], rows, form)


def _cases(analysis: Analysis) -> list[Case]:
    cases = []
    for each in analysis.players:
        rate = "no unforced decision" if each.error_rate is None else f"error rate {each.error_rate:.4f}"
        cases.append(Case(each.name, "passed", f"{rate}, luck {each.luck:+.3f} a game"))
        for rank, step in enumerate(each.worst_moves, 1):
            message = f"'{step.action}' cost {step.cost:.3f} against '{step.best}'"
            cases.append(Case(f"worst move {rank}", "warning", message, "", step.file, step.line, each.name))
    cases += [
        Case(f"game {game.game}", "failure" if game.illegal else "error", game.reason, "", game.file, game.line)
        for game in analysis.skipped
    ]
    return cases + [Case("input", "error", error) for error in analysis.errors]
