"""A league's appeals: an entrant's forfeited games are played again, each once, however often the call is stopped."""

import itertools
from dataclasses import replace
from datetime import UTC, datetime

import msgspec

from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted, suggestion
from dicecourt.tournament.prepare import Run
from dicecourt.tournament.results.standings import Ruling
from dicecourt.tournament.store.league_folder import Call, Tables
from dicecourt.tournament.workers.jobs import Job, play_job


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def with_appeal(call: Call, tables: Tables, label: str, reason: str) -> Call:
    """Return the call with its ruling, unless it only resumes a call that has made that ruling already."""
    labels = tables.schedule.labels
    if label not in labels:
        raise DicecourtError(f"--again: no entrant is labelled {quoted(label)}{suggestion(label, labels)}")
    calls = tables.store.calls
    stopped = itertools.takewhile(lambda each: not each.summary, reversed(calls))
    if any(each.ruling and each.ruling.label == label for each in stopped):
        return call
    games = list(tables.forfeited_by(label)) if calls else []
    if not games:
        raise DicecourtError(f"--again: {label} has forfeited no stored game of today's field, with today's entry")
    return msgspec.structs.replace(call, ruling=Ruling(label, reason, now(), len(games)), open_games=games)


def hear_appeals(run: Run, tables: Tables) -> int:
    """Play the games of today's field that any appeal has left open, and return how many there were.

    They are played one at a time, so that the machine is quiet.
    """
    store = tables.store
    played = 0
    for number, call in enumerate(store.calls, 1):
        ruling = call.ruling
        is_last_of_1_2 = number == len(store.calls) - 1 and call.open_games is None
        if not ruling or ruling.forfeits is not None or not (call.open_games or is_last_of_1_2):
            continue
        numbers = tables.forfeited_by(ruling.label)
        open_games = call.open_games or list(numbers)  # release 1.2 did not record how far it had got
        for key in [key for key in open_games if key in numbers]:
            batch = play_job(run.executor, run.plan, Job.for_game(run.plan.schedule, numbers[key]))
            open_games = [other for other in open_games if other != key]
            forfeits = call.forfeits_again + any(
                run.plan.labels[each.entrant] == ruling.label for each in batch.incidents
            )
            ruling = replace(ruling, forfeits=None if open_games else forfeits)
            call = msgspec.structs.replace(call, ruling=ruling, open_games=open_games, forfeits_again=forfeits)
            store.record(number, call, tables.with_game(numbers[key], batch))
            run.show(batch.incidents)
            played += 1
    return played
