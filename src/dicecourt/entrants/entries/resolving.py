"""From what the user wrote, or the class that a caller gave, to an entry with its files and its hash."""

import hashlib
import itertools
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from dicecourt.core.bot import Bot
from dicecourt.core.modules import file_of, package_of
from dicecourt.entrants.entries.building import Confinement, build
from dicecourt.entrants.entries.copying import (
    Allowance,
    Member,
    Scratch,
    checked,
    folder_members,
    hashes_in,
    make_ready,
    plain_name,
    wrapping,
    write,
)
from dicecourt.entrants.entries.entry import (
    REVISION,
    Bundle,
    Entry,
    Parameter,
    digest_of,
    hash_of,
    read_parameters,
    split_command,
    with_hash,
)
from dicecourt.entrants.entries.finding import (
    ARCHIVE,
    cure_for,
    find_main,
    find_project,
    inner_archive,
    top_file,
    working_folder,
)
from dicecourt.entrants.entries.git import Item, Revision, members_of, needed_by
from dicecourt.entrants.entries.labels import LONGEST_LABEL, as_name, label_fault
from dicecourt.entrants.entries.lone_files import lone_entry
from dicecourt.entrants.entries.packages import Tree, can_be_own, own_packages
from dicecourt.entrants.entries.python_files import seeds_shared_generator
from dicecourt.entrants.entries.revisions import (
    check_no_import_leads_out,
    check_no_path_leads_out,
    link_untracked,
    named_in,
)
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import with_imports
from dicecourt.support.words import listing, quoted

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


_LABEL = re.compile(r"([^=:/]+)=(.+)", re.DOTALL)
_AFTER_PATH = re.compile(r"(?:::(\w+))?(?::(.*))?", re.DOTALL)


def splits(text: str) -> list[tuple[str, str, str]]:
    """Each way to read `PATH::Class:parameters`, with the longest path first, since a path may hold colons too."""
    ends = [len(text), *[at for at in range(len(text) - 1, 0, -1) if text[at] == ":" and text[at - 1] != ":"]]
    rests = [(text[:end], _AFTER_PATH.fullmatch(text[end:])) for end in ends]
    return [(path, rest[1] or "", rest[2] or "") for path, rest in rests if rest]


