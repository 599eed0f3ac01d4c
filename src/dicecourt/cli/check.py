import os
import sys

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import Progress, complain


@click.command("check", short_help="Judge transcripts, naming each fault's line and rule.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--explain", is_flag=True, help="Show the line, the rule, what was legal and the position.")
@click.option("--keep-going", is_flag=True, help="Report every fault of a game, playing on as it is written.")
@click.option("--require-seed", is_flag=True, help="Make a game with no seed header a fault.")
@shared.rulebook
@shared.jobs
@shared.output_format("junit", "github")
def command(
    paths: tuple[str, ...],
    explain: bool,
    keep_going: bool,
    require_seed: bool,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
    jobs: int | None,
    form: str,
) -> None:
    """Judge the games in each PATH: a file, a folder, or - for standard input.

    Exits 0 if all are legal, 1 if one is not, and 2 if a file cannot be read or holds no game.
    """
    from dicecourt.referee.results import CheckResult
    from dicecourt.reports.text.faults import format_check
    from dicecourt.transcripts.rulebook import Rulebook
    from dicecourt.workflows.check import Checker

    checker = Checker(Rulebook(boards, options, plugins, require_seed), explain, keep_going)
    total = CheckResult()
    with Progress() as progress:
        progress.start(sum(map(os.path.getsize, paths)) if all(map(os.path.isfile, paths)) else None, "B")
        for text in format_check(checker.stream(paths, jobs, progress.advance), form, total):
            progress.print(text)
    sys.stdout.flush()
    for error in total.errors:
        complain(f"error: {error}")
    sys.exit(0 if total.ok else 2 if total.errors else 1)
