import copy
from typing import Any

import click

from dicecourt.cli import run, run_config
from dicecourt.cli.terminal import Progress, prepare_output

_OWN = ("out", "on_forfeit")
_REFUSED = ("games", "gauntlet", "shard", "only", "top", "from_", "sealed", "beacon")  # taken only to say why


@click.command("league", short_help="Keep a league up to date, playing only the games that it lacks.")
@click.option("--out", metavar="DIR", help="The league's folder.")
@click.option("--rounds", type=int, metavar="N", help="Deals for each table. [default: as in the last call]")
@click.option(
    "--on-forfeit",
    type=click.Choice(["share", "play-on"]),
    help="End the game and share its point, or let a built-in finish that seat. [default: play-on]",
)
def command(config: str | None, expect: str | None, **values: Any) -> None:
    """Bring the league in --out up to date for today's field of BOTs, and print the standings.

    Only the tables with a new or changed entry are played. A BOT is named as for run.
    """
    from dicecourt.reports.text.standings import format_results
    from dicecourt.tournament.settings import Settings
    from dicecourt.workflows.league import league

    given = run_config.on_command_line(values)
    if "shard" in given:
        given["shard"] = (1, 1)  # refused below, whatever it says
    given = {"on_forfeit": "play-on"} | (run_config.with_file(config, given) if config else given)
    if not given.get("game"):
        raise click.UsageError("name a GAME and its bots, or give --config")
    form, rounds = given.pop("form", "table"), given.pop("rounds", None)
    prepare_output(form)
    settings = Settings(given.pop("game"), given.pop("bots", ()), **given)
    with Progress(show_seed=False) as progress:
        results = league(settings, rounds, progress, config, expect)
    print(format_results(results, form))


def _hidden(option: click.Parameter) -> click.Parameter:
    hidden = copy.copy(option)
    assert isinstance(hidden, click.Option)
    hidden.hidden = True
    return hidden


command.params += [
    _hidden(each) if each.name in _REFUSED else each for each in run.command.params if each.name not in _OWN
]
