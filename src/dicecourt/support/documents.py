"""Reading TOML as people save it, and naming the key at which a TOML or JSON document is wrong."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from dicecourt.support.decoding import decode
from dicecourt.support.errors import DicecourtError

MAX_TOML_BYTES = 1 << 20


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TOML_BYTES + 1)
    except OSError as error:
        raise DicecourtError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_TOML_BYTES:
        raise DicecourtError(f"{path}: the file is over the limit of 1 MiB")
    text = "".join(decode([data]))
    try:
        return tomllib.loads(re.sub(r"\r+\n?", "\n", text))
    except ValueError as error:
        raise DicecourtError(f"{path}: not TOML: {error}") from None
    except RecursionError:
        raise DicecourtError(f"{path}: not TOML: it is nested too deeply") from None


def key_and_cause(error: msgspec.ValidationError) -> str:
    cause, _, key = str(error).partition(" - at `$")
    cause = cause.replace("Object missing required field", "missing key")
    cause = cause.replace("Object contains unknown field", "unknown key")
    return f"{key.strip('.`')}: {cause}" if key else cause
