import sys
from typing import Any

import click

from dicecourt.cli import gate_config, options
from dicecourt.cli.terminal import Progress


@click.command("test-bot", short_help="Is this bot fit to enter?")
@click.argument("words", nargs=-1, metavar="GAME BOT...")
@click.option("--games", default=12, show_default=True, help="Games at each table size.")
@options.players
@options.play
@gate_config.config
@options.output_format("junit", "github")
def command(words: tuple[str, ...], config: str | None, **values: Any) -> None:
    """Play each BOT at every table size, twice over, in a process of its own.

    Exits 1 if one crashes, answers illegally, breaks a limit, or plays differently from the same seed.
    """
    from dicecourt.reports.text.examination import format_examination, format_examinations
    from dicecourt.workflows.test_bot import examine, examine_all

    given = gate_config.gather(words, config, values)
    form, bots = given.pop("form"), given.pop("bots")
    if not given["game"] or not bots:
        raise click.UsageError("name a GAME and a BOT, or give --config")
    is_single = len(bots) == 1 and bots[0] in words  # a file's pattern gives a list, however few it matches
    with Progress() as progress:
        if is_single:
            found = [examine(bot=bots[0], listener=progress, **given)]
        else:
            found = examine_all(bots=bots, listener=progress, **given)
    print(format_examination(found[0], form) if is_single else format_examinations(found, form), flush=True)
    sys.exit(0 if all(entry.fit for entry in found) else 1)