@dataclass(eq=False, repr=False)
class Resolver:
    """Its entries' copies last as long as it does."""

    game: str
    catalog: Catalog
    folder: Path
    notice: Callable[[str], None]
    outputs: Sequence[Path] = ()
    confinement: Confinement | None = None  # for builds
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

    def label_and_source(self, given: str) -> tuple[str, str]:
        labelled = _LABEL.fullmatch(given)
        return (labelled[1], labelled[2]) if labelled and not self._existing(given) else ("", given)

    def _read(self, given: str) -> Entry:
        label, source = self.label_and_source(given)
        if label and (fault := label_fault(label)):
            raise DicecourtError(fault)
        entry = Entry(source, label)
        if source.startswith("exec:"):
            entry = replace(entry, command=split_command(source.removeprefix("exec:")), folder=self.folder)
            files = dict.fromkeys(path for file in entry.files() for path in with_imports(file, file.parent))
            return replace(entry, bundle=Bundle.in_place(self.folder, files))
        if source.startswith("git:"):
            return self._at_revision(entry)
        name, _, parameters = source.partition(":")
        existing = self._existing(source)
        is_offered = any(bot.name == name for bot, _ in self.catalog.offers(self.game).bots)
        if existing and (existing[0] != name or not is_offered or self._gives_way(name)):
            return self._of_path(_with_rest(entry, *existing[1:]), self._path(existing[0]))
        looks_like_file = re.match(r"(?is).*?\.(py|zip|tgz|gz)(?=:|$)", source)
        if not is_offered and (looks_like_file or "/" in name):
            missing = self._path(looks_like_file[0] if looks_like_file else name)
            raise DicecourtError(f"{missing}: no such file{'' if looks_like_file else ' or folder'}")
        bot = self.catalog.bot(name, self.game)
        entry = self._of_class(replace(entry, bot=bot, parameters=read_parameters(parameters)))
        if existing:
            self._check_is_not_stale(entry, name)
        return entry

    def _check_is_not_stale(self, entry: Entry, name: str) -> None:
        """A bot that is installed under the name of a folder here may be an old copy of that folder."""
        for file, digest in entry.bundle.files.items():
            for path in (self.folder / file, self._path(name) / file, self._path(name) / "src" / file):
                if os.path.isfile(path) and hash_of(path) != digest:
                    raise DicecourtError(
                        f"the installed {name} differs from {os.path.relpath(path)}; write ./{name} for the folder, "
                        "or install it again"
                    )

    def _gives_way(self, name: str) -> bool:
        """A folder called `champion` was an entry before there was such a built-in bot, and it stays one."""
        if name != "champion" or not self._path(name).is_dir() or self._path(name) in self.outputs:
            return False
        if not self.catalog.bot(name, self.game).__module__.startswith("dicecourt."):
            return False
        self.notice(f"champion is {self._path(name)}, in place of the built-in bot")
        return True

    def _path(self, name: str) -> Path:
        return Path(os.path.abspath(self.folder / os.path.expanduser(name)))

    def _existing(self, text: str) -> tuple[str, str, str] | None:
        return next((split for split in splits(text) if split[0] and os.path.exists(self._path(split[0]))), None)

    def _of_class(self, entry: Entry) -> Entry:
        assert entry.bot
        module = entry.bot.__module__
        if module.startswith("dicecourt.") or not (file := file_of(entry.bot)):
            return replace(entry, bundle=Bundle(self.folder))
        file = file.absolute()
        depth = module.count(".") + hasattr(sys.modules[module], "__path__")
        root = file.parents[min(depth, len(file.parents) - 1)]
        files = with_imports(file, root)
        if root.name in ("site-packages", "dist-packages") or (root / "dicecourt/games/catalog.py").exists():
            own = root / file.relative_to(root).parts[0]  # the other libraries there are not the bot's
            files = [path for path in files if path.is_relative_to(own)]
        # A class that is given or installed is a module like any other. A plugin file's helpers need keeping apart.
        has_helpers = len(files) > 1 and not entry.is_class and package_of(entry.bot) is not None
        is_self_contained = not (has_helpers or seeds_shared_generator(file))
        return replace(entry, bundle=Bundle.in_place(root, files), is_self_contained=is_self_contained)

    def _of_path(self, entry: Entry, path: Path) -> Entry:
        if path.is_dir():
            return self._of_copy(entry, folder_members(path, self.outputs), path, (path,))
        if ARCHIVE.search(path.name):
            return self._of_archive(entry, path, (path,))
        _check_is_python(path)
        return lone_entry(entry, path, Path.cwd(), Tree.around(path), self.outputs)

    def _of_archive(self, entry: Entry, path: Path, origins: tuple[Path, ...]) -> Entry:
        from dicecourt.entrants.entries.archives import archive_members

        with archive_members(path) as members:
            copy = self._copy(members, ARCHIVE.sub("", path.name), Allowance())
        return self._settled(entry, copy, ARCHIVE.sub("", path.name), origins)

    def _of_copy(self, entry: Entry, members: Iterable[Member], path: Path, origins: tuple[Path, ...]) -> Entry:
        copy = self._copy(members, path.name, Allowance())
        return self._settled(_redirected(entry, path / copy.wrapping, copy.root), copy, path.name, origins)

    def _at_revision(self, entry: Entry) -> Entry:
        if not (parts := REVISION.fullmatch(entry.source)):
            raise DicecourtError("write a revision as git:REV:PATH")
        with Revision(parts[1], self.folder) as revision:
            *longer, shortest = splits(parts[2])
            written, *rest = next((each for each in longer if revision.has(each[0], self._path(each[0]))), shortest)
            item = revision.find(written, self._path(written))
            entry = _with_rest(entry, *rest)
            if item.is_folder:
                return self._of_folder_at(revision, entry, item)
            try:
                file = item.member(item.path.name)
            except DicecourtError as error:
                raise DicecourtError(f"{quoted(item.path.name)} is {error}") from None
            if ARCHIVE.search(file.name):
                write(checked([file], Allowance()), root := self._scratch.new_folder())
                return self._of_archive(entry, root / plain_name(file.name), ())
            _check_is_python(item.path)
            return self._of_file_at(revision, entry, item)

    def _of_folder_at(self, revision: Revision, entry: Entry, folder: Item) -> Entry:
        missing: dict[Path, str] = {}
        members = list(members_of(revision.files(folder, missing), folder.path, missing))
        if used := named_in(members, missing):
            causes = [f"{quoted(str(path.relative_to(folder.path)))} is {missing[path]}" for path in used]
            raise DicecourtError(listing(causes, "and"))
        self._tell_left_out(entry, missing, folder.path)
        entry = self._of_copy(entry, members, folder.path, ())
        top = revision.top_of(folder)
        paths = {item.path for item in revision.files(top, {})}
        code = {path for file in entry.files() for path in with_imports(file, file.parent, entry.packages)}
        check_no_path_leads_out(code, paths)
        check_no_import_leads_out(code, folder.path, Tree(top.path, {path for path in paths if path.suffix == ".py"}))
        return entry

    def _of_file_at(self, revision: Revision, entry: Entry, file: Item) -> Entry:
        """It runs in a copy of the whole repository, as it would if the revision were checked out."""
        top = revision.top_of(file)
        missing: dict[Path, str] = {}
        files = list(revision.files(top, missing))
        members = checked(members_of(needed_by(file, files), top.path, missing), Allowance())
        copy = self._scratch.new_folder() / (top.path.name or "entry")  # a label may come from the folder's name
        write(members, copy)
        path = copy / plain_name(file.path.relative_to(top.path).as_posix())
        prompt = copy / Path.cwd().relative_to(top.path) if Path.cwd().is_relative_to(top.path) else path.parent
        prompt.mkdir(parents=True, exist_ok=True)
        tree = Tree.of_copy(copy)
        code = with_imports(path, path.parent, own_packages([path], path.parent, tree))
        check_no_path_leads_out(code, {item.path for item in files})
        link_untracked(code, [path.parent, prompt], copy, top.path, missing)
        used = named_in([members[name] for each in code if (name := str(each.relative_to(copy))) in members], missing)
        self._tell_left_out(entry, {each: missing[each] for each in used}, top.path)
        return lone_entry(_redirected(entry, top.path, copy), path, prompt, tree, self.outputs)

    def _tell_left_out(self, entry: Entry, missing: Mapping[Path, str], folder: Path) -> None:
        for path, cause in itertools.islice(missing.items(), 5):
            self.notice(f"{entry.source}: {quoted(str(path.relative_to(folder)))} is left out, since it is {cause}")

    def _copy(self, members: Iterable[Member], name: str, allowance: Allowance) -> "_Copy":
        found = checked(members, allowance)
        wrapper = wrapping(found)
        within = [member.removeprefix(wrapper) for member in found if member.startswith(wrapper)]
        inner = {member.partition("/")[0].partition(".")[0] for member in within}
        root = self._scratch.new_folder() / _package_name(os.path.basename(wrapper.rstrip("/")) or name, inner)
        write(found, root, wrapper)
        other_names = {
            each.name.removeprefix(wrapper): plain_name(each.other_name).split("/", wrapper.count("/"))[-1]
            for each in found.values()
            if each.other_name
        }
        return _Copy(root, wrapper, allowance, other_names)

    def _settled(self, entry: Entry, copy: "_Copy", name: str, origins: tuple[Path, ...]) -> Entry:
        """The entry whose files have been copied: unpacked, hashed, built, and with its bot found."""
        while archive := inner_archive(copy.root, entry.class_name):
            copy = self._unpack_inner(archive, copy)
        root = copy.root
        files = hashes_in(root)
        make_ready(root)
        folder, toml = find_project(root, entry.class_name)
        built_in = None
        if toml.build:
            built_in = build(toml.build, folder, digest_of(files), self.confinement)
        bundle = Bundle(root, files, True, origins, built_in, copy.other_names)
        name = unicodedata.normalize("NFC", toml.name or name)
        entry = replace(
            entry, name=name, bundle=bundle, folder=folder, was_searched=folder != root, is_self_contained=False
        )
        if toml.run:
            if entry.class_name or entry.parameters:
                raise DicecourtError("it is a program, and so takes no class or parameters")
            return _with_packages(replace(entry, command=split_command(toml.run)))

        main, _, class_name = toml.main.partition("::")
        if folder == root:  # otherwise the hash has only the class that the user named
            entry = replace(entry, class_name=entry.class_name or class_name)
        class_name = entry.class_name or class_name
        path: Path | None = folder / plain_name(main.replace("\\", "/"))
        if not toml.main:
            path = top_file(folder, class_name)
        elif not (path and path.resolve().is_relative_to(root) and path.suffix.lower() == ".py" and path.is_file()):
            raise DicecourtError(f"bot.toml: main must be a .py file inside the entry, not {quoted(main)}")
        if not path or not (toml.main or path.relative_to(root).as_posix() in files):
            entry = replace(entry, was_searched=True)
        path = path or find_main(folder, class_name)
        return _with_packages(replace(entry, path=path, found_class=class_name, folder=working_folder(path, folder)))

    def _unpack_inner(self, archive: Path, outer: "_Copy") -> "_Copy":
        from dicecourt.entrants.entries.archives import archive_members

        name = archive.relative_to(outer.root).as_posix()
        outer.allowance.go_into(outer.wrapping + name)
        try:
            with archive_members(archive) as members:
                return self._copy(members, ARCHIVE.sub("", archive.name), outer.allowance)
        except DicecourtError as error:
            raise DicecourtError(f"in {quoted(name)}: {error}") from None


