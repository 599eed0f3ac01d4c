"""The source files of a game that a plugin adds."""

import re
import sys
from pathlib import Path

from dicecourt.core.game import Game
from dicecourt.core.modules import file_of
from dicecourt.entrants.entries.entry import hash_of

_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def game_source_hashes(game: Game, plugin_folders: tuple[Path, ...]) -> dict[str, str]:
    """By a name that is the same wherever the plugin lies. A built-in game has none."""
    found: dict[Path, str] = {}
    for cls in (*type(game).__mro__, *game.state_class.__mro__, *game.view_class.__mro__):
        package = cls.__module__.partition(".")[0]
        file = file_of(cls)
        if file and package != "dicecourt" and package not in sys.stdlib_module_names:
            found[file] = file.name
            for folder in getattr(sys.modules.get(package), "__path__", ()):
                found |= _package_files(Path(folder))
    # A class from a helper in a plugin folder has no module by now, so those files are found by their imports.
    waiting = [file for file in found if file.parent in plugin_folders]
    roots = dict.fromkeys(file.parent for file in waiting)
    for file in waiting:
        for name in re.findall(rb"\w+", b" ".join(map(b" ".join, _IMPORT.findall(file.read_bytes())))):
            for root in roots:
                module = root / f"{name.decode()}.py"
                imported = {module: module.name} if module.is_file() else _package_files(module.with_suffix(""))
                waiting += [path for path in imported if path not in found]
                found |= imported
    return {name: hash_of(path) for path, name in found.items()}


def _package_files(folder: Path) -> dict[Path, str]:
    return {path: path.relative_to(folder.parent).as_posix() for path in sorted(folder.rglob("*.py"))}
