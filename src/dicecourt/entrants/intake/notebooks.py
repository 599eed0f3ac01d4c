"""Turns a Jupyter notebook's code cells into Python files, without running anything."""

import ast
import json
import posixpath
import re
import textwrap
import warnings
from pathlib import Path

from dicecourt.support.documents import decode
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

_MOST_COMMANDS = 200  # in a cell. It is parsed again for each
_WRITES_FILE = re.compile(r"""%%(?:writefile|file) +((?:-a|--append) +)?(['"]?)(.+?)\2( +-a| +--append)? *\n""")
_RUNS_PYTHON = re.compile(r"%%(time|capture|prun)\b")
_TIMED = re.compile(r"(\s*(?:[\w, ]+= *)?)%time +(.+)")
_COMMAND = re.compile(r"(\s*)((?:[\w, ]+= *)?[%!?].*|[\w.]+\?+ *|(?:pip|conda|cd|ls|mkdir) .*)")
# These only install, show or set up the notebook, so the bot plays the same without them.
_HARMLESS = re.compile(
    r"(?:[%!] *)?(?:(?:\S+ -m )?(?:pip3?|conda|dicecourt)|ls|pwd|mkdir|echo|python3? --version)\b(?!.*(?:[;&|]| >)).*"
    r"|%(?:matplotlib|(?:re)?load_ext|autoreload|config|whos?)\b.*"
    r"|%%(?:time|capture|prun|html|markdown|latex)\b.*"
    r"|\?.*|.*\? *"
)
_FUTURE = re.compile(r"(?m)^from __future__ import [\w, ]+$")


def convert(notebook: Path) -> list[str]:
    """Write its module, and the files of its `%%writefile` cells, beside it. Return what could not be converted."""
    files: dict[str, str] = {}
    code = []
    lost = []
    for number, source in enumerate(code_cells(notebook), 1):
        left_out = []
        if written := _WRITES_FILE.match(source):
            name = posixpath.normpath(written[3]).removeprefix("/content/")  # that is where Colab runs it
            if re.match(r"[/~]|\.\.?(/|$)", name):
                left_out = [written[0].strip()]
            else:
                files[name] = (files.get(name, "") if written[1] or written[4] else "") + source[written.end() :]
        elif source.startswith("%%") and not _RUNS_PYTHON.match(source):
            left_out = [source.partition("\n")[0]]
        else:
            python, left_out, is_python = _as_python(source)
            code.append(python)
            if not is_python:
                lost.append(f"code cell {number} is not Python")
        lost += [f"{quoted(line)} is left out" for line in left_out if not _HARMLESS.fullmatch(line)]

    module = "\n\n".join(code)
    module = "".join(f"{line}\n" for line in _FUTURE.findall(module)) + _FUTURE.sub("", module)
    call = re.search(r"(?m)^(display|get_ipython)\(", module)
    if call and not re.search(rf"(import .*|def ){call[1]}", module):
        lost.append(f"only Jupyter has {call[1]}()")
    if f"{notebook.stem}.py" not in files:
        files[f"{notebook.stem}.py"] = module
    elif re.search(r"(?m)^class ", module):
        files[f"{notebook.stem}_cells.py"] = module
    for name, text in files.items():
        path = notebook.parent / name
        data = text.encode("utf-8", "backslashreplace")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        elif path.read_bytes().split() != data.split():
            lost.append(f"{quoted(name)} is as it was handed in, and not as the notebook writes it")
    return lost


def code_cells(notebook: Path) -> list[str]:
    try:
        cells = json.loads("".join(decode([notebook.read_bytes()])))["cells"]
        return ["".join(cell["source"]).strip("\n") + "\n" for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise DicecourtError(f"{notebook.name} is not a notebook that Jupyter 4 or later has saved") from None


def _as_python(source: str) -> tuple[str, list[str], bool]:
    """Return a cell with IPython's commands as comments, those commands, and whether the rest is Python.

    Only a line at which Python's parser stops is a command, so that none is found in a string or a formula.
    """
    lines = (textwrap.dedent(source) if source[0] in " \t" else source).split("\n")
    commands = []
    for _ in range(_MOST_COMMANDS):
        if (at := _first_error("\n".join(lines))) is None:
            break
        line = lines[at] if 0 <= at < len(lines) else ""
        command = _COMMAND.fullmatch(line)
        if not command:
            break
        if timed := _TIMED.fullmatch(line):
            lines[at] = timed[1] + timed[2]
            continue
        end = next((each for each in range(at, len(lines)) if not lines[each].endswith("\\")), at)
        commands.append(" ".join(each.strip(" \t\\") for each in lines[at : end + 1]))
        lines[at : end + 1] = [f"{command[1]}pass  # {commands[-1]}"]
    return "\n".join(lines), commands, at is None


def _first_error(source: str) -> int | None:
    """Return the index of the line at which the text stops being Python, or -1 if the parser does not say."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        return (error.lineno or 0) - 1
    except (ValueError, RecursionError, MemoryError):
        return -1
    return None
