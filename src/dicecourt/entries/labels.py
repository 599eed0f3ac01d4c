"""The names under which entrants play."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from dicecourt.entries.entry import Entry
from dicecourt.support.words import RESERVED_NAMES, fold, is_name_letter

LONGEST_LABEL = 60


def choose_labels(entries: Sequence[Entry], names: Sequence[str]) -> list[str]:
    """Unique in any letter case. `names` are what the bots call themselves."""
    wanted = [entry.label or as_name(entry.name or name) for entry, name in zip(entries, names, strict=True)]
    unnamed: defaultdict[str, set[int]] = defaultdict(set)  # those that may be renamed, by what they want
    for at, entry in enumerate(entries):
        if not entry.label and not entry.name:
            unnamed[fold(wanted[at])].add(at)
    for name in dict.fromkeys(wanted):
        rivals = list(unnamed[fold(name)])
        files = {at: entries[at].files()[-1] for at in rivals if entries[at].files()}
        if len({files.get(at) for at in rivals}) > 1:
            stems = Counter(file.stem for file in set(files.values()))
            places = Counter((file.stem, file.parent.name) for file in set(files.values()))
            has_revision = any(_revision_of(entries[at]) for at in files)
            for at, file in files.items():
                unnamed[fold(wanted[at])].remove(at)
                if has_revision and places[file.stem, file.parent.name] > 1:
                    wanted[at] = as_name("_".join(filter(None, [wanted[at], _revision_of(entries[at])])))
                else:
                    wanted[at] = as_name(file.stem if stems[file.stem] == 1 else file.parent.name)
                unnamed[fold(wanted[at])].add(at)
    labels = [""] * len(wanted)
    taken = set(RESERVED_NAMES)
    for at in sorted(range(len(wanted)), key=lambda at: (not entries[at].label, not entries[at].name)):
        if fold(wanted[at]) not in taken:
            labels[at] = wanted[at]
            taken.add(fold(wanted[at]))
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))
    for at, name in enumerate(wanted):
        if not labels[at]:
            labels[at] = next(label for number in numbers[name] if fold(label := f"{name}_{number}") not in taken)
            taken.add(fold(labels[at]))
    return labels


def _revision_of(entry: Entry) -> str:
    return entry.source.split(":")[1] if entry.source.startswith("git:") else ""


def clashes(entries: Sequence[Entry], labels: Sequence[str]) -> list[str]:
    """A warning for each folder or archive that had to give up its own name to another entry."""
    holders = {fold(label): entry.source for entry, label in zip(entries, labels, strict=True)}
    return [
        f"{entry.source} plays as {label}, since {own} is {holder}; choose with LABEL={entry.source}"
        for entry, label in zip(entries, labels, strict=True)
        if entry.name and not entry.label and label != (own := as_name(entry.name))
        if (holder := holders.get(fold(own), "a reserved word")) != entry.source
    ]


def as_name(text: str) -> str:
    return "".join(letter if is_name_letter(letter) else "_" for letter in text[:LONGEST_LABEL]).rstrip(".") or "bot"
