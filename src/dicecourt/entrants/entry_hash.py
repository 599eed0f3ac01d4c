"""An entry's hash. docs/entries.md gives the recipe."""

import os
import unicodedata
from pathlib import Path

from msgspec.structs import replace

from dicecourt.entrants.bundles.bundle import Bundle, digest_of, hash_of
from dicecourt.entrants.entry import Entry, split_flag


def with_hash(entry: Entry, game: str, folder: Path) -> Entry:
    """Its bundle also gains the files that its parameters name."""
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
    hashes = [
        [unicodedata.normalize("NFC", os.path.basename(name) if by_base_name or name[0] == "/" else name), digest]
        for name, digest in bundle.files.items()
    ]
    recipe = {
        "class": entry.bot.__qualname__ if entry.bot else entry.class_name,
        "command": command,
        "files": hashes if by_base_name else sorted(hashes),
        "main": entry.path.relative_to(bundle.root).as_posix() if entry.path else "",
        "parameters": parameters,
    }
    if entry.bot and entry.bot.__module__.startswith("dicecourt."):  # by name, since classes may be renamed
        recipe |= {"class": entry.bot.name, "main": game}
    more = Bundle.in_place(bundle.root, [path for path in named if path not in bundle.paths()])
    bundle = replace(bundle, files={**bundle.files, **more.files}, origins=bundle.origins + more.origins)
    return replace(entry, bundle=bundle, digest=digest_of(recipe))
