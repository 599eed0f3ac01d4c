"""Works out a command's settings: those that were given, then those of the stored run that it continues."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dicecourt.entrants.entries.resolving import without_path_object
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.settings import COMPARE, LEAGUE, SETTINGS, TEST_BOT, Settings
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.stored import stored_manifest

_FIELD = "bots", "roster", "folder"  # whoever names a field names all of it
_NOT_FOR_A_FINAL = (
    "bots", "roster", "gauntlet", "ring", "anchor", "reference", "skip_broken", "shard", "seed", "games", "rounds",
    "settle", "margin", "title",
)  # fmt: skip


def settings_for(command: str, given: Mapping[str, Any]) -> Settings:
    """Return a command's settings: those given, and for the rest those of the stored run that it continues.

    `given` has `game` and `bots`, which may be empty, and the settings that the user chose.
    """
    given = {name: SETTINGS[name].checked(value) if name in SETTINGS else value for name, value in given.items()}
    stored = {} if command == TEST_BOT else _stored_settings(command, given)
    if stored and given["game"] not in ("", stored["game"]):
        plugins = given.get("plugins", stored.get("plugins", ()))
        if not Catalog(plugins, quiet=True).has_game(given["game"]):  # the game is left out, and this is a bot
            given |= {"game": "", "bots": [given["game"], *given["bots"]]}
    if given["bots"] or given.get("roster"):
        stored = {name: value for name, value in stored.items() if name not in _FIELD}
    if not (given["game"] or stored):
        folder = given.get("from_") or given.get("out")
        raise DicecourtError(f"{folder}: no run is stored here" if folder else "name a GAME and its bots")
    chosen = {name: value for name, value in given.items() if value or name not in ("game", "bots")}
    values = {"bots": ()} | stored | chosen
    if "options" in stored:
        values["options"] = SETTINGS["options"].checked(stored["options"]) | given.get("options", {})
    if given.get("sandbox"):  # so a seed plays the games that it always has
        values.setdefault("pairing", False)
    if values.get("roster") and not values.get("isolate"):
        values.setdefault("sandbox", True)
    return Settings.of(command, values, stored.keys() - chosen.keys())


def from_keywords(command: str, keywords: Mapping[str, Any]) -> Settings:
    """Return a Python caller's settings. A keyword that is None was left out, and takes a stored or default value."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if not given.get("plugins"):
        given.pop("plugins", None)
    if isinstance(given["bots"], list | tuple):
        given["bots"] = list(map(without_path_object, given["bots"]))
    return settings_for(command, given)


def _stored_settings(command: str, given: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if command != COMPARE and given.get("from_") and (heats := stored_manifest(given["from_"])):
        found = {name: value for name, value in kept_in(given["from_"], heats).items() if name not in _NOT_FOR_A_FINAL}
        found["players"] = min(heats.schedule.seats, given.get("top") or heats.schedule.seats)
    is_whole_repeat = command == LEAGUE and given.get("expect") and (given["bots"] or given.get("roster"))
    if given.get("out") and not is_whole_repeat and (stored := stored_manifest(given["out"], command == LEAGUE)):
        found = kept_in(given["out"], stored)
        if command == LEAGUE:
            found["seed"] = stored.run_info.seed
            found.setdefault("rounds", len(stored.deals) // stored.league_schedule.table_count)
        if command == COMPARE:
            found["bots"] = found["bots"][:2]
    return found


def kept_in(folder: str | Path, manifest: Manifest) -> dict[str, Any]:
    """Return a stored run's settings by name, with its game and its bots. Paths start from the current folder."""
    asked = manifest.asked
    setup = manifest.setup
    kept = {"game": manifest.run_info.game, "bots": asked.bots, **asked.settings}
    kept |= {"on_forfeit": setup.on_forfeit, "pairing": setup.pairing}  # their defaults are not what they were
    if manifest.shard != (1, 1):
        kept["shard"] = manifest.shard
    way = _way_to_start(folder, asked.start, kept)
    if way == ".":
        return kept
    kept["folder"] = os.path.normpath(os.path.join(way, kept.get("folder", ".")))
    kept["plugins"] = [os.path.join(way, each) for each in kept.get("plugins", ())]
    for name in ("roster", "judge", "board"):
        if kept.get(name) and os.path.exists(path := os.path.join(way, kept[name])):  # a board may go by its name
            kept[name] = path
    return kept


def _way_to_start(folder: str | Path, start: str | None, kept: Mapping[str, Any]) -> str:
    """Return where the run's paths start: where they did, as seen from its folder, unless that has been moved alone."""
    if start is None:
        return "."
    paths = [kept.get("roster"), kept.get("judge"), kept.get("board"), *kept.get("plugins", ())]
    paths += [os.path.join(kept.get("folder", "."), word.partition(":")[0].rpartition("=")[2]) for word in kept["bots"]]

    def found_from(way: str) -> int:
        return sum(os.path.exists(os.path.join(way, path)) for path in filter(None, paths))

    return max(os.path.relpath(Path(folder).resolve() / start), ".", key=found_from)
