"""Teams: the rows that have one label. A team is one entrant, and the newest of its members' hand-ins plays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from dicecourt.entrants.intake.labels import entry_for, folder_in
from dicecourt.entrants.intake.matching import Arrival, flag
from dicecourt.entrants.intake.record import Student
from dicecourt.entrants.intake.rows import Rows
from dicecourt.support.words import fold, listing


def platform_groups(arrivals: Sequence[Arrival], rows: Rows) -> list[list[Arrival]]:
    """Return the hand-ins by the platform's teams. A team that has formed or parted against the roster is in doubt."""
    groups: dict[object, list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        is_shared = arrival.hand_in.group and arrival.hand_in.files
        groups[(arrival.hand_in.group, arrival.draft.digest) if is_shared else arrival].append(arrival)
    by_folder = {each.student.folder: each for each in arrivals if each.student and each.hand_in.files}

    def label(arrival: Arrival) -> str:
        return rows.cell(arrival.row, "label")

    for group in groups.values():
        members = [each for each in group if label(each) and each.hand_in.files]
        for arrival in members:
            if arrival.answer is not None or arrival.doubt:
                continue
            mates = [by_folder[each] for each in arrival.student.mates if each in by_folder] if arrival.student else []
            joined = [each for each in members if each not in mates and fold(label(each)) != fold(label(arrival))]
            parted = [each for each in mates if each not in group and fold(label(each)) == fold(label(arrival))]
            keep = flag("--match", f"{arrival.hand_in.id}={label(arrival)}")
            if joined:
                arrival.doubt = (
                    f"{arrival}, who is {label(arrival)}, now hands in with {joined[0]}, who is {label(joined[0])}; "
                    f"give their rows one label and one entry, or add {keep} to keep them apart"
                )
            elif parted:
                arrival.doubt = (
                    f"{arrival} no longer hands in with {parted[0]}, and both are {label(arrival)}; "
                    f"give one of their rows another label, or add {keep} to keep them together"
                )
    return list(groups.values())


def hold_together(groups: Sequence[Sequence[Arrival]]) -> None:
    """If one member of a platform's team is in doubt, the others wait too."""
    for group in groups:
        if doubted := next((each for each in group if each.doubt), None):
            for arrival in group:
                arrival.doubt = arrival.doubt or f"{arrival} hands in with {doubted}, who is in doubt"


def newest_of_each(groups: Sequence[Sequence[Arrival]], rows: Rows) -> list[Arrival]:
    """Return the fresh hand-in that is to play for each entrant. If nothing shows which that is, they are in doubt."""
    teams: dict[object, list[Arrival]] = defaultdict(list)
    for group in groups:
        for arrival in group:
            if arrival.is_fresh and not arrival.doubt:
                teams[fold(label_within(arrival, group, rows)) or group[0]].append(arrival)
    newest = []
    for label, fresh in teams.items():
        if answered := [each for each in fresh if each.answer and fold(each.answer) == label]:
            latest = answered
        elif all(each.hand_in.time for each in fresh):
            last = max(each.hand_in.time for each in fresh)
            latest = [each for each in fresh if each.hand_in.time == last]
        else:
            latest = fresh
        if len({each.draft.content or each.draft.digest for each in latest}) == 1:
            newest.append(latest[0])
            continue
        choices = listing(flag("--match", f"{each.hand_in.id}={label}") for each in fresh)
        for arrival in fresh:
            arrival.doubt = (
                f"{listing(fresh, 'and')} have each handed in something new for {label}; "
                f"add {choices} to say which is the newest"
            )
    return newest


def label_within(arrival: Arrival, group: Sequence[Arrival], rows: Rows) -> str:
    """Return the label that a hand-in's row has. Someone new takes that of those with whom they hand in, if any."""
    members = [arrival] if arrival.student else [arrival, *group]
    return next((label for each in members if (label := rows.cell(each.row, "label"))), "")


def enter(newest: Arrival, team: Sequence[int], rows: Rows, students: Mapping[str, Student], is_first: bool) -> bool:
    """Make a hand-in the entry of its team's rows, unless the organiser has emptied them or chosen another bot.

    `students` are by their folders. `is_first` says that none of the team has had a file before. Return whether the
    hand-in takes the place of someone else's.
    """
    assert newest.student
    entries = [entry for row in team if (entry := rows.cell(row, "entry"))]
    if not (entries or is_first) or any(folder_in(entry) not in students for entry in entries):
        return False
    entry = entry_for(newest.student.folder)
    playing = students[folder_in(entries[0])] if entries else None
    if playing and rows.of.get(playing) in team:
        is_later = playing.time > newest.student.time > "" and not newest.answer
        if is_later or playing.digest == newest.student.digest:
            entry = entries[0]
    for row in team:
        if rows.cell(row, "entry") != entry:
            rows.set(row, "entry", entry)
    return bool(entries) and entry != entries[0]
