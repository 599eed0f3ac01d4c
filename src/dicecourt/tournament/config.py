"""A run's settings from a TOML file whose keys are the long options."""

import glob
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec

from dicecourt.entries.copying import is_junk
from dicecourt.support.documents import key_and_cause, read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted, read_pairs, suggestion

_TYPES: dict[str, Any] = {
    "bots": list[str],
    "seed": int | str,
    "anchor": str,
    "rounds": int,
    "top": int,
    "from": str,
    "set": dict[str, int | str] | list[str] | str,
    "plugins": list[str] | str,
    "on-forfeit": Literal["share", "play-on"],
    "format": Literal["table", "json", "csv", "markdown"],
    **dict.fromkeys(("game", "board", "log", "out", "html", "folder", "shard", "scheduler", "sealed", "beacon"), str),
    **dict.fromkeys(("games", "players", "jobs", "max-turns", "only", "memory"), int),
    **dict.fromkeys(("move-time", "game-time", "load-time"), float),
    **dict.fromkeys(
        ("pairing", "no-pairing", "mirror", "gauntlet", "strict", "skip-broken", "isolate", "sandbox", "adjust-luck"),
        bool,
    ),
}


def read_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r" *([0-9]{1,6}) */ *([0-9]{1,6}) *", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise DicecourtError(f"a shard is I/N, with I from 1 to N, not {quoted(text)}")
    return int(match[1]), int(match[2])


def with_config(path: str | Path, given: dict[str, Any], own_keys: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The file's settings, as fields of `Settings` and `form`, overridden by those given. `own_keys` adds types."""
    found: dict[str, Any] = {}
    folder = Path(path).parent
    for key, value in read_toml(Path(path)).items():
        try:
            found |= _setting(key.replace("_", "-"), value, folder, _TYPES | dict(own_keys or {}))
        except msgspec.ValidationError as error:
            raise DicecourtError(f"{path}: {key}: {key_and_cause(error)}") from None
        except DicecourtError as error:
            raise DicecourtError(f"{path}: {key}: {error}") from None
    if "bots" in found and "bots" not in given:
        found.setdefault("folder", str(folder))
        found["bots"] = [bot for pattern in found["bots"] for bot in _matching(pattern, found["folder"], path)]
    return found | given | {"options": found.get("options", {}) | given.get("options", {})}


def _setting(key: str, value: Any, folder: Path, types: Mapping[str, Any]) -> dict[str, Any]:
    if key not in types:
        raise DicecourtError(f"there is no such option{suggestion(key, types)}")
    value = msgspec.convert(value, types[key])
    items = [value] if isinstance(value, str) else value
    if key in ("log", "out", "html", "folder", "sealed") or (
        key == "board" and (os.path.exists(folder / value) or "." in value)
    ):
        return {key: str(folder / value)}
    match key:
        case "from":
            return {"from_": str(folder / value)}
        case "plugins":
            return {key: [str(folder / item) for item in items]}
        case "set" if isinstance(value, dict):
            return {"options": value}
        case "set":
            return {"options": read_pairs(items)}
        case "seed" if not re.fullmatch(r"-?[0-9]{1,150}", str(value)):
            raise DicecourtError(f"a seed is an integer, not {quoted(str(value))}")
        case "seed":
            return {key: int(value)}
        case "shard":
            return {key: read_shard(value)}
        case "no-pairing":
            return {"pairing": not value}
    return {"form" if key == "format" else key.replace("-", "_"): value}


def _matching(bot: str, folder: str, config: str | Path) -> list[str]:
    """A file has no shell to expand `entries/*` for it. What follows a colon goes to each match."""
    pattern, colon, rest = bot.partition(":")
    if not re.search(r"[*?]|\[.+\]", pattern) or os.path.exists(Path(folder, pattern)):
        return [bot]
    label, _, labelled = pattern.partition("=")
    if labelled and "/" not in label and os.path.exists(Path(folder, labelled)):
        return [bot]
    found = glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)
    if not (found := sorted(name for name in found if not is_junk(os.path.basename(name.rstrip("/"))))):
        raise DicecourtError(f"{config}: bots: {quoted(pattern)} matches nothing in {os.path.abspath(folder)}")
    # A folder called `greedy` is not the built-in bot.
    return [("" if "/" in name or name.endswith(".py") else "./") + name + colon + rest for name in found]
