"""The names under which entrants play.

A label that the organiser gives is final. Any other is worked out once, and a store then keeps it with its entry, so
that nothing which happens later can change it or pass it to someone else.
"""

import itertools
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from dicecourt.entrants.entries.entry import REVISION, Entry
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import RESERVED_NAMES, fold, is_name, is_name_letter

LONGEST_LABEL = 60
EarlierFields = Sequence[Sequence[tuple[str, str]]]  # each earlier field, oldest first, as labels with their sources


def label_fault(label: str) -> str:
    """Say what is wrong with a label that the organiser gave, or nothing."""
    if is_name(label) and fold(label) not in RESERVED_NAMES and not label.endswith("."):
        return ""
    return f"a label is one word of letters, digits, _, - and . other than {', '.join(RESERVED_NAMES)}"


def as_name(text: str) -> str:
    return "".join(letter if is_name_letter(letter) else "_" for letter in text[:LONGEST_LABEL]).rstrip(".") or "bot"


def choose_labels(
    entries: Sequence[Entry], names: Sequence[str], history: EarlierFields, notice: Callable[[str], None]
) -> list[str]:
    """Return a label for each entry, unique in any letter case. `names` are what the bots call themselves."""
    wanted = _wanted(entries, names)
    labels = _kept(entries, history)
    holders = {fold(label): source for field in history for label, source in field}
    holders |= dict.fromkeys(RESERVED_NAMES, "a reserved word")
    holders |= {fold(label): entries[at].source for at, label in labels.items()}
    for at in sorted(range(len(entries)), key=lambda at: _claim(entries[at], wanted[at])):
        if at not in labels and fold(wanted[at]) not in holders:
            labels[at] = wanted[at]
            holders[fold(wanted[at])] = entries[at].source
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))
    for at, entry in enumerate(entries):
        if at not in labels:
            name = wanted[at]
            labels[at] = next(label for number in numbers[name] if fold(label := f"{name}_{number}") not in holders)
            holders[fold(labels[at])] = entry.source
            if not (entry.label or entry.bot) and (holder := holders[fold(name)]) != entry.source:
                notice(
                    f"{entry.source} plays as {labels[at]}, since {name} is {holder}; choose with LABEL={entry.source}"
                )
    return [labels[at] for at in range(len(entries))]


def _claim(entry: Entry, wanted: str) -> int:
    """Rank an entry's claim to a label. The lowest wins, and an entrant's own say comes last."""
    if entry.label:
        return 0
    if entry.bot:
        return 1
    if fold(wanted) == fold(as_name(_stem(entry.source))):
        return 2
    return 3 if entry.name else 4


def _wanted(entries: Sequence[Entry], names: Sequence[str]) -> list[str]:
    """Lone files whose classes share a name go by their own names, or their folders' or revisions'."""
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
    return wanted


def _revision_of(entry: Entry) -> str:
    return parts[1] if (parts := REVISION.fullmatch(entry.source)) else ""


def _kept(entries: Sequence[Entry], history: EarlierFields) -> dict[int, str]:
    """Return the labels that the organiser gives today, and those that entries had before."""
    given = Counter(fold(entry.label) for entry in entries)
    labels = {at: entry.label for at, entry in enumerate(entries) if entry.label and given[fold(entry.label)] == 1}
    free = {fold(label): (label, source) for field in history for label, source in field}  # with its last holder
    recency = {fold(label): at for at, field in enumerate(history) for label, _ in field}
    free = dict(sorted(free.items(), key=lambda item: -recency[item[0]]))
    unlabelled = {_whole(entry.source): entry for entry in entries if not (entry.label or entry.bot)}
    for at, label in labels.items():
        source = free.pop(fold(label), ("", entries[at].source))[1]
        if _whole(source) != _whole(entries[at].source) and _whole(source) in unlabelled:
            raise DicecourtError(
                f"{label} is given to {entries[at].source}, but it is {source}; give each its own label"
            )

    def match(key: Callable[[str], str], is_safe: Callable[[Entry, str], bool]) -> None:
        earlier: defaultdict[str, list[str]] = defaultdict(list)
        for folded, (_, source) in free.items():
            earlier[key(source)].append(folded)
        for at, entry in enumerate(entries):
            for folded in [] if at in labels else earlier[key(entry.source)]:
                if folded in free and _may_keep(entry, folded) and is_safe(entry, free[folded][1]):
                    labels[at] = free.pop(folded)[0]
                    break

    match(_whole, lambda *_: True)
    match(_path, lambda *_: True)  # with other parameters, or at another revision

    # A file of the same name is the same entrant's only if it is in the same folder, or if others have moved with it.
    # Otherwise `ann/bot.zip` would hand its history to `zed/bot.zip`.
    folders_by_stem = defaultdict(list)
    for _, source in free.values():
        folders_by_stem[_stem(source)].append(_folder(source))
    waiting = [entry.source for at, entry in enumerate(entries) if at not in labels and not entry.bot]
    moves = {(old, _folder(source), _stem(source)) for source in waiting for old in folders_by_stem[_stem(source)]}
    movers = Counter((old, new) for old, new, _ in moves)

    def has_moved(entry: Entry, source: str) -> bool:
        old, new = _folder(source), _folder(entry.source)
        return not entry.bot and (old == new or movers[old, new] > 1)

    match(_stem, has_moved)
    return labels


def _may_keep(entry: Entry, folded_label: str) -> bool:
    """`greedy` must not become `ann` merely because `ann=greedy` once played."""
    own = entry.label or (entry.bot.name if entry.bot else "")
    return not own or re.fullmatch(rf"{re.escape(fold(as_name(own)))}(_\d+)?", folded_label) is not None


def _whole(source: str) -> str:
    return os.path.normpath(source)


def _path(source: str) -> str:
    """Return the source without a revision, a class or parameters."""
    if source.startswith("exec:"):
        return source
    parts = REVISION.fullmatch(source)
    return _whole(re.sub(r"::\w+.*|:[\w-]+=.*", "", parts[2] if parts else source))


def _stem(source: str) -> str:
    return re.sub(r"(?i)\.(py|zip|tgz|tar(\.\w+)?)$", "", PurePath(_path(source)).name)


def _folder(source: str) -> str:
    return os.path.dirname(_path(source))
