"""The source files of a game that a plugin adds."""

import re
import sys
from pathlib import Path

from dicecourt.core.game import Game
from dicecourt.core.modules import file_of
from dicecourt.entrants.entries.entry import hash_of

# Stored runs hold the hashes of the files that this finds, so it must not change. That is why `with_imports` cannot
# stand in for it: this takes a folder whole, and any word of a line that looks like an import, even in a docstring.
_IMPORT_LINE = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def game_source_hashes(game: Game, plugin_folders: tuple[Path, ...]) -> dict[str, str]:
    """Return each file's hash, by a name that is the same wherever the plugin lies. A built-in game has none."""
    found: dict[Path, str] = {}
    for cls in (*type(game).__mro__, *game.state_class.__mro__, *game.view_class.__mro__):
        package = cls.__module__.partition(".")[0]
        file = file_of(cls)
        if file and package != "dicecourt" and package not in sys.stdlib_module_names:
            found[file] = file.name
            for folder in getattr(sys.modules.get(package), "__path__", ()):
                found |= _package_files(Path(folder))
    real_folders = {folder.resolve() for folder in plugin_folders}
    waiting = [file for file in found if file.parent.resolve() in real_folders]
    roots = dict.fromkeys(file.parent for file in waiting)
    for file in waiting:  # the list grows as it is read
        for name in _words_of_imports(file):
            for root in roots:
                module = root / f"{name}.py"
                imported = {module: module.name} if module.is_file() else _package_files(root / name)
                waiting += [path for path in imported if path not in found]
                found |= imported
    return {name: hash_of(path) for path, name in found.items()}


def _words_of_imports(file: Path) -> list[str]:
    lines = [after_from or after_import for after_from, after_import in _IMPORT_LINE.findall(file.read_bytes())]
    return [word.decode() for line in lines for word in re.findall(rb"\w+", line)]


def _package_files(folder: Path) -> dict[Path, str]:
    return {path: path.relative_to(folder.parent).as_posix() for path in sorted(folder.rglob("*.py"))}
