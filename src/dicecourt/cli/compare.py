import sys
from dataclasses import fields
from typing import Any

import click

from dicecourt.cli import gate_config, options
from dicecourt.cli.terminal import Progress


@click.command("compare", short_help="Is NEW stronger than OLD? Stops as soon as it knows.")
@click.argument("words", nargs=-1, metavar="GAME NEW OLD")
@click.option("--elo0", type=float, help="NEW fails if it is no better than this. [default: 0]")
@click.option("--elo1", type=float, help="NEW passes if it is at least this much better. [default: 10]")
@click.option("--no-worse", is_flag=True, help="For CI: --elo0 -10 --elo1 0, which an unchanged bot passes.")
@click.option("--alpha", default=0.05, show_default=True, help="The chance of passing at --elo0.")
@click.option("--beta", default=0.05, show_default=True, help="The chance of failing at --elo1.")
@click.option("--max-games", default=100_000, show_default=True, help="Give up, undecided, after this many.")
@click.option("--max-slowdown", type=float, metavar="PCT", help="Also fail if NEW takes this much more CPU time.")
@options.players
@options.play
@options.pairing
@options.adjust_luck
@options.on_forfeit
@click.option("--log", metavar="FILE", help="Write every transcript; .gz compresses, and .jsonl picks that form.")
@click.option("--out", metavar="DIR", help="Store the games. The same command again resumes.")
@gate_config.config
@options.html
@options.output_format("junit", "github")
def command(words: tuple[str, ...], config: str | None, **values: Any) -> None:
    """Play NEW against OLD until a sequential test can tell whether NEW is stronger.

    Exits 0 if it is, 1 if it is not, forfeits a game or is too slow, and 3 at --max-games with no verdict.
    """
    from dicecourt.reports.text.comparison import format_comparison
    from dicecourt.tournament.settings import Settings
    from dicecourt.workflows.compare import Gate, compare

    given = gate_config.gather(words, config, values, bots=2)
    if not given["game"] or len(given["bots"]) != 2:
        raise click.UsageError("name a GAME and two bots, NEW and OLD, here or in --config")
    form, players = given.pop("form"), given.pop("players")
    gate = Gate(**{field.name: given.pop(field.name) for field in fields(Gate)})
    settings = Settings(players=players or None, **given)
    with Progress(show_seed=settings.seed is None and not settings.sandbox) as progress:
        comparison = compare(settings, gate, progress, config)
    print(format_comparison(comparison, form), flush=True)
    sys.exit({True: 0, False: 1, None: 3}[comparison.passed])
