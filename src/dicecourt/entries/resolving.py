"""From what the user wrote, or the class that a caller gave, to an entry with its files and its hash."""

import hashlib
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from dicecourt.catalog import Catalog
from dicecourt.core.bot import Bot
from dicecourt.core.modules import file_of
from dicecourt.entries.building import Confine, build
from dicecourt.entries.copying import Scratch, checked, folder_members, unpack, wrapping, write
from dicecourt.entries.entry import (
    Bundle,
    Entry,
    Parameter,
    digest_of,
    hash_of,
    read_parameters,
    split_command,
    with_hash,
)
from dicecourt.entries.git import Revision
from dicecourt.entries.labels import LONGEST_LABEL, as_name
from dicecourt.entries.python_files import with_imports
from dicecourt.support.documents import read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import RESERVED_NAMES, fold, is_name, listing, quoted, suggestion

Entrant = str | type[Bot] | tuple[type[Bot], Mapping[str, Any]]


def entry_of_class(given: object) -> Entry:
    bot, values = given if isinstance(given, tuple) and len(given) == 2 else (given, {})
    if not (isinstance(bot, type) and issubclass(bot, Bot) and isinstance(values, Mapping)):
        raise DicecourtError("an entrant is a name, a file, a command or a subclass of Bot, or (class, {parameters})")
    source = f"{bot.__module__}.{bot.__qualname__}"
    if not values:
        return Entry(source, bot=bot, is_class=True)
    if odd := [key for key in values if not (isinstance(key, str) and key.isidentifier())]:
        raise DicecourtError(f"{quoted(str(odd[0]))} cannot be the name of a parameter")
    parameters = {key: _constant(key, values[key]) for key in sorted(values)}
    spelt = ",".join(f"{key}={value}" for key, value in parameters.items())
    return Entry(f"{source}:{spelt}", _label(str(bot.name), parameters), bot, is_class=True, parameters=parameters)


def _constant(key: str, value: Any) -> Parameter:
    """Only what can be hashed and sent, and what no game can change for the next."""
    value = _without_numpy(value)
    if value is None or type(value) in (bool, int, float, str):
        return value  # type: ignore[no-any-return]
    if type(value) in (list, tuple):
        items = tuple(map(_without_numpy, value))
        if all(type(item) in (bool, int, float) for item in items):
            return items
    raise DicecourtError(
        f"parameter {key} is a {type(value).__name__}; give a number, a string, None, or a flat list of numbers"
    )


def _without_numpy(value: Any) -> Any:
    return value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else value


def _label(name: str, parameters: Mapping[str, Parameter]) -> str:
    """One that cannot spell the values exactly ends in their hash, so it never depends on who else plays."""
    exact = "_".join([name, *[f"{key}-{_spelt(value, '')}" for key, value in parameters.items()]])
    if as_name(exact) == exact:
        return exact
    rounded = "_".join([name, *[f"{key}-{_spelt(value, '.3g')}" for key, value in parameters.items()]])
    mark = hashlib.sha256(ascii(parameters).encode()).hexdigest()[:6]
    return f"{as_name(rounded)[: LONGEST_LABEL - len(mark) - 1]}_{mark}"


def _spelt(value: Parameter, float_format: str) -> str:
    if isinstance(value, tuple):
        return "_".join(_spelt(item, float_format) for item in value)
    return format(value, float_format) if isinstance(value, float) else str(value)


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
    confine: Confine | None = None  # for builds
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
        label = ""
        source = given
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
        unpack(path, root)
        return self._of_copy(entry, root, path.stem, (path,))

    def _at_revision(self, entry: Entry) -> Entry:
        name, _, rest = entry.source.removeprefix("git:").partition(":")
        entry, path = self._split(entry, rest if name else "")
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        revision = Revision(name, path)
        scratch = self._scratch.new_folder()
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
            source = root.rename(root.with_name("source"))
            build(toml.build, source, root, digest_of(files), self.confine)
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
