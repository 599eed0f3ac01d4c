"""The games, boards and bots that `list` shows, in each format."""

from typing import Any

from dicecourt.core.bot import games_of
from dicecourt.core.engine.state import ENGINE
from dicecourt.games.catalog import Catalog
from dicecourt.reports.formats import as_json, as_table


def format_catalog(catalog: Catalog, form: str) -> str:
    offers: dict[str, list[dict[str, Any]]] = {
        "games": [
            {
                "name": game.name,
                "title": game.title or game.name,
                "players": [game.seats[0], game.seats[-1]],
                "options": {key: option.default for key, option in game.known_options.items()},
                "source": origin,
            }
            for game, origin in catalog.games
        ],
        "boards": [
            {"name": name, "game": game.name, "file": str(path), "source": origin}
            for game, origin in catalog.games
            for name, path in game.boards.items()
        ],
        "bots": [
            {
                "name": bot.name,
                "games": games_of(bot),
                "about": (bot.__doc__ or "").strip().partition("\n")[0],
                "source": origin,
            }
            for bot, origin in sorted(catalog.bots, key=lambda offer: offer.cls.name)
        ],
    }
    if form == "json":
        return as_json({"engine": ENGINE, **offers})
    rows = [["game", game["name"], "", game["source"], _about_game(game)] for game in offers["games"]]
    rows += [["board", board["name"], board["game"], board["source"], ""] for board in offers["boards"]]
    rows += [
        ["bot", bot["name"], ", ".join(bot["games"] or ["any"]), bot["source"], bot["about"]] for bot in offers["bots"]
    ]
    table = as_table(["kind", "name", "for", "source", "about"], rows, form)
    return table if form == "csv" else f"{table}\n\nThe engine is {ENGINE}."


def _about_game(game: dict[str, Any]) -> str:
    options = ", ".join(f"{key}={value}" for key, value in game["options"].items())
    return "{}, {} to {} players".format(game["title"], *game["players"]) + (f"; {options}" if options else "")
