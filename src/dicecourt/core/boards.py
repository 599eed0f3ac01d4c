"""Board files: the keys that all games share are read here, and the rest go to the game's `board_class`."""

from pathlib import Path
from typing import Any, ClassVar, Protocol

import msgspec

from dicecourt.support.documents import read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, is_name, quoted

BOARD_VERSION = 1


class BoardError(Exception):
    """A board is well formed but cannot be played on. The arguments are the key at fault and the cause."""


class BoardOwner(Protocol):
    """What a board file needs to know of its game's class."""

    name: ClassVar[str]
    title: ClassVar[str]
    board_class: ClassVar[type | None]


class BoardFile(msgspec.Struct, frozen=True):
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

    def parse(self, game: type[BoardOwner]) -> Any:
        if fold(self.game) not in (fold(game.name), fold(game.title)) or game.board_class is None:
            raise DicecourtError(f"{self.path}: game: this board is for {quoted(self.game)}, not {game.name}")
        try:
            return msgspec.convert(self.keys, game.board_class)
        except msgspec.ValidationError as error:
            raise DicecourtError(f"{self.path}: {error}") from None
        except BoardError as error:
            raise DicecourtError(f"{self.path}: {error.args[0]}: {error.args[1]}") from None
