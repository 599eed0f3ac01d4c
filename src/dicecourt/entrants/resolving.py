"""From what the user wrote to an entry with its bundle and digest."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from dicecourt.catalog import Catalog
from dicecourt.core.modules import file_of
from dicecourt.entrants.bundles.bot_toml import read_bot_toml
from dicecourt.entrants.bundles.bundle import Bundle, digest_of, hash_of
from dicecourt.entrants.bundles.folder import folder_members
from dicecourt.entrants.bundles.imports import with_imports
from dicecourt.entrants.bundles.members import checked, wrapping, write
from dicecourt.entrants.bundles.scratch import Scratch
from dicecourt.entrants.entry import Entry, read_parameters, split_command
from dicecourt.entrants.entry_hash import with_hash
from dicecourt.entrants.given import Entrant, entry_of_class
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import RESERVED_NAMES, fold, is_name, listing, quoted

_LABEL = re.compile(r"([^=:/]+)=(.+)", re.DOTALL)
_FILE = re.compile(r"(.+?\.py)(?:::(\w+))?(?::(.*))?", re.DOTALL)
_PATH = re.compile(r"([^:]+)(?:::(\w+))?(?::(.*))?", re.DOTALL)


@dataclass(eq=False, repr=False)
class Resolver:
    """Its entries' copies last as long as it does."""

    game: str
    catalog: Catalog
    folder: Path
    notice: Callable[[str], None]
    outputs: Sequence[Path] = ()
    sandbox: bool = False
    _scratch: Scratch = field(default_factory=Scratch)
    _known: dict[object, Entry] = field(default_factory=dict)

    def resolve(self, given: Entrant) -> Entry:
        named = given if isinstance(given, str) else entry_of_class(given)
        key = named if isinstance(named, str) else (named.bot, repr(named.parameters))
        if key not in self._known:
            try:
                entry = self._read(named) if isinstance(named, str) else self._of_class(named)
                self._known[key] = with_hash(entry, self.game, self.folder)
            except OSError as error:
                raise DicecourtError(f"{error.filename or given}: {error.strerror or error}") from None
        return self._known[key]

    def _read(self, given: str) -> Entry:
        label, source = "", given
        if (labelled := _LABEL.fullmatch(given)) and not os.path.exists(self.folder / given):
            label, source = labelled.groups()
            if not is_name(label) or fold(label) in RESERVED_NAMES or label.endswith("."):
                reserved = ", ".join(RESERVED_NAMES)
                raise DicecourtError(f"a label is one word of letters, digits, _, - and . other than {reserved}")
        entry = Entry(source, label)
        if source.startswith("exec:"):
            entry = replace(entry, command=split_command(source.removeprefix("exec:")), folder=self.folder)
            files = dict.fromkeys(path for file in entry.files() for path in with_imports(file, file.parent))
            return replace(entry, bundle=Bundle.in_place(self.folder, files))
        if source.startswith("git:"):
            return self._at_revision(entry)
        name, _, parameters = source.partition(":")
        if not any(bot.name == name for bot, _ in self.catalog.offers(self.game).bots):
            if name and (os.path.isdir(self._path(name)) or name.lower().endswith(".zip")):
                return self._copied(*self._split(entry, source))
            if _FILE.fullmatch(source):
                return _lone(*self._split(entry, source, _FILE))
            if name and os.path.isfile(self._path(name)):
                raise DicecourtError("that file is no entry: enter a .py file, a folder, a .zip or exec:COMMAND")
            if "/" in name:
                raise DicecourtError(f"{self._path(name)}: no such file or folder")
        bot = self.catalog.bot(name, self.game)
        return self._of_class(replace(entry, bot=bot, parameters=read_parameters(parameters)))

    def _path(self, name: str) -> Path:
        return Path(os.path.abspath(self.folder / os.path.expanduser(name)))

    def _split(self, entry: Entry, text: str, form: re.Pattern[str] = _PATH) -> tuple[Entry, Path]:
        if not (parts := form.fullmatch(text)):
            raise DicecourtError("write a revision as git:REV:PATH")
        return replace(entry, class_name=parts[2] or "", parameters=read_parameters(parts[3] or "")), self._path(
            parts[1]
        )

    def _of_class(self, entry: Entry) -> Entry:
        assert entry.bot
        module = entry.bot.__module__
        if module.startswith("dicecourt.") or not (file := file_of(entry.bot)):
            return replace(entry, bundle=Bundle(self.folder))
        file = file.absolute()
        depth = module.count(".") + hasattr(sys.modules[module], "__path__")
        root = file.parents[min(depth, len(file.parents) - 1)]
        files = with_imports(file, root)
        if root.name in ("site-packages", "dist-packages") or (root / "dicecourt/catalog.py").exists():
            own = root / file.relative_to(root).parts[0]  # the other libraries there are not the bot's
            files = [path for path in files if path.is_relative_to(own)]
        return replace(entry, bundle=Bundle.in_place(root, files))

    def _copied(self, entry: Entry, path: Path) -> Entry:
        root = self._scratch.new_folder() / "entry"
        if path.is_dir():
            members = checked(folder_members(path, self.outputs))
            write(members, root, wrapping(members))
            return self._of_copy(_redirected(entry, path / wrapping(members), root), root, path.name, (path,))
        if not path.is_file():
            raise DicecourtError(f"{path}: no such file")
        from dicecourt.entrants.bundles.archive import unpack

        unpack(path, root)
        return self._of_copy(entry, root, path.stem, (path,))

    def _at_revision(self, entry: Entry) -> Entry:
        from dicecourt.entrants.bundles.archive import unpack
        from dicecourt.entrants.bundles.revision import Revision

        name, _, rest = entry.source.removeprefix("git:").partition(":")
        entry, path = self._split(entry, rest if name else "")
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        revision, scratch = Revision(name, path), self._scratch.new_folder()
        root = scratch / "entry"
        if revision.is_folder(path):
            if missing := revision.copy(path, root, unwrap=True):
                raise DicecourtError(listing([f"{quoted(file)} is {kind}" for file, kind in missing.items()], "and"))
            return self._of_copy(_redirected(entry, path, root), root, path.name, ())
        if path.suffix.lower() == ".zip":
            (scratch / "entry.zip").write_bytes(revision.read(path))
            unpack(scratch / "entry.zip", root)
            return self._of_copy(entry, root, path.stem, ())
        if path.suffix != ".py":
            raise DicecourtError("that file is no entry: enter a .py file, a folder or a .zip")
        root = scratch / (path.parent.name or "entry")  # a label may come from the folder's name
        for file, kind in revision.copy(path.parent, root, unwrap=False).items():
            self.notice(f"{entry.source}: {quoted(file)} is {kind}, and is left out")
        return _lone(_redirected(entry, path.parent, root), root / unicodedata.normalize("NFC", path.name))

    def _of_copy(self, entry: Entry, root: Path, name: str, origins: tuple[Path, ...]) -> Entry:
        files = {path.relative_to(root).as_posix(): hash_of(path) for path in sorted(root.rglob("*")) if path.is_file()}
        toml = read_bot_toml(root)
        if toml.build:
            from dicecourt.entrants.bundles.building import build
            from dicecourt.entrants.hosting.sandbox import confined_build

            source = root.rename(root.with_name("source"))
            build(toml.build, source, root, digest_of(files), confined_build if self.sandbox else None)
        name = unicodedata.normalize("NFC", toml.name or name)
        entry = replace(entry, name=name, bundle=Bundle(root, files, True, origins))
        if toml.run:
            if entry.class_name or entry.parameters:
                raise DicecourtError("it is a program, and so takes no class or parameters")
            command = split_command(toml.run)
            if (
                "/" in command[0]
                and (program := root / command[0]).resolve().is_relative_to(root)
                and program.is_file()
            ):
                program.chmod(0o755)  # an archive from Windows cannot say so
            return replace(entry, command=command, folder=root)
        main, _, class_name = toml.main.partition("::")
        path = Path(os.path.normpath(root / unicodedata.normalize("NFC", main)))
        if not toml.main:
            path = next((root / file for file in ("bot.py", "main.py") if file in files), root)
            if not any(root.rglob("*.py")):
                raise DicecourtError("it holds no Python file, and no bot.toml that says what to run")
        elif not (path.is_relative_to(root) and path.suffix == ".py" and os.path.isfile(path)):
            raise DicecourtError(f"bot.toml: main must be a .py file inside the entry, not {quoted(main)}")
        return replace(entry, path=path, class_name=entry.class_name or class_name)


def _lone(entry: Entry, path: Path) -> Entry:
    if not os.path.isfile(path):
        raise DicecourtError(f"{path}: no such file")
    return replace(entry, path=path, bundle=Bundle.in_place(path.parent, with_imports(path, path.parent)))


def _redirected(entry: Entry, original: Path, copy: Path) -> Entry:
    """A parameter that names one of the entry's own files must lead to the copy, not to today's file."""
    parameters = dict(entry.parameters)
    for key, value in entry.parameters.items():
        if isinstance(value, str) and (path := Path(os.path.abspath(value))).is_relative_to(original):
            copied = copy / path.relative_to(original)
            parameters[key] = str(copied) if os.path.isfile(copied) else value
    return replace(entry, parameters=parameters)
