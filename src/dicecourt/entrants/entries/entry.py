"""The files of one entry, as they were when the run began."""

import hashlib
import json
import os
import re
import shlex
import sys
import unicodedata
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from dicecourt.core.bot import Bot, CompiledBot
from dicecourt.core.modules import file_of
from dicecourt.entrants.entries.earlier_releases import files_by_python_in_1_1, sources_in_1_0
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

# A revision may hold colons between braces, as in `git:main@{2026-05-01 12:00}:mine.py`.
REVISION = re.compile(r"git:((?:\{[^{}]*\}|[^:])+):(.+)", re.DOTALL)


class EntryChanged(DicecourtError):
    """Stops the run: it is nobody's forfeit."""


class Bundle(msgspec.Struct, frozen=True):
    """The files of an entry.

    A folder, an archive or a revision is copied, so that an edit has no effect. A lone file or a command runs
    where it lies, beside its data, and an edit stops the run.
    """

    root: Path  # where the code runs from
    files: Mapping[str, str] = msgspec.field(default_factory=dict)  # each one's SHA-256, by its path from `root`
    is_copy: bool = False  # all below `root` is this entry's own, with whatever its build made
    origins: tuple[Path, ...] = ()  # the user's files and folders that it was read from
    built_in: Path | None = None  # where its build ran, to which what the build made may still refer
    other_names: Mapping[str, str] = msgspec.field(default_factory=dict)  # as release 1.1 read them on Python 3.11
    later_files: frozenset[str] = frozenset()  # those of `files` that release 1.2 left out of the hash
    data: Mapping[Path, str] = msgspec.field(default_factory=dict)  # each file that a lone file names, and its SHA-256

    @classmethod
    def in_place(cls, root: Path, paths: Iterable[Path]) -> "Bundle":
        """A path outside `root` keeps its absolute name."""
        origins = tuple(paths)
        names = [path.relative_to(root) if path.is_relative_to(root) else path for path in origins]
        return cls(root, {name.as_posix(): hash_of(root / name) for name in names}, False, origins)

    def paths(self) -> list[Path]:
        return [self.root / name for name in self.files]

    def check_unchanged(self) -> None:
        for name, digest in self.files.items():
            if self.is_copy and not Path(name).is_absolute():
                continue
            if not (self.root / name).is_file() or hash_of(self.root / name) != digest:
                raise EntryChanged(f"{self.root / name} was changed during the run")


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


Parameter = bool | int | float | str | None | tuple[float, ...]
_WORDS: dict[str, Parameter] = {"true": True, "false": False, "none": None}


