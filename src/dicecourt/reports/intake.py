"""What `intake` prints."""

from collections import defaultdict
from dataclasses import astuple

from dicecourt.entrants.intake.taking import Intake
from dicecourt.reports.formats import as_json, as_table, as_text
from dicecourt.support.words import counted, listing, quoted


def format_intake(found: Intake, form: str) -> str:
    if form == "json":
        return as_json(found)
    table = as_table(["label", "status", "problem"], map(astuple, found.hand_ins), form)
    if form == "csv":
        return table
    problems = sum(bool(each.problem) for each in found.hand_ins)
    summary = f"{counted(len(found.hand_ins), 'hand-in')}, {problems:,} with a problem"
    if found.doubts:
        summary += f", and {len(found.doubts):,} more in doubt"
    return f"{table}\n\n{as_text(f'{summary}; the roster is {found.roster}', form)}"


def notes_on(found: Intake) -> list[str]:
    """Return a line for what was not taken. Every item that was left out is named."""
    by_reason = defaultdict(list)
    for item in found.left_out:
        by_reason[item.reason].append(quoted(item.name, 255))
    notes = [f"left out, since {reason}: {', '.join(names)}" for reason, names in by_reason.items()]
    if found.absent:
        notes.append(f"not in this download, and left as they were: {listing(found.absent, 'and', 10)}")
    doubts = dict.fromkeys(each.message for each in found.doubts)  # the members of a team share one
    return notes + [f"in doubt, and not taken: {message}" for message in doubts]
