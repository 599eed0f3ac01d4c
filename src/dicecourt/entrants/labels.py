"""The names under which entrants play."""

from collections.abc import Sequence

from dicecourt.entrants.entry import Entry
from dicecourt.support.words import RESERVED_NAMES, fold, is_name_letter


def choose_labels(entries: Sequence[Entry], names: Sequence[str]) -> list[str]:
    """Unique in any letter case. `names` are what the bots call themselves."""
    wanted = [entry.label or as_name(entry.name or name) for entry, name in zip(entries, names, strict=True)]
    for name in dict.fromkeys(wanted):
        rivals = [at for at, entry in enumerate(entries) if fold(wanted[at]) == fold(name) and not entry.label]
        rivals = [at for at in rivals if not entries[at].name]
        files = {at: entries[at].files()[-1] for at in rivals if entries[at].files()}
        if len({files.get(at) for at in rivals}) > 1:
            stems = [file.stem for file in set(files.values())]
            for at, file in files.items():
                wanted[at] = as_name(file.stem if stems.count(file.stem) == 1 else file.parent.name)
    labels, taken = [""] * len(wanted), set(RESERVED_NAMES)
    for at in sorted(range(len(wanted)), key=lambda at: (not entries[at].label, not entries[at].name)):
        if fold(wanted[at]) not in taken:
            labels[at] = wanted[at]
            taken.add(fold(wanted[at]))
    for at, name in enumerate(wanted):
        number = 2
        while not labels[at]:
            if fold(f"{name}_{number}") not in taken:
                labels[at] = f"{name}_{number}"
                taken.add(fold(labels[at]))
            number += 1
    return labels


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
    return "".join(letter if is_name_letter(letter) else "_" for letter in text[:60]).rstrip(".") or "bot"
