"""Rows as a terminal table, Markdown or CSV, and results as JSON. Whatever a user wrote stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import msgspec

from dicecourt.support.words import printable

Row = Sequence[object]
_FIGURE = re.compile(r"[-+]?[0-9][0-9,.]*(?: ?\S{1,2})?|")


def as_json(value: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(_encodable(msgspec.to_builtins(value)))).decode()
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda control: f"\\u{ord(control[0]):04x}", text)


def _encodable(value: object) -> object:
    """File names may hold bytes that are no text."""
    if isinstance(value, dict):
        return {key: _encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def one_line(value: object) -> str:
    return printable(str(value)).replace("\n", "\\n").replace("\t", " ")


def markdown_text(value: object) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(value))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def csv_row(row: Row) -> str:
    """A spreadsheet would run a cell that starts like a formula, so such text gets a leading apostrophe."""
    cells = [one_line(cell) if isinstance(cell, str) else cell for cell in row]
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell for cell in cells]
    )
    return line.getvalue()


def as_table(headers: Sequence[str], rows: Iterable[Row], form: str) -> str:
    if form == "csv":
        return "\n".join(map(csv_row, [headers, *rows]))
    from tabulate import tabulate

    text = markdown_text if form == "markdown" else one_line
    cells = [[text(cell) for cell in row] for row in rows]
    align = ["right" if all(_FIGURE.fullmatch(row[at]) for row in cells) else "left" for at in range(len(headers))]
    style = "pipe" if form == "markdown" else "simple"
    return tabulate(cells, [*map(text, headers)], style, disable_numparse=True, colalign=align if cells else None)


def as_text(line: str, form: str) -> str:
    return markdown_text(line) if form == "markdown" else one_line(line)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}" if seconds < 999 else f"{seconds:,.0f} s"
    return f"{seconds * 1e6:.3g} µs"
