"""An entry that is one Python file, with the modules and the data that it names."""

import os
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from dicecourt.entrants.entries.entry import Bundle, Entry, hash_of
from dicecourt.entrants.entries.finding import cure_for
from dicecourt.entrants.entries.packages import Tree, own_packages
from dicecourt.entrants.entries.python_files import named_paths, seeds_shared_generator
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import with_imports
from dicecourt.support.words import quoted

OWN_FOLDER = "put the bot and all that it needs in a folder of its own, and enter the folder"


def check_is_python(path: Path) -> None:
    if path.suffix.lower() != ".py":
        message = "that file is no entry: enter a .py file, a folder, a .zip, a .tar.gz or exec:COMMAND"
        cure = cure_for(path.name)
        raise DicecourtError(f"{message}. It {cure}" if cure else message)


def lone_entry(entry: Entry, path: Path, prompt: Path, tree: Tree, outputs: Collection[Path]) -> Entry:
    """`prompt` is the current folder, or what stands for it in the copy of a revision."""
    if not os.path.isfile(path):
        raise DicecourtError(f"{path}: no such file")
    packages = own_packages([path], path.parent, tree)
    code = with_imports(path, path.parent, packages)
    names = {name for name in named_paths(code) if not name.startswith(("/", "~")) and not name.endswith(".py")}
    folder = _working_folder(names, path.parent, prompt, outputs)
    data = {
        file: hash_of(file)
        for base in {folder, *[each.parent for each in code]}
        for name in names
        if _is_data(file := Path(os.path.normpath(base / name)), outputs)
    }
    bundle = Bundle.in_place(path.parent, code)
    neighbours = Bundle.in_place(path.parent, with_imports(path, path.parent)).files if packages else bundle.files
    bundle = replace(bundle, data=data, later_files=frozenset(bundle.files.keys() - neighbours.keys()))
    entry = replace(entry, path=path, bundle=bundle, packages=packages)
    if folder != Path.cwd():
        return replace(_with_absolute_parameters(entry), folder=folder, is_self_contained=False)
    return replace(entry, is_self_contained=len(code) == 1 and not seeds_shared_generator(path))


def _is_data(path: Path, outputs: Collection[Path]) -> bool:
    return path.suffix not in ("", ".log") and os.path.isfile(path) and path not in outputs


def _working_folder(names: Collection[str], home: Path, prompt: Path, outputs: Collection[Path]) -> Path:
    """A file runs in its own folder if what it names lies there, and otherwise where the user is."""

    def found_from(folder: Path) -> set[str]:
        return {name for name in names if os.path.exists(folder / name) and folder / name not in outputs}

    beside = found_from(home)
    here = found_from(prompt)
    if beside and here <= beside:
        return home
    clashes = [name for name in sorted(beside & here) if not os.path.samefile(home / name, prompt / name)]
    if clashes := [name for name in clashes if _is_data(home / name, outputs)]:
        raise DicecourtError(
            f"it names {quoted(clashes[0])}, which is both beside it and in the current folder, and "
            f"{quoted(min(here - beside))}, which is only in the current folder; {OWN_FOLDER}"
        )
    return prompt


def _with_absolute_parameters(entry: Entry) -> Entry:
    """A parameter names a file from the current folder, wherever the bot runs."""
    parameters = {
        key: os.path.abspath(value) if isinstance(value, str) and os.path.isfile(value) else value
        for key, value in entry.parameters.items()
    }
    return replace(entry, parameters=parameters)
