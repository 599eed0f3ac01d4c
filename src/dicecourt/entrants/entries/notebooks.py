"""Turns a Jupyter notebook's code cells into Python files, without running anything."""

import json
import re
from pathlib import Path

from dicecourt.support.documents import decode
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import tree_of

_WRITES_FILE = re.compile(r"%%(?:writefile|file) +(-a +)?['\"]?(?:\./)?([\w-][\w.-]*)['\"]? *\n")
_RUNS_PYTHON = re.compile(r"%%(time|timeit|capture|prun)\b")
_MAGIC = re.compile(r"(?m)^([ \t]*)((?:[\w, ]+= *)?[%!]+[A-Za-z./].*|\?.*|[\w.]+\?+|pip install .*)$")


def modules_of(notebook: Path) -> dict[str, str]:
    """Return, by name, the notebook's own module and each file that a `%%writefile` cell would write beside it."""
    try:
        cells = json.loads("".join(decode([notebook.read_bytes()])))["cells"]
        sources = ["".join(cell["source"]).strip("\n") + "\n" for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise DicecourtError(f"{notebook.name} is not a notebook that Jupyter 4 or later has saved") from None
    files: dict[str, str] = {}
    code = []
    for source in sources:
        if written := _WRITES_FILE.match(source):
            files[written[2]] = (files.get(written[2], "") if written[1] else "") + source[written.end() :]
        elif not source.startswith("%%") or _RUNS_PYTHON.match(source):
            code.append(source if tree_of(source) else _MAGIC.sub(r"\1pass  # \2", source))
    return {f"{notebook.stem}.py": "\n\n".join(code)} | files
