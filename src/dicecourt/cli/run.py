from typing import Any

import click

from dicecourt.cli import options
from dicecourt.cli.terminal import Progress


@click.command("run", short_help="Play a tournament and print the standings.")
@click.argument("game")
@click.argument("bots", nargs=-1, metavar="BOT BOT...")
@click.option("--games", type=int, metavar="N", help="Games in all, rounded up to whole rounds. [default: 1000]")
@options.players
@click.option("--log", metavar="FILE", help="Write every transcript; .gz compresses, and .jsonl picks that form.")
@options.play
@options.pairing
@click.option("--only", type=int, metavar="N", help="Play game N alone, in this process, with no limits.")
@options.output_format()
def command(form: str, **given: Any) -> None:
    """Play a tournament of GAME, and print the standings.

    \b
    A BOT is a name (greedy), a name with parameters (search:playouts=200),
    a Python file (mine.py, mine.py::Careful) or a program ("exec:node bot.js").
    Put LABEL= before any of these to choose its name in the results.
    """
    from dicecourt.reports.standings import format_results
    from dicecourt.tournament.running import run
    from dicecourt.tournament.settings import Settings

    settings = Settings(**given)
    with Progress(show_seed=settings.seed is None and not settings.sandbox) as progress:
        results = run(settings, progress)
    print(format_results(results, form))
