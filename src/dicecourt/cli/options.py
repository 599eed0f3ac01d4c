"""The options that commands share, and those that derive from the table of settings."""

import glob
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from click.shell_completion import CompletionItem

from dicecourt.cli.terminal import prepare_output
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.settings import COMPARE, SETTINGS, TEST_BOT, Setting, Settings

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _FileName(click.Path):
    """A name that the shell can complete. An empty one, as an unset variable gives, must not pass for none."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value or self.fail("it is empty, and must name a file or folder", param, ctx)


FILE = _FileName()


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _read_pairs(context: click.Context, parameter: click.Parameter, items: tuple[str, ...]) -> object:
    try:
        return SETTINGS["options"].checked(items)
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


def option(name: str, command: str = "") -> Decorator:
    """Return the flag of a setting. One that the command refuses is hidden, and taken only in order to say why."""
    setting: Setting = SETTINGS[name]
    kind = setting.kind.flag_type
    default = setting.defaults.get(command, setting.default)
    is_hidden = command in setting.refusals
    if kind is bool:
        flags = f"{setting.flag}/--no-{setting.key}"
        return click.option(flags, name, default=default, help=setting.help, hidden=is_hidden)
    return click.option(
        setting.flag,
        name,
        type=click.Choice(kind) if isinstance(kind, tuple) else {Path: FILE, list: FILE, dict: str}.get(kind, kind),
        multiple=kind in (list, dict),
        callback=_read_pairs if kind is dict else None,
        metavar=setting.metavar or None,
        help=setting.help_with_default(command),
        hidden=is_hidden,
    )


def settings(command: str, words: str, *more_formats: str) -> Decorator:
    """Return all the arguments and flags of a command that plays games. `read_settings` takes their values."""
    names = [name for name, each in SETTINGS.items() if command in (*each.commands, *each.refusals)]
    names.sort(key=lambda name: SETTINGS[name].is_repeated)  # how much to play comes first in the help
    return together(
        click.argument("words", nargs=-1, metavar=words, shell_complete=_complete_game_or_bot),
        *[option(name, command) for name in names],
        output_format(*more_formats),
    )


def read_settings(command: str, values: dict[str, Any]) -> tuple[Settings, str]:
    """Return the settings, and the format in which to print the results."""
    from dicecourt.tournament.continuing import settings_for

    context = click.get_current_context()
    words = values["words"]
    source = context.get_parameter_source
    given = {name: value for name, value in values.items() if source(name) is ParameterSource.COMMANDLINE}
    if "config" in given:
        from dicecourt.cli.config import with_config

        forms: Any = next(each.type for each in context.command.params if each.name == "form")
        given = with_config(command, words, given, tuple(forms.choices))
    elif words:
        given |= {"game": words[0], "bots": words[1:]}
    given = {"game": "", "bots": ()} | given
    is_resumed = given.get("out") and not given["bots"]
    if command == COMPARE and not is_resumed and not (given["game"] and len(given["bots"]) == 2):
        raise click.UsageError("name a GAME and two bots, NEW and OLD, here or in --config")
    is_empty = command == TEST_BOT and not (given["bots"] or given.get("roster"))
    if not (given["game"] or given.get("out") or given.get("from_")) or is_empty:
        raise click.UsageError("name a GAME and its bots, or give --config")
    prepare_output(form := given.get("form", "table"))
    return settings_for(command, given), form


def complete_game(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    from dicecourt.games.catalog import Catalog

    return [CompletionItem(game.name) for game, _ in Catalog(quiet=True).games if game.name.startswith(start)]


def _complete_game_or_bot(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    from dicecourt.core.bot import plays
    from dicecourt.games.catalog import Catalog

    if not (words := context.params.get("words")):
        return complete_game(context, parameter, start)
    names = {bot.name for bot, _ in Catalog(quiet=True).bots if plays(bot, words[0]) and bot.name.startswith(start)}
    if not names:
        return [CompletionItem(start, type="file")]
    # A shell takes either our words or its own files, so beside names the files are listed here.
    files = [f"{name}/" if os.path.isdir(name) else name for name in glob.glob(glob.escape(start) + "*")]
    return [CompletionItem(word) for word in sorted({*names, *files})]


plugins = option("plugins")
game_options = option("options")
html = option("html")
anchor = option("anchor")
title = option("title")
jobs = click.option("--jobs", type=click.IntRange(1, 4096), metavar="J", help=SETTINGS["jobs"].help)
depth = click.option(
    "--depth", type=int, metavar="D", help="How far to look beyond each decision, from 0 to 3. [default: 1]"
)
judge = click.option("--judge", type=FILE, metavar="FILE.py", help="Use the Judge in this file, not the game's own.")
boards = click.option(
    "--board", "boards", type=FILE, multiple=True, metavar="NAME_OR_FILE", help="The board that was played on."
)
sandbox = click.option(
    "--sandbox/--no-sandbox",
    default=None,
    help="Take away that bot's files and network. The default, with the folder of a sandboxed run.",
)
rulebook = together(boards, game_options, plugins)
