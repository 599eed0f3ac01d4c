"""An entry's `bot.toml`."""

from pathlib import Path

import msgspec

from dicecourt.support.documents import key_and_cause, read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted, suggestion


class BotToml(msgspec.Struct, frozen=True):
    version: int = 1
    name: str = ""
    main: str = ""
    run: str = ""
    build: str = ""


def read_bot_toml(root: Path) -> BotToml:
    path, keys = root / "bot.toml", BotToml.__struct_fields__
    try:
        document = read_toml(path) if path.exists() else {}
        if document.get("version", 1) != 1:
            raise DicecourtError("version is that of the file's format, and this release reads only 1")
        if unknown := [key for key in document if key not in keys]:
            raise DicecourtError(f"there is no key {quoted(unknown[0])}{suggestion(unknown[0], keys)}")
        found = msgspec.convert(document, BotToml)
        if found.main and found.run:
            raise DicecourtError("give main or run, not both")
        if "\0" in found.main + found.run + found.build:
            raise DicecourtError("a value holds a zero byte")
    except msgspec.ValidationError as error:
        raise DicecourtError(f"bot.toml: {key_and_cause(error)}") from None
    except DicecourtError as error:
        raise DicecourtError(f"bot.toml: {str(error).removeprefix(f'{path}: ')}") from None
    return found
