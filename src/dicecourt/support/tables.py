"""Reads tables as spreadsheets save them: as text with separators, or as workbooks."""

import csv
import io
import re

from dicecourt.support.errors import DicecourtError

WORKBOOK_STARTS = b"PK\3\4", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 256 << 20
_LINES_LOOKED_AT = 50


def separator_of(text: str, known_cell: re.Pattern[str]) -> str:
    """Return the separator that cuts the first lines into the most cells that the reader knows, or else a tab."""
    lines = text.split("\n", _LINES_LOOKED_AT)[:_LINES_LOOKED_AT]

    def known_cells(separator: str) -> int:
        cells = (" ".join(cell.replace('"', "").split()) for line in lines for cell in line.split(separator))
        return sum(known_cell.fullmatch(cell) is not None for cell in cells)

    return max("\t,;|", key=known_cells)


def sheets_in(data: bytes) -> dict[str, str]:
    """Return each sheet of a workbook by its name, as the text that saving it as CSV would give."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise DicecourtError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DicecourtError(f"it cannot be read as a workbook: {error}") from None
    texts = {}
    for name, sheet in sheets.items():
        text = io.StringIO()
        rows = sheet.to_python(skip_empty_area=False)  # so that a row keeps its number
        csv.writer(text, lineterminator="\n").writerows(map(_as_shown, row) for row in rows)
        texts[name] = text.getvalue()
    return texts


def _as_shown(cell: object) -> object:
    """A workbook keeps every number as a float, but shows the id 101 and not 101.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
