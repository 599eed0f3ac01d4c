import os
import sys

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import Progress


@click.command("verify", short_help="Hold a log to the results of its run.")
@click.argument("log")
@click.argument("results")
@click.option("--bot", "bots", multiple=True, metavar="LABEL=ENTRY", help="Also confirm its hash and every choice.")
@click.option("--commitment", metavar="HASH", help="Also confirm that the seed comes from this published seal.")
@click.option("--sandbox", is_flag=True, help="Take away that bot's files and network.")
@click.option("--board", "boards", multiple=True, metavar="NAME_OR_FILE", help="The board that was played on.")
@shared.plugins
@shared.output_format("junit", "github")
def command(
    log: str,
    results: str,
    bots: tuple[str, ...],
    commitment: str | None,
    sandbox: bool,
    boards: tuple[str, ...],
    plugins: tuple[str, ...],
    form: str,
) -> None:
    """Referee LOG, and rebuild the schedule, digest and standings of RESULTS: a run's JSON, or its folder.

    Exits 0 if they agree, 1 at the first thing that does not, and 2 if they cannot be read.
    """
    from dicecourt.reports.text.verification import format_verification
    from dicecourt.workflows.verify.log import verify_log

    if len(bots) > 1:
        raise click.UsageError("--bot names one entrant; verify again for each other")
    with Progress() as progress:
        progress.start(os.path.getsize(log) if os.path.isfile(log) else None, "B")
        found = verify_log(
            log,
            results,
            bot=bots[0] if bots else None,
            commitment=commitment,
            board=boards,
            plugins=plugins,
            sandbox=sandbox,
            on_read=progress.advance,
        )
    print(format_verification(found, form), flush=True)
    sys.exit(0 if found.ok else 1)
