"""Writes a bot to start from."""

import re
import shlex
import string
from pathlib import Path

from dicecourt.entrants.entries.labels import as_name
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import write_new


def write_starter(path: Path) -> None:
    if path.suffix != ".py":
        raise DicecourtError(f"{path}: a bot's file name ends in .py")
    name = as_name(path.stem)
    class_name = "".join(word.capitalize() for word in re.findall("[A-Za-z]+", name)) + "Bot"
    text = string.Template(Path(__file__).with_suffix(".txt").read_text("utf-8")).substitute(
        name=name, class_name="MyBot" if class_name == "Bot" else class_name, file=shlex.quote(f"{name}.py")
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_new(path, text.encode())
    except FileExistsError:
        raise DicecourtError(f"{path}: the file exists, and is left as it is") from None
