import sys

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import complain


@click.command("analyse", short_help="Tell each player's errors from their luck.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only this game of each file, step by step.")
@click.option("--player", metavar="NAME", help="Only this player's games and decisions.")
@shared.depth
@shared.rulebook
@shared.jobs
@shared.output_format("junit", "github")
def command(
    paths: tuple[str, ...],
    game: int | None,
    player: str | None,
    depth: int | None,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
    jobs: int | None,
    form: str,
) -> None:
    """Find what each decision cost, and what each roll and card was worth, in the games of each PATH.

    Error rates flatter bots that think like the judge. Exits 1 if a game is illegal, and 2 if one cannot be read or
    analysed; the others are still reported.
    """
    from dicecourt.analysis.results import problems_of
    from dicecourt.reports.text.analysis import format_analysis, format_steps
    from dicecourt.workflows.analyse import analyse_transcripts

    analysis = analyse_transcripts(
        paths,
        game=game,
        player=player,
        depth=1 if depth is None else depth,
        steps=form == "json" or game is not None,
        jobs=jobs,
        board=boards,
        options=options,
        plugins=plugins,
    )
    if game is not None and len(analysis.games) == 1 and form in ("table", "markdown"):
        print(format_steps(analysis, None, form), end="\n\n")
    print(format_analysis(analysis, form), flush=True)
    for problem in problems_of(analysis):
        complain(f"error: {problem}")
    is_unknown = analysis.errors or not all(each.illegal for each in analysis.skipped)
    sys.exit(2 if is_unknown else 1 if analysis.skipped else 0)
