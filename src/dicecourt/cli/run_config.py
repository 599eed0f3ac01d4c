"""The settings of `run` and `league`, from the command line and a file."""

from typing import Any

import click
from click.core import ParameterSource


def on_command_line(values: dict[str, Any]) -> dict[str, Any]:
    source = click.get_current_context().get_parameter_source
    return {key: value for key, value in values.items() if source(key) is ParameterSource.COMMANDLINE and value != ()}


def with_file(path: str, given: dict[str, Any]) -> dict[str, Any]:
    """Where the file names the game, the command line may go straight to the bots."""
    from dicecourt.catalog import Catalog
    from dicecourt.tournament.config import with_config

    rest = {key: value for key, value in given.items() if key != "game"}
    in_file = with_config(path, rest | {"bots": ()})
    first = given.get("game")
    if first and in_file.get("game", first) != first and not Catalog(in_file.get("plugins", ()), True).has_game(first):
        return with_config(path, rest | {"bots": (first, *given.get("bots", ()))})
    return with_config(path, given)
