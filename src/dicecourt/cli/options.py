"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from dicecourt.cli.terminal import prepare_output
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import read_pairs

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _read_pairs(context: click.Context, parameter: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    try:
        return read_pairs(items)
    except DicecourtError as error:
        raise click.BadParameter(str(error)) from None


def _read_format(context: click.Context, parameter: click.Parameter, form: str) -> str:
    prepare_output(form)
    return form


def output_format(*more: str) -> Decorator:
    forms = click.Choice(["table", "json", "csv", "markdown", *more])
    return click.option(
        "--format", "form", type=forms, default="table", callback=_read_format, help="How to print the results."
    )


plugins = click.option("--plugins", multiple=True, metavar="DIR", help="Also load the plugins in this folder.")
jobs = click.option("--jobs", type=click.IntRange(1, 4096), metavar="J", help="Worker processes. [default: all cores]")
depth = click.option(
    "--depth", type=int, metavar="D", help="How far to look beyond each decision, from 0 to 3. [default: 1]"
)
game_options = click.option(
    "--set", "options", multiple=True, metavar="KEY=VALUE", callback=_read_pairs, help="An option of the game."
)
rulebook = together(
    click.option("--board", "boards", multiple=True, metavar="NAME_OR_FILE", help="The board that was played on."),
    game_options,
    plugins,
)
play = together(
    click.option("--seed", type=int, help="Makes the run repeatable. [default: 128 random bits]"),
    jobs,
    click.option("--board", metavar="NAME_OR_FILE", help="Play on this board."),
    game_options,
    click.option("--max-turns", default=1000, show_default=True, help="Turns after which a game is drawn."),
    plugins,
    click.option("--move-time", default=10.0, metavar="SECONDS", show_default=True, help="Limit for one decision."),
    click.option("--game-time", default=120.0, metavar="SECONDS", show_default=True, help="Limit for a bot's game."),
    click.option("--load-time", default=60.0, metavar="SECONDS", show_default=True, help="Limit for a bot to start."),
    click.option("--memory", default=1024, metavar="MB", show_default=True, help="Limit for each bot."),
    click.option("--isolate", is_flag=True, help="Give each bot a process of its own."),
    click.option("--sandbox", is_flag=True, help="Isolate each bot, and take away files and network."),
)
players = click.option("--players", type=int, metavar="K", help="Seats at a table.")
pairing = click.option("--pairing/--no-pairing", default=True, help="Play each seed once for every rotation of seats.")
adjust_luck = click.option("--adjust-luck", is_flag=True, help="Take the luck of rolls and cards out of the scores.")
on_forfeit = click.option(
    "--on-forfeit",
    type=click.Choice(["share", "play-on"]),
    help="End the game and share its point, or let a built-in finish that seat.",
    default="share",
    show_default=True,
)
html = click.option("--html", metavar="FILE", help="Also write the results as a page.")
anchor = click.option("--anchor", metavar="LABEL", help="Rate this entrant 0. [default: the mean is 0]")
