"""Reading TOML files, and board files among them."""

import codecs
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from dicecourt.core.errors import DicecourtError
from dicecourt.core.words import is_name, quoted

if TYPE_CHECKING:
    from dicecourt.core.game import Game

BOARD_VERSION = 1
MAX_TOML_BYTES = 1 << 20


class BoardError(Exception):
    """A board that is well formed but cannot be played on: its key, and the cause."""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TOML_BYTES + 1)
    except OSError as error:
        raise DicecourtError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_TOML_BYTES:
        raise DicecourtError(f"{path}: the file is over the limit of 1 MiB")
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    try:
        return tomllib.loads(re.sub(r"\r+\n?", "\n", text))
    except ValueError as error:
        raise DicecourtError(f"{path}: not TOML: {error}") from None
    except RecursionError:
        raise DicecourtError(f"{path}: not TOML: it is nested too deeply") from None


def key_and_cause(error: msgspec.ValidationError) -> str:
    cause, _, key = str(error).partition(" - at `$")
    cause = cause.replace("Object missing required field", "missing key").replace(
        "Object contains unknown field", "unknown key"
    )
    return f"{key.strip('.`')}: {cause}" if key else cause


@dataclass(frozen=True)
class BoardFile:
    path: Path
    game: str
    name: str
    keys: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "BoardFile":
        keys = read_toml(path)
        for key in ("game", "name"):
            if not isinstance(keys.get(key), str):
                raise DicecourtError(f'{path}: {key}: a board file needs a line such as {key} = "..."')
        name = keys["name"]
        if not all(map(is_name, name.split(" "))):
            raise DicecourtError(f"{path}: name: {quoted(name)} is not words of letters, digits, _, - and .")
        if keys.pop("version", BOARD_VERSION) != BOARD_VERSION:
            raise DicecourtError(f"{path}: version: this release reads boards of version {BOARD_VERSION}")
        return cls(path, keys.pop("game"), name, keys)

    def parse(self, game: "type[Game]") -> Any:
        if self.game != game.name or game.board_class is None:
            raise DicecourtError(f"{self.path}: game: this board is for {quoted(self.game)}, not {game.name}")
        try:
            return msgspec.convert(self.keys, game.board_class)
        except msgspec.ValidationError as error:
            raise DicecourtError(f"{self.path}: {key_and_cause(error)}") from None
        except BoardError as error:
            raise DicecourtError(f"{self.path}: {error.args[0]}: {error.args[1]}") from None