class _Copy(NamedTuple):
    root: Path
    wrapping: str  # the folders around it that were left out
    allowance: Allowance
    other_names: dict[str, str]


def _package_name(name: str, inner: Collection[str]) -> str:
    """What to call the copy. Its author may import from the folder by name, so it keeps that where it can."""
    return name if can_be_own(name) and name not in inner else "the-entry"


def _with_rest(entry: Entry, class_name: str, parameters: str) -> Entry:
    return replace(entry, class_name=class_name, parameters=read_parameters(parameters))


def _check_is_python(path: Path) -> None:
    if path.suffix.lower() != ".py":
        cure = cure_for(path.name)
        forms = "enter a .py file, a folder, a .zip, a .tar.gz or exec:COMMAND"
        raise DicecourtError(f"that file is no entry: {forms}" + f". It {cure}" * bool(cure))


def _with_packages(entry: Entry) -> Entry:
    """A program's imports cannot all be read, so whatever lies in the usual folders counts as imported."""
    root = entry.bundle.root
    usual = [root, *entry.folder.iterdir(), *entry.folder.glob("src/*")]
    start = entry.path.parent if entry.path else entry.folder
    packages = own_packages(entry.files(), start, Tree.of_copy(root), [path.stem for path in usual])
    return replace(entry, packages=packages)


def _redirected(entry: Entry, original: Path, copy: Path) -> Entry:
    """A parameter that names one of the entry's own files must lead to the copy, not to today's file."""
    parameters = dict(entry.parameters)
    for key, value in entry.parameters.items():
        if isinstance(value, str) and (path := Path(os.path.abspath(value))).is_relative_to(original):
            copied = copy / path.relative_to(original)
            parameters[key] = str(copied) if os.path.isfile(copied) else value
    return replace(entry, parameters=parameters)
