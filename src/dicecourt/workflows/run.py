"""Runs a tournament from its settings to its results."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from dicecourt.core.engine.state import ENGINE
from dicecourt.entrants.given import Entrant
from dicecourt.execution.jobs import Executor, Job, Plan, play_deals, play_job
from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.schedule import rotated
from dicecourt.scheduling.seeds import given_or_random
from dicecourt.scheduling.tally import Tally
from dicecourt.support.errors import DicecourtError, ForfeitError
from dicecourt.support.files import Paths, writing
from dicecourt.support.outputs import LOG, PAGE, STORE_FILE, check_outputs
from dicecourt.tournament.repeat_command import check_nameable
from dicecourt.tournament.results.run_setup import RunSetup
from dicecourt.tournament.results.standings import Results, RunInfo, Skipped, Totals, find_anchor
from dicecourt.tournament.sealing import check_apart, check_same_seal
from dicecourt.tournament.settings import DEFAULT_GAMES, OnForfeit, Settings
from dicecourt.tournament.setup import Listener, Tournament, WarningListener
from dicecourt.transcripts.write.files import form_of

if TYPE_CHECKING:
    from dicecourt.tournament.manifest import Manifest
    from dicecourt.tournament.store import Store

_LIMITS = ("sandbox", "isolate", "move_time", "game_time", "load_time", "memory")  # `--only` may lift these
Until = Callable[[Tournament, Plan, Iterable[Batch]], Iterable[Batch]]  # passes batches on, and may end the run early


def run_tournament(
    game: str,
    bots: Sequence[Entrant],
    *,
    games: int | None = None,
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
    gauntlet: bool = Settings.gauntlet,
    only: int | None = None,
    strict: bool = Settings.strict,
    on_forfeit: OnForfeit = Settings.on_forfeit,
    skip_broken: bool = Settings.skip_broken,
    out: str | Path | None = None,
    shard: tuple[int, int] | None = None,
    scheduler: str | None = None,
    html: str | Path | None = None,
    move_time: float = Settings.move_time,
    game_time: float = Settings.game_time,
    load_time: float = Settings.load_time,
    memory: int = Settings.memory,
    isolate: bool = Settings.isolate,
    sandbox: bool = Settings.sandbox,
    folder: str | Path = Settings.folder,
    sealed: str | Path | None = None,
    beacon: str | None = None,
    anchor: str | None = None,
    top: int | None = None,
    from_: str | Path | None = None,
    adjust_luck: bool = Settings.adjust_luck,
) -> Results:
    """Play a tournament, as `dicecourt run` does.

    :param game: The game's name.
    :param bots: Two or more, each named as on the command line, a subclass of `Bot`, or `(class, {parameters})`.
    :param games: Games in all, rounded up to whole rounds. Default: as stored in `out`, else 1,000.
    :param seed: Makes the run repeatable. Default: as stored in `out`, else 128 random bits.
    :param players: Seats at a table. Default: all the bots if the game can seat them, else its fewest.
    :param jobs: Worker processes. Default: one for each core.
    :param log: A file for every transcript; `.gz` compresses, and `.jsonl` picks that form.
    :param board: A board's name or file.
    :param options: The game's options, as for `--set`.
    :param max_turns: Turns after which a game is drawn.
    :param plugins: A folder of plugins, or several.
    :param pairing: Play each seed once for every rotation of the seats.
    :param mirror: Give the games of a deal the same bot seeds too.
    :param gauntlet: Play only the tables of the first bot.
    :param only: Play this game alone, counting from 1. Needs `seed` or `out`.
    :param strict: Raise `ForfeitError` at the first forfeit.
    :param on_forfeit: `share` ends the game; with `play-on` a built-in bot finishes that seat.
    :param skip_broken: Play on without the bots that cannot be loaded.
    :param out: A folder to store the run in. The same call again resumes it.
    :param shard: `(i, n)` plays every n-th deal, from the i-th.
    :param scheduler: The address of a Dask cluster to play on.
    :param html: A file for the results as a page.
    :param move_time: Seconds for one decision.
    :param game_time: Seconds for all of a bot's decisions in a game.
    :param load_time: Seconds for a bot to start.
    :param memory: Megabytes for each bot.
    :param isolate: Give each bot a process of its own.
    :param sandbox: Isolate each bot, and take away files and network.
    :param folder: What the bots' paths are relative to, and where programs run.
    :param sealed: A file from `make_seal`. The seed is derived from it, the entries' hashes and `beacon`.
    :param beacon: With `sealed`, a public value that nobody knew when entries closed.
    :param anchor: The label of the entrant to rate 0.
    :param top: Play a final among this many of the best in `from_`. `bots` may then be empty.
    :param from_: The folder of a stored run or league.
    :param adjust_luck: Also give scores and ratings with the luck of the rolls and cards taken out.
    """
    return run(Settings.from_keywords(locals()), WarningListener())


def run(
    settings: Settings,
    listener: Listener,
    config: str | None = None,
    expect: str | None = None,
    until: Until | None = None,
) -> Results:
    """`config` is the file that the settings came from, and `expect` the hash that a repeat command gives."""
    check_nameable(settings)
    outputs = (settings.log, LOG), (settings.html, PAGE)
    if settings.top:
        from dicecourt.tournament.final import final_of

        tournament = final_of(settings, listener)
    else:
        tournament = Tournament(settings, listener)
    origins = [path for entry in tournament.roster.entries for path in entry.bundle.origins]
    if settings.sealed:
        check_apart(settings.sealed, origins)
    check_outputs(
        outputs, [*origins, *tournament.catalog.files(), settings.board, settings.sealed, config], settings.out
    )
    try:
        results = (
            _play_one(tournament, settings.only - 1, expect) if settings.only else _play_all(tournament, expect, until)
        )
    finally:
        tournament.show_held_commands()
    if settings.html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html)
    return results


def _play_all(tournament: Tournament, expect: str | None, until: Until | None) -> Results:
    settings = tournament.settings
    with contextlib.ExitStack() as stack:
        store = None
        if settings.out:
            from dicecourt.tournament.store import Store

            store = stack.enter_context(Store.for_writing(settings.out))
        executor: Executor = stack.enter_context(tournament.worker_pool())
        stored = store.manifest if store else None
        plan = _plan(tournament, stored, expect)
        wanted = settings.games or (stored.games if stored else DEFAULT_GAMES)
        deals = range(plan.schedule.deals_for(wanted))
        games = len(deals) * plan.schedule.seats
        if games != wanted:
            unit = "deals" if plan.schedule.is_drawn else "rounds"
            tournament.listener.notice(f"--games {wanted} is rounded up to {games}, for whole {unit}")
        run_info = run_info_of(tournament, plan, games=games)
        if store:
            from dicecourt.tournament.manifest import Manifest

            store.agree(Manifest.of(tournament, plan, run_info, games, stored), tournament.listener.notice)
        if settings.scheduler:
            from dicecourt.execution.cluster.client import Cluster

            executor = stack.enter_context(Cluster(tournament.roster, settings.scheduler, tournament.listener.notice))
        if settings.shard:
            deals = deals[settings.shard[0] - 1 :: settings.shard[1]]
            if settings.shard[1] > 1:  # the stored command is the whole run's, since a report joins the shards
                shard = "{}/{}".format(*settings.shard)
                run_info = msgspec.structs.replace(run_info, command=tournament.command(plan, games=games, shard=shard))
        tournament.listener.begin(len(deals) * plan.schedule.seats, plan.schedule.seed)
        batches = (
            _resume(executor, plan, tournament.storing(plan), deals, store)
            if store
            else play_deals(executor, plan, deals)
        )
        if until:
            results = _gather(tournament, plan, run_info, until(tournament, plan, batches), games)
            return replace(results, command=tournament.command(plan, games=results.games))
        return _gather(tournament, plan, run_info, batches, games)


def _resume(executor: Executor, plan: Plan, storing: Plan, deals: range, store: "Store") -> Iterator[Batch]:
    """The batches that are stored, then the rest as they are played."""
    stored, logged = store.count_deals(), store.count_deals(plan.log_form)
    yield from store.batches(logged, with_logs=bool(plan.log_form))
    if logged < stored:  # played with no such log: play them again for it, and hold them to what is stored
        old = (batch.outcomes for batch in store.batches(stored) if batch.deals.start >= deals[logged])
        expected = b""
        for batch in play_deals(executor, plan, deals[logged:stored]):
            while len(expected) < len(batch.outcomes):
                expected += next(old)
            if not expected.startswith(batch.outcomes):
                raise DicecourtError(f"{store.folder}: its games were stored without this --log, and do not repeat")
            expected = expected[len(batch.outcomes) :]
            yield batch
    for batch in play_deals(executor, storing, deals[stored:], store.commit_if_due):
        has_gaps = storing.log_is_optional and batch.log.count(b"\nresult: ") < len(batch.deals) * plan.schedule.seats
        store.add(batch, "" if has_gaps else storing.log_form)
        yield batch


def check_expected(tournament: Tournament, expect: str | None) -> None:
    if expect is not None and expect != tournament.code_hash:
        raise DicecourtError(
            "a bot, the board or the game has changed since the run that this command repeats; "
            "leave out --expect to play them as they are now"
        )


def _plan(tournament: Tournament, stored: "Manifest | None", expect: str | None) -> Plan:
    settings = tournament.settings
    check_expected(tournament, expect)
    find_anchor(settings.anchor, tournament.labels)
    seed = given_or_random(stored.run_info.seed if stored and settings.seed is None else settings.seed)
    if stored:  # it keeps its seed and its seal; the manifest then refuses any entry that has changed
        if tournament.seal:
            check_same_seal(tournament.seal, stored.run_info.seal, settings.out)
        tournament.seal = stored.run_info.seal
    elif tournament.seal:
        seed = tournament.seal.seed([entry.digest for entry in tournament.entries])
    return tournament.plan(seed, form_of(settings.log) if settings.log else "")


def run_info_of(tournament: Tournament, plan: Plan, **extent: int) -> RunInfo:
    return RunInfo(
        game=tournament.game.name,
        seed=plan.schedule.seed,
        labels=list(plan.labels),
        sources=[entry.source for entry in tournament.entries],
        skipped=[Skipped(*broken) for _, broken in sorted(tournament.broken.items())],
        command=tournament.command(plan, **extent),
        entry_hashes=[entry.digest for entry in tournament.entries],
        seal=tournament.seal,
    )


def _gather(tournament: Tournament, plan: Plan, run_info: RunInfo, batches: Iterable[Batch], games: int) -> Results:
    settings, totals = tournament.settings, Totals.for_schedule(plan.schedule, tournament.settings.anchor)
    forfeited = 0
    with writing(settings.log) if settings.log else contextlib.nullcontext(id) as write:
        for batch in batches:
            assert batch.tally is not None
            write(batch.log)
            tournament.show(batch.incidents[:1] if settings.strict else batch.incidents, plan)
            if settings.strict and batch.incidents:
                forfeited = batch.incidents[0].game
                break  # a verdict, not a failure: its log is kept
            totals.add(batch)
            tournament.listener.advance(batch.tally.games)
    if forfeited:
        raise ForfeitError(f"--strict ends the run at the forfeit in game {forfeited}")
    return totals.results(run_info, ENGINE, RunSetup.of(tournament, plan, games))


def _play_one(tournament: Tournament, game: int, expect: str | None) -> Results:
    settings = tournament.settings
    if settings.seed is None and not settings.out and not settings.sealed:
        raise DicecourtError("--only repeats a game of a run, so it needs that run's --seed or --out")
    stored = None
    if settings.out and (settings.seed is None or Path(settings.out, STORE_FILE).exists()):
        from dicecourt.tournament.store import Store

        with Store.for_reading(settings.out) as store:
            stored = store.manifest
        if stored is None and settings.seed is None:
            raise DicecourtError(f"{settings.out}: no run is stored here")
    can_be_debugged = any(map(tournament.roster.shares_process, range(len(tournament.roster.entries))))
    with tournament.in_process() if can_be_debugged else tournament.worker_pool() as executor:
        plan = _plan(tournament, stored, expect)
        run_info = run_info_of(tournament, plan, only=game + 1)
        if stored:
            _check_is_stored_game(tournament, plan, run_info, stored, game)
        job = Job.for_game(plan.schedule, game)
        batch = play_job(executor, plan, job)
    batch.tally = Tally.of_one(game, rotated(job.seatings(plan.schedule)[0], job.games.start), batch.outcomes)
    return _gather(tournament, plan, run_info, [batch], 1)


def _check_is_stored_game(tournament: Tournament, plan: Plan, run_info: RunInfo, stored: "Manifest", game: int) -> None:
    differences = stored.differences(stored.of(tournament, plan, run_info, stored.games, stored), (*_LIMITS, "judge"))
    if game >= stored.games:
        differences.append(f"it has only {stored.games:,} games")
    if differences:
        raise DicecourtError(
            f"game {game + 1} would not be that of {tournament.settings.out}: {'; '.join(differences)}"
        )
