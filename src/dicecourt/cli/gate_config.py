"""The settings of `compare` and `test-bot`, from the command line and a file that may be a whole competition's."""

from typing import Any, Literal

import click
from click.core import ParameterSource

from dicecourt.cli.terminal import prepare_output

config = click.option("--config", metavar="FILE.toml", help="Read options from this file. The command line wins.")


def gather(words: tuple[str, ...], path: str | None, values: dict[str, Any], bots: int = 0) -> dict[str, Any]:
    """`values`, `game`, `bots` and perhaps `folder`. `words` are GAME and the bots; `bots` is how many are due."""
    if not path:
        return values | {"game": words[0] if words else None, "bots": words[1:]}
    from dicecourt.tournament.config import with_config

    own_keys: dict[str, Any] = {"format": Literal["table", "json", "csv", "markdown", "junit", "github"]}
    own_keys |= dict.fromkeys(("elo0", "elo1", "alpha", "beta", "max-slowdown"), float)
    own_keys |= {"no-worse": bool, "max-games": int}
    source = click.get_current_context().get_parameter_source
    given = {key: value for key, value in values.items() if source(key) is ParameterSource.COMMANDLINE}
    game = with_config(path, {"bots": ()}, own_keys).get("game")
    if words and (game in (None, words[0]) or 0 < bots < len(words)):
        game, words = words[0], words[1:]
    if words:  # the file's outputs belong to its own bots
        given = {"log": None, "html": None, "out": None, "bots": words} | given
    found = with_config(path, given, own_keys)
    found.pop("games", None)  # a run's length, which is no gate's
    kept = {key: value for key, value in found.items() if key in (*values, "bots", "folder")}
    prepare_output(kept.get("form", values["form"]))
    return {"bots": ()} | values | {key: given[key] for key in given if key in values} | kept | {"game": game}
