"""One call of a league: plays what its folder lacks for today's field."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from dicecourt.entries.resolving import Entrant
from dicecourt.results.standings import LeagueCall, LeagueResults, find_anchor
from dicecourt.schedule.seeds import given_or_random
from dicecourt.store.league_folder import Call, LeagueStore, Tables
from dicecourt.store.manifest import Manifest
from dicecourt.store.reading import StoredLeague, results_of
from dicecourt.support.errors import DicecourtError, ForfeitError
from dicecourt.support.files import LOG, PAGE, Paths, check_outputs, writing
from dicecourt.support.words import listing
from dicecourt.tournament.league.field import LeagueField
from dicecourt.tournament.listener import Listener, WarningListener
from dicecourt.tournament.newer_data import warn_of_newer_data
from dicecourt.tournament.repeat_command import check_nameable
from dicecourt.tournament.settings import OnForfeit, Settings, flag_of
from dicecourt.transcripts.write.files import form_of
from dicecourt.transcripts.write.jsonl import log_as_json
from dicecourt.workers.jobs import Executor, Plan, play_stretches
from dicecourt.workflows.playing.steps import check_expected, run_info_of

_MAX_ROUNDS = 1_000_000
_ONE_FIELD = "a sealed seed depends on every entry, so each resubmission would replay every game"
NOT_FOR_A_LEAGUE = {
    "games": "give --rounds",
    "gauntlet": "it plays every table",
    "shard": "use --scheduler to play on several machines",
    "only": "use replay --bot on its log",
    "top": "hold a final with run",
    "from_": "hold a final with run",
    "sealed": _ONE_FIELD,
    "beacon": _ONE_FIELD,
}


def run_league(
    game: str,
    bots: Sequence[Entrant],
    *,
    out: str | Path,
    rounds: int | None = None,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    log: str | Path | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int = Settings.max_turns,
    plugins: Paths = (),
    pairing: bool = Settings.pairing,
    mirror: bool = Settings.mirror,
    strict: bool = Settings.strict,
    on_forfeit: OnForfeit = "play-on",
    skip_broken: bool = Settings.skip_broken,
    scheduler: str | None = None,
    html: str | Path | None = None,
    anchor: str | None = None,
    move_time: float = Settings.move_time,
    game_time: float = Settings.game_time,
    load_time: float = Settings.load_time,
    memory: int = Settings.memory,
    isolate: bool = Settings.isolate,
    sandbox: bool = Settings.sandbox,
    folder: str | Path = Settings.folder,
    adjust_luck: bool = Settings.adjust_luck,
) -> LeagueResults:
    """Bring the league in `out` up to date for these bots, as `dicecourt league` does.

    `rounds`, `seed` and `players` default to the last call's. The other keywords are those of `run_tournament`.
    """
    return league(Settings.from_keywords(locals()), rounds, WarningListener())


def league_history(folder: str | Path) -> list[LeagueCall]:
    """The standings after each finished call of the league in this folder, oldest first."""
    return StoredLeague(str(folder)).history


def league(
    settings: Settings, rounds: int | None, listener: Listener, config: str | None = None, expect: str | None = None
) -> LeagueResults:
    for name in (each.name for each in fields(settings)):
        if name in NOT_FOR_A_LEAGUE and getattr(settings, name):
            raise DicecourtError(f"a league takes no {flag_of(name.rstrip('_'))}: {NOT_FOR_A_LEAGUE[name]}")
    if not settings.out:
        raise DicecourtError("a league needs --out DIR, where it keeps its games")
    if rounds is not None and not (isinstance(rounds, int) and 1 <= rounds <= _MAX_ROUNDS):
        raise DicecourtError(f"--rounds takes a whole number from 1 to {_MAX_ROUNDS:,}, not {rounds}")
    check_nameable(settings)
    field = LeagueField(settings, listener)
    origins = [path for entry in field.lineup.entries for path in entry.bundle.origins]
    inputs = [*origins, *field.catalog.files(), settings.board, config]
    check_outputs([(settings.log, LOG), (settings.html, PAGE)], inputs, settings.out)
    with LeagueStore.for_writing(settings.out) as store:
        try:
            results, tables = _call(field, store, rounds, expect)
        finally:
            field.forfeit_notices.show_held_commands()
        if settings.log:
            _write_log(tables, settings.log)
    if settings.html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html, league_history(settings.out))
    return results


def _call(
    field: LeagueField, store: LeagueStore, rounds: int | None, expect: str | None
) -> tuple[LeagueResults, Tables]:
    settings, calls = field.settings, store.calls()
    last = calls[-1].manifest if calls else None
    if not (rounds := rounds or (len(last.deals) // last.schedule.table_count if last else None)):
        raise DicecourtError("a new league needs --rounds N")
    with field.worker_pool() as pool:
        seed = given_or_random(last.run_info.seed if last and settings.seed is None else settings.seed)
        plan = field.league_plan(seed, last.schedule.seats if last else None)
        check_expected(field, expect)
        find_anchor(settings.anchor, plan.labels)
        games = rounds * plan.schedule.table_count * plan.schedule.seats
        call = Call(Manifest.of(field, plan, run_info_of(field, plan, rounds=rounds), games, None), settings.anchor)
        if last:
            _check_same_league(field, last, call.manifest)
            warn_of_newer_data(field, last)
        number = len(calls) + 1
        store.record(number, call)
        tables = Tables(store, call.manifest)
        played = _play_lacking(field, pool, plan, tables)
    if settings.strict:  # a forfeit that an earlier call stored
        for batch in tables.batches():
            if batch.incidents:
                field.show(batch.incidents[:1], plan)
                raise _strict_end(batch.incidents[0].game)
    results = results_of(store, call, settings.anchor, played)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    summary = LeagueCall(now, rounds, played, results.digest, results.standings)
    store.record(number, msgspec.structs.replace(call, summary=summary))
    return results, tables


def _check_same_league(field: LeagueField, last: Manifest, today: Manifest) -> None:
    assert last.code is not None
    any_field = msgspec.structs.replace(last.code, digests={})
    assert today.code is not None
    differences = last.identity.differences(msgspec.structs.replace(today.identity, labels=last.identity.labels))
    if differences := differences + any_field.differences(today.code):
        raise DicecourtError(f"{field.settings.out} holds another league: {'; '.join(differences)}")
    if gone := [label for label in last.run_info.labels if label not in today.run_info.labels]:
        field.listener.notice(f"not in today's field, so left out of the standings: {listing(gone, 'and', 10)}")


def _play_lacking(field: LeagueField, executor: Executor, plan: Plan, tables: Tables) -> int:
    settings, stretches = field.settings, tables.lacking()
    games = sum(map(len, stretches)) * plan.schedule.seats
    with contextlib.ExitStack() as stack:
        if settings.scheduler and stretches:
            from dicecourt.workers.cluster import Cluster

            executor = stack.enter_context(Cluster(field.lineup, settings.scheduler, field.listener.notice))
        field.listener.begin(games, plan.schedule.seed)
        for batch in play_stretches(executor, plan, stretches, tables.store.commit_if_due):
            tables.keep(batch)
            field.show(batch.incidents, plan)
            if settings.strict and batch.incidents:
                raise _strict_end(batch.incidents[0].game)
            field.listener.advance(len(batch.deals) * plan.schedule.seats)
    tables.store.commit()
    return games


def _strict_end(game: int) -> ForfeitError:
    return ForfeitError(f"--strict ends the league at the forfeit in game {game}")


def _write_log(tables: Tables, path: str | Path) -> None:
    with writing(path) as write:
        for batch in tables.batches():
            log = tables.log_of(batch.deals)
            write(log if form_of(path) == "text" else log_as_json(log))
