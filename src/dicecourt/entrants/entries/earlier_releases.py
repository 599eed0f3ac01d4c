"""Which of an entry's files earlier releases hashed. Their stored runs still open, so these answers must not change."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

_IMPORT_IN_1_0 = re.compile(r"^[ \t]*(?:from|import) +([\w., ]{1,200}?)(?: +import\b| *[#;]| *$)", re.MULTILINE)
_PYTHON_TAG = re.compile(r"\.(cpython-[^./]+)\.so$")


def sources_in_1_0(files: Iterable[Path]) -> list[Path]:
    """Return these files, and the neighbours that release 1.0 took them to import."""
    found = list(files)
    for file in found:  # the list grows as it is read
        text = file.read_text(errors="replace") if file.suffix == ".py" else ""
        for name in sorted({name for line in _IMPORT_IN_1_0.findall(text) for name in re.findall(r"\w+", line)}):
            module = file.with_name(f"{name}.py")
            package = file.with_name(name)
            paths = sorted(package.rglob("*.py")) if os.path.isfile(package / "__init__.py") else [module]
            found += [path for path in paths if os.path.isfile(path) and path not in found]
    return found


def files_by_python_in_1_1(files: Mapping[str, str]) -> list[dict[str, str]]:
    """Return each choice among a lone file's files that release 1.1 could make, if there is more than one.

    That release hashed only those compiled helpers that its own Python could load.
    """
    tags = {name: found[1] for name in files if (found := _PYTHON_TAG.search(name))}
    if not tags:
        return []
    pythons = sorted({"", *tags.values()})  # the empty tag stands for a Python that can load none of them
    return [{name: sha for name, sha in files.items() if tags.get(name, python) == python} for python in pythons]