class Entry(msgspec.Struct, frozen=True):
    """A bot as it was entered. Exactly one of `bot`, `path` and `command` is set."""

    source: str  # as the user wrote it, without the label
    label: str = ""  # if the user gave one
    bot: type[Bot] | None = None
    is_class: bool = False  # a Python caller gave the class itself
    path: Path | None = None
    class_name: str = ""
    parameters: dict[str, Parameter] = msgspec.field(default_factory=dict)
    command: tuple[str, ...] = ()
    folder: Path = Path()  # where it runs
    packages: dict[str, Path] = msgspec.field(default_factory=dict)  # the folder of each that may be installed too
    name: str = ""  # the label of a folder, an archive or a manifest, which depends on nothing else
    bundle: Bundle = msgspec.field(default_factory=lambda: Bundle(Path()))
    digest: str = ""  # its `entry_hash`
    other_digests: tuple[str, ...] = ()  # what earlier releases made of it
    was_searched: bool = False  # the top of its folder does not say what to run, so its hash does not either
    found_class: str = ""  # that a bot.toml names, wherever that lies
    is_self_contained: bool = True  # it can share a process with other bots, as far as its files show

    @property
    def has_own_folder(self) -> bool:
        """Say whether it runs somewhere else than in the current folder."""
        return self.folder != Path()

    @property
    def judge_version(self) -> str:
        """The version of the judge that a built-in bot follows, if it follows one."""
        return self.bot.judge_version() if self.bot and issubclass(self.bot, CompiledBot) else ""

    def known_by(self, digests: Container[str]) -> "Entry":
        """Return the entry with whichever of its hashes is among these as its digest."""
        known = [digest for digest in (self.digest, *self.other_digests) if digest in digests]
        return replace(self, digest=known[0]) if known else self

    def data_hashes(self) -> dict[str, str]:
        """Return the hash of each data file that a lone file names, by its path from that file's folder."""
        return {os.path.relpath(path, self.bundle.root): digest for path, digest in sorted(self.bundle.data.items())}

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        """Return the environment for its process, in which its own programs and packages are found first."""
        own: dict[str, list[Path]] = {}
        if self.bundle.is_copy:
            own["PATH"] = [self.folder]
        if self.command and self.packages:
            own["PYTHONPATH"] = list(self.packages.values())
        paths = {key: [*map(str, folders), inherited.get(key, "")] for key, folders in own.items()}
        return {**inherited, **{key: os.pathsep.join(filter(None, parts)) for key, parts in paths.items()}}

    def files(self) -> list[Path]:
        """Return the files that this entry names."""
        if self.path:
            return [self.path]
        words = [split_flag(word)[1] for word in self.command]
        named = [word for word in words[1:] if os.path.isfile(self.folder / word)]
        if words and os.path.isfile(self.folder / words[0]) and not _is_runtime(words[0], bool(named)):
            named.insert(0, words[0])
        return [Path(os.path.abspath(self.folder / word)) for word in named]

    def absolute_command(self) -> list[str]:
        """Return the command, so spelt that it works from any folder."""
        files = set(map(str, self.files()))
        words = []
        for word in self.command:
            flag, value = split_flag(word)
            path = os.path.abspath(self.folder / value)
            words.append(flag + path if path in files else word)
        return words

    def released_fingerprint(self) -> str:
        """Return what release 1.0 stored in place of the digest. It must never change."""
        if self.bundle.is_copy:  # that release had no such entry
            return self.digest
        files = sources_in_1_0(self.files())
        words = [self.class_name, repr(sorted(self.parameters.items()))]
        if self.bot:
            module = None if self.bot.__module__.startswith("dicecourt.") else file_of(self.bot)
            files = [module] if module else []
            words.append(self.bot.__qualname__)
        words += [os.path.basename(word) if os.path.isfile(self.folder / word) else word for word in self.command]
        words += [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
        return hashlib.sha256(repr(words).encode()).hexdigest()


def split_flag(word: str) -> tuple[str, str]:
    """Split `--model=net.bin` into `--model=` and `net.bin`. Any other word of a command is all value."""
    flag, equals, value = word.partition("=")
    return (flag + equals, value) if word.startswith("-") else ("", word)


def _is_runtime(program: str, runs_a_file: bool) -> bool:
    """Say whether this is an interpreter that the machine provides, and not the bot's own."""
    installed = os.path.dirname(program) in (*os.get_exec_path(), os.path.dirname(sys.executable))
    return os.sep not in program or (os.path.isabs(program) and (installed or runs_a_file))


def split_command(text: str) -> tuple[str, ...]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise DicecourtError(f"cannot read the command: {error}") from None
    if not words:
        raise DicecourtError("a command must follow exec:")
    return tuple(words)


def read_parameters(text: str) -> dict[str, Parameter]:
    parameters = {}
    for item in filter(None, text.split(",")):
        key, equals, value = item.strip().partition("=")
        key = key.replace("-", "_")
        if not equals or not key.isidentifier() or key in parameters:
            raise DicecourtError(f"parameter {quoted(item)} is repeated, or is not written KEY=VALUE")
        parameters[key] = _read_value(value)
    return parameters


def _read_value(text: str) -> Parameter:
    if re.fullmatch(r"[-+]?[0-9]{1,99}", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return _WORDS.get(text.lower(), text)


def with_hash(entry: Entry, game: str, folder: Path) -> Entry:
    """Return the entry with its digest. Its bundle also gains the files that its parameters name."""
    bundle = entry.bundle
    parameters: dict[str, object] = dict(entry.parameters)
    named: list[Path] = []
    for key, value in entry.parameters.items():
        if isinstance(value, str):
            places = [Path(os.path.abspath(base / value)) for base in (Path.cwd(), folder, bundle.root)]
            if files := [path for path in dict.fromkeys(places) if os.path.isfile(path)]:
                parameters[key] = [os.path.basename(value), *sorted(set(map(hash_of, files)))]
                named += files
    command = [
        flag + (os.path.basename(value) if not bundle.is_copy and os.path.isfile(entry.folder / value) else value)
        for flag, value in map(split_flag, entry.command)
    ]
    by_base_name = bool(entry.command) and not bundle.is_copy
    main = entry.path.relative_to(bundle.root).as_posix() if entry.path else ""

    def digest_with(files: Mapping[str, str], renamed: Mapping[str, str]) -> str:
        names = [
            os.path.basename(name) if by_base_name or name[0] == "/" else renamed.get(name, name) for name in files
        ]
        hashes = [[unicodedata.normalize("NFC", name), sha] for name, sha in zip(names, files.values(), strict=True)]
        recipe = {
            "class": entry.bot.__qualname__ if entry.bot else entry.class_name,
            "command": [] if entry.was_searched else command,
            "files": hashes if by_base_name else sorted(hashes),
            "main": "." if entry.was_searched else main,
            "parameters": parameters,
        }
        if entry.bot and entry.bot.__module__.startswith("dicecourt."):  # by name, since classes may be renamed
            recipe |= {"class": entry.bot.name, "main": game}
            if entry.judge_version:
                recipe["judge"] = entry.judge_version
        return digest_of(recipe)

    digest = digest_with(bundle.files, {})
    others = [digest_with(bundle.files, bundle.other_names)] if bundle.other_names else []
    if not bundle.is_copy:
        others += [digest_with(files, {}) for files in files_by_python_in_1_1(bundle.files)]
    if bundle.later_files:
        files_in_1_2 = {name: sha for name, sha in bundle.files.items() if name not in bundle.later_files}
        others.append(digest_with(files_in_1_2, {}))
    more = Bundle.in_place(bundle.root, [path for path in named if path not in bundle.paths()])
    bundle = replace(bundle, files={**bundle.files, **more.files}, origins=bundle.origins + more.origins)
    return replace(entry, bundle=bundle, digest=digest, other_digests=tuple(others))
