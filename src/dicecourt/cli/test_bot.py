import sys
from typing import Any

import click

from dicecourt.cli import options
from dicecourt.cli.terminal import Progress


@click.command("test-bot", short_help="Is this bot fit to enter?")
@click.argument("game")
@click.argument("bot")
@click.option("--games", default=12, show_default=True, help="Games at each table size.")
@options.play
@options.output_format()
def command(form: str, **given: Any) -> None:
    """Play BOT at every table size, twice over, in a process of its own.

    Exits 1 if it crashes, answers illegally, breaks a limit, or plays differently from the same seed.
    """
    from dicecourt.reports.text.examination import format_examination
    from dicecourt.workflows.test_bot import examine

    with Progress() as progress:
        found = examine(listener=progress, **given)
    print(format_examination(found, form), flush=True)
    sys.exit(0 if found.fit else 1)
