"""Says why a bot that works on its author's machine may fail here, and what to do about it."""

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from pathlib import Path

from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.entries.lone_files import OWN_FOLDER
from dicecourt.support.processes import MEGABYTE
from dicecourt.support.words import fold

PROGRAM_HINT = "; --sandbox shows it only its own files and its runtime, lets it write only to /tmp, and has no network"
_MISSING_FILE = re.compile(r"No such file or directory: '([^']+)'|FileNotFoundError: (.+) not found")
_MISSING_MODULE = re.compile(r"(?:No module named|cannot import name) '(\w+)")
_MISSING_PROGRAM = re.compile(r"([^\s:'`]+)'?: (?:command )?(?:not found|No such file)")
_NO_NETWORK = re.compile(r"(?i)network is unreachable|name resolution|resolve host|connection refused|EAI_AGAIN")


def is_sandbox_hint(detail: str) -> bool:
    return "; --sandbox " in detail


def missing_file(text: str) -> str:
    """Return the file that an error's text says was not found, or nothing."""
    found = _MISSING_FILE.search(text)
    return found[1] or found[2] if found else ""


def hint_for(detail: str, entry: Entry, is_sandboxed: bool) -> str:
    """Return what to add to the error of a Python bot."""
    name = missing_file(detail)
    if name and entry.bundle.is_copy:  # Windows and macOS ignore the case of letters, and Windows has its own slash
        wanted = fold(os.path.relpath(entry.folder / name.replace("\\\\", "/"), entry.bundle.root))
        for file in entry.bundle.files:
            if fold(file) == wanted and not os.path.exists(entry.folder / name):
                return f"; the entry has {file}, and here a name must match in every letter and slash"
    if not is_sandboxed:
        return ""
    folder = entry.folder if entry.bundle.is_copy or not entry.path else entry.path.parent
    places: list[str | Path] = [folder / name, Path(name), *filter(None, [shutil.which(name)])] if name else []
    module = _MISSING_MODULE.search(detail)
    if module and (spec := PathFinder.find_spec(module[1], [str(folder), *sys.path])):
        places += [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    shown = entry.bundle.root if entry.bundle.is_copy else None
    for place in places:
        if os.path.exists(place) and not (shown and Path(place).is_relative_to(shown)):
            return f"; --sandbox hid {place}: {OWN_FOLDER}"
    if (variable := re.fullmatch(r"KeyError: '(\w+)'", detail)) and variable[1] in os.environ:
        return f"; --sandbox hid the environment variable {variable[1]}"
    return _hint_for_any(detail)


def hint_for_build(output: str) -> str:
    """Return what to add to the error of a build in the sandbox."""
    for name in _MISSING_PROGRAM.findall(output):
        if path := shutil.which(name):
            return f"; --sandbox hid {path}: name it in the build command, or install it under /usr or /usr/local"
    return _hint_for_any(output)


def _hint_for_any(text: str) -> str:
    if "Read-only file system" in text:
        return "; --sandbox lets it write only to /tmp and to the empty folders at its top"
    return "; --sandbox has no network, so the entry must hold all that it needs" if _NO_NETWORK.search(text) else ""


def hint_for_memory(processes: Iterable[int], limit_bytes: int) -> str:
    """Return what to add when these processes have outgrown their memory."""
    import psutil

    for pid in processes:
        with contextlib.suppress(psutil.Error):
            words = psutil.Process(pid).cmdline()
            if words and os.path.basename(words[0]) == "java" and not any(word.startswith("-Xmx") for word in words):
                heap = f"-Xmx{limit_bytes // MEGABYTE // 2}m"
                return f"; Java sizes its heap by the machine, not by this limit, so run it as `java {heap} ...`"
    return ""
