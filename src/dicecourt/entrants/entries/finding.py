"""Finds the bot among the files of a folder or an archive."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from dicecourt.entrants.entries.python_files import could_define_bot, files_with_bots
from dicecourt.support.documents import read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import with_imports
from dicecourt.support.words import listing, quoted, suggestion

ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz)$", re.IGNORECASE)
PROBLEM_FILE = "intake-problem.txt"  # stands in for a hand-in that `intake` could not take, and says why
_USUAL_NAMES = "bot.py", "main.py"
_TEST = re.compile(r"(^|/)(tests?/|test_[^/]*$|tests?\.py$|conftest\.py$)|_test\.py$", re.IGNORECASE)
_QUOTED_PATH = re.compile(rb"""["']((?:\./)?[\w-][^"'\s\0]{0,200})["']""")
_CURES = {
    r"\.(rar|7z)$": "cannot be unpacked: use a .zip or a .tar.gz",
    r"\.ipynb$": "is a notebook: save its code as bot.py, as `dicecourt intake` does",
    r"(?<=\.py)\.txt$|(?<=bot\.toml)\.txt$": "has .txt added to its name: take that off",
    r"\.(c|cc|cpp|java|js|ts|rs|go)$": 'is not Python: add a bot.toml with run = "COMMAND", and any build = "COMMAND"',
}


class BotToml(msgspec.Struct, frozen=True):
    version: int = 1
    name: str = ""
    main: str = ""
    run: str = ""
    build: str = ""


def read_bot_toml(root: Path) -> BotToml:
    path = root / "bot.toml"
    keys = BotToml.__struct_fields__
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
        raise DicecourtError(f"bot.toml: {error}") from None
    except DicecourtError as error:
        raise DicecourtError(f"bot.toml: {str(error).removeprefix(f'{path}: ')}") from None
    return found


class Project(NamedTuple):
    folder: Path  # where it is built and run
    toml: BotToml


def top_file(folder: Path, class_name: str = "") -> Path | None:
    """Return `bot.py`, or else `main.py`, unless it only starts or imports a bot that is in another file."""
    files = [folder / name for name in _USUAL_NAMES if os.path.isfile(folder / name)]
    return next((file for file in files if class_name or could_define_bot(file)), None)


def _files_in(folder: Path) -> list[Path]:
    """Return the folder's files, without what lies in hidden folders or among libraries."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in ("site-packages", "node_modules")]
        found += [Path(parent, name) for name in files if name[0] != "."]
    return sorted(filter(os.path.isfile, found))


def _bot_files(folder: Path, class_name: str) -> list[Path]:
    files = files_with_bots([file for file in _files_in(folder) if file.suffix.lower() == ".py"], class_name)
    return [file for file in files if not _TEST.search(file.relative_to(folder).as_posix())] or files


def _outermost(files: list[Path]) -> list[Path]:
    """Return the files in a folder that holds all the others, which are then old versions or examples."""
    common = Path(os.path.commonpath([file.parent for file in files])) if files else None
    return [file for file in files if file.parent == common] or files


def find_project(root: Path, class_name: str) -> Project:
    """Return the folder that has the entry's `bot.toml`, or else its top."""
    tomls = _outermost([file for file in _files_in(root) if file.name == "bot.toml"])
    if not tomls or tomls[0].parent == root or top_file(root, class_name):
        return Project(root, read_bot_toml(root))
    others = [file for file in _bot_files(root, class_name) if not any(map(file.is_relative_to, _parents(tomls)))]
    if others := [file for file in others if not _TEST.search(file.relative_to(root).as_posix())]:
        raise _ambiguous(root, [*_outermost(others), *tomls])
    if len(tomls) > 1:
        raise _ambiguous(root, tomls)
    return Project(tomls[0].parent, read_bot_toml(tomls[0].parent))


def _parents(files: list[Path]) -> list[Path]:
    return [file.parent for file in files]


def find_main(folder: Path, class_name: str) -> Path:
    """Return the one file that defines a bot."""
    files = _outermost(_bot_files(folder, class_name))
    if len(set(_parents(files))) == 1:
        files = [file for name in _USUAL_NAMES for file in files if file.name.lower() == name][:1] or files
    if len(files) > 1:
        raise _ambiguous(folder, files)
    if files:
        return files[0]
    if os.path.isfile(folder / PROBLEM_FILE):
        raise DicecourtError((folder / PROBLEM_FILE).read_text(errors="replace")[:1000].strip())
    names = [file.relative_to(folder).as_posix() for file in _files_in(folder)]
    cause = "it holds no Python file, and no bot.toml that says what to run"
    if any(name.endswith(".py") for name in names):
        cause = "none of its files defines a subclass of dicecourt.Bot with a choose method"
    cures = [f"; {quoted(name)} {cure}" for name in names if (cure := cure_for(name))]
    raise DicecourtError(cause + (cures[0] if cures else f"; it has {listing(map(quoted, names), 'and', 5)}"))


def cure_for(name: str) -> str:
    """Say what is wrong with a file that its author may have meant for the bot, or nothing."""
    return next((cure for pattern, cure in _CURES.items() if re.search(pattern, name, re.IGNORECASE)), "")


def _ambiguous(root: Path, files: list[Path]) -> DicecourtError:
    names = [file.relative_to(root).as_posix() for file in files]
    cure = "hand in only one of them"
    if main := next((name for name in names if name.endswith(".py")), None):
        cure = f'say which in a bot.toml at the top, such as: main = "{main}"'
    return DicecourtError(f"{listing(names, 'and')} each define a bot; {cure}")


def holds_bot(root: Path, class_name: str = "") -> bool:
    has_toml = any(file.name == "bot.toml" for file in _files_in(root))
    return bool(has_toml or top_file(root, class_name) or _bot_files(root, class_name))


def inner_archive(root: Path, class_name: str) -> Path | None:
    """Return the archive that holds the bot, if the files around it hold none."""
    files = _files_in(root)
    archives = [file for file in files if ARCHIVE.search(file.name)]
    if not archives or holds_bot(root, class_name):
        return None
    if len(archives) > 1:
        names = listing([file.relative_to(root).as_posix() for file in archives], "and")
        raise DicecourtError(f"{names} could each hold the bot; hand in only one of them")
    return archives[0]


def working_folder(main: Path, project: Path) -> Path:
    """Return the project's folder, unless more of the files that the bot names are found from one nearer to it."""
    folders = [folder for folder in reversed(main.parents) if folder.is_relative_to(project)]
    code = {file for folder in folders for file in with_imports(main, folder) if file.suffix == ".py"}
    names = {os.fsdecode(name) for file in code for name in _QUOTED_PATH.findall(file.read_bytes())}
    return max(folders, key=lambda folder: sum(_is_found(folder / name, name) for name in names - {*main.parts}))


def _is_found(path: Path, name: str) -> bool:
    """A file that the bot is going to write counts if its folder is there."""
    return os.path.exists(path) or ("/" in name.removeprefix("./") and os.path.isdir(path.parent))
