"""Downloads of hand-ins, and the class's folder that `intake` makes of them."""

import csv
import json
from pathlib import Path

from awkward import zip_of
from helpers import cli


def intake(files, *options, status=0):
    """Pack the files and take them in. Return the JSON, with what went to standard error as `notes`."""
    Path("download.zip").write_bytes(zip_of(files))
    done = cli("intake", "download.zip", "--out", "class", "--format", "json", *options, status=status)
    return json.loads(done.stdout or "{}") | {"notes": done.stderr}


def take(files, *options):
    return {each["label"]: each for each in intake(files, *options)["hand_ins"]}


def rows(path="class/roster.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def edit_rows(**changes):
    """Change cells as an organiser would. Each keyword is a column, and gives new cells by id."""
    table = rows()
    for column, cells in changes.items():
        for key, text in cells.items():
            table[key][column] = text
    with open("class/roster.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, next(iter(table.values())))
        writer.writeheader()
        writer.writerows(table.values())


def files_of(row):
    folder = Path("class", row["entry"])
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def playing(key):
    """Return the text of all the files of a row's entry."""
    row = rows()[key]
    return "".join(Path("class", row["entry"], name).read_text() for name in files_of(row)) if row["entry"] else ""


def tree(folder="class"):
    """Return all that a folder holds. A folder within it has None for its bytes."""
    paths = Path(folder).rglob("*")
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in paths}


def notebook(*cells):
    """A cell is its kind and its text, or just the text of a code cell."""
    cells = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]})
