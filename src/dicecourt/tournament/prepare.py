"""From settings to a run that is ready to play. `run`, `league`, `compare` and `test-bot` all start here."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dicecourt.analysis.judges import Meters, judge_files
from dicecourt.catalog import BUILT_IN, Catalog
from dicecourt.core.bot import Bot, CompiledBot, plays
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.state import ENGINE
from dicecourt.core.game import Game
from dicecourt.entries.edits import named_data
from dicecourt.entries.entry import Entry
from dicecourt.entries.resolving import Resolver
from dicecourt.hosting import sandbox
from dicecourt.hosting.hints import OWN_FOLDER
from dicecourt.hosting.limits import Limits
from dicecourt.hosting.lineup import Lineup
from dicecourt.results.standings import RunInfo, code_hash_of
from dicecourt.schedule.outcomes import Incident
from dicecourt.schedule.seals import Seal, check_apart, check_same_seal, read_seal
from dicecourt.schedule.seeds import given_or_random
from dicecourt.schedule.tables import Schedule, needs_ring
from dicecourt.settings import DEFAULT_GAMES, DEFAULT_LOAD_SECONDS, LEAGUE, TEST_BOT, Settings
from dicecourt.store.database import Store
from dicecourt.store.league_folder import LeagueStore
from dicecourt.store.manifest import Code, Manifest, identity_of
from dicecourt.store.reading import open_stored
from dicecourt.store.run_folder import RunStore
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import LOG, PAGE, STORE_FILE, check_outputs
from dicecourt.support.processes import MEGABYTE, cores
from dicecourt.support.version import __version__
from dicecourt.support.words import listing
from dicecourt.tournament.field import Field, admit, bot_words, resolved, with_known_hashes, with_roster
from dicecourt.tournament.final import finalists
from dicecourt.tournament.game_source import game_source_hashes
from dicecourt.tournament.listener import ForfeitNotices, Listener
from dicecourt.transcripts.writing import form_of
from dicecourt.workers.in_process import InProcess
from dicecourt.workers.jobs import Executor, Plan
from dicecourt.workers.pool import WorkerPool


@dataclass(frozen=True)
class Run:
    """All that is known of a run before its first game, with the workers and the store that it will use."""

    settings: Settings
    lineup: Lineup
    plan: Plan
    manifest: Manifest
    repeat: "partial[str]"  # gives a repeat command; its keywords say how much of the run, such as `only=7`
    executor: Executor
    store: Store | None
    listener: Listener
    notices: ForfeitNotices

    def show(self, incidents: Iterable[Incident]) -> None:
        self.notices.show(incidents, self.plan, self.manifest.run_info, self.repeat)


@contextlib.contextmanager
def prepare(settings: Settings, listener: Listener, catalog: Catalog | None = None) -> Iterator[Run]:
    """Load the game and the entrants, lock the store, and settle the seed and the schedule.

    On the way out, the workers end and the copies of the entries are removed.
    """
    seal = read_seal(settings.sealed, settings.beacon or "") if settings.sealed else None
    if ENGINE != "compiled" and catalog is None:
        listener.notice("the engine is interpreted, and about 100 times slower; reinstall with a C compiler")
    catalog = catalog or Catalog(settings.plugins)
    heats = open_stored(settings.from_).results() if settings.from_ else None
    settings = replace(settings, game=settings.game or heats.game) if heats else settings
    game = catalog.load_game(settings.game, settings.board, settings.options)
    engine_of(game).check_playable()
    own_judge = () if settings.only else judge_files(settings.judge)
    judge = Meters(own_judge).of(game).judge.version if settings.adjust_luck and not settings.only else ""
    if settings.players:
        game.check_players(settings.players)

    settings, missing = with_roster(settings, catalog, game.name)
    if missing and not settings.top:
        listener.notice(f"nothing was handed in by {listing(missing, 'and', 10)}")

    own_files = settings.out, settings.log, settings.html, settings.sealed, settings.roster
    private = tuple(Path(os.path.abspath(path)) for path in own_files if path)
    confinement = sandbox.BuildSandbox(settings.memory * MEGABYTE) if settings.sandbox else None
    resolver = Resolver(
        game.name, catalog, Path(os.path.abspath(settings.folder)), listener.notice, private, confinement
    )
    found = finalists(settings, heats, game, resolver, listener) if heats else resolved(settings, resolver)
    lineup = _lineup(settings, game, [each for each in found if isinstance(each, Entry)], catalog, private)
    lineup = replace(lineup, judge_files=own_judge)
    _check_files(settings, lineup, catalog)

    with contextlib.ExitStack() as stack:
        notices = ForfeitNotices(settings, listener)
        stack.callback(notices.show_held_commands)
        if settings.command == LEAGUE and settings.expect:  # a repeat must not take the live league back
            if settings.out:
                listener.notice(f"--expect makes this a repeat, so {settings.out} is left as it is")
            settings = replace(settings, out=stack.enter_context(tempfile.TemporaryDirectory(prefix="dicecourt-")))
        store = _open_store(settings, stack)
        stored = store.manifest if store else None
        executor = _local_executor(settings, lineup, listener)
        stack.enter_context(executor)
        earlier = [call.manifest for call in store.calls] if isinstance(store, LeagueStore) else filter(None, [stored])
        history = [list(zip(each.run_info.labels, each.run_info.sources, strict=True)) for each in earlier]
        field = admit(settings, found, lineup, executor, history, listener)
        if settings.command == LEAGUE:
            settings = _with_league_tables(settings, game, len(field.labels), stored, listener)

        game_files = game_source_hashes(game, catalog.folders)
        hash_of = partial(code_hash_of, labels=field.labels, board_hash=game.board_hash, game_files=game_files)
        field = with_known_hashes(field, stored, settings.expect, hash_of)
        hashes = [entry.digest for entry in field.entries]
        code_hash = hash_of(hashes)
        if settings.expect not in (None, code_hash):
            raise DicecourtError(
                "a bot, the board or the game has changed since the run that this command repeats; "
                "leave out --expect to play them as they are now"
            )
        seed, seal = _seed_and_seal(settings, seal, stored, hashes)
        schedule = _schedule(settings, game, field.labels, seed, listener)
        built_in = [bot for bot, origin in catalog.offers(game.name).bots if origin == BUILT_IN]
        plan = Plan(
            schedule,
            tuple(field.labels),
            tuple(field.entrants),
            settings.max_turns,
            "text" if settings.command in (LEAGUE, TEST_BOT) else form_of(settings.log) if settings.log else "",
            stand_in_for(built_in, game) if settings.on_forfeit == "play-on" else None,
            judge=judge,
        )

        has_own_board = settings.board and str(settings.board) not in game.boards
        can_change = game_files or has_own_board or any(entry.bot not in built_in for entry in field.entries)
        expect = code_hash if can_change or settings.command == LEAGUE else None
        bots = bot_words(field, catalog, with_labels=bool(field.skipped) or settings.command == LEAGUE)
        references = [label for label in field.labels if label in settings.reference]
        settings = replace(settings, reference=references)
        repeat = partial(settings.repeat_command, bots, seed=seed, expect=expect)
        games, extent = _extent(settings, schedule, stored, listener)
        sources = [entry.source for entry in field.entries]
        command = repeat(**extent)
        run_info = RunInfo(game.name, seed, field.labels, sources, field.skipped, command, hashes, seal, references)
        manifest = _manifest(settings, lineup, field, plan, run_info, games, game_files, stored)
        if settings.sandbox:
            _warn_of_hidden_data(field, listener)
        if stored and not settings.only:
            _warn_of_newer_data(settings, field, stored, listener)
        yield Run(settings, lineup, plan, manifest, repeat, executor, store, listener, notices)


def _load_time(settings: Settings) -> float:
    """A bot that may think for long is likely to load slowly too."""
    return settings.load_time or max(DEFAULT_LOAD_SECONDS, settings.move_time)


def _lineup(
    settings: Settings, game: Game, entries: list[Entry], catalog: Catalog, private: tuple[Path, ...]
) -> Lineup:
    isolate = settings.isolate or settings.sandbox
    is_debugged = bool(settings.only) and not isolate
    limits = Limits(settings.move_time, settings.game_time, settings.memory * MEGABYTE, _load_time(settings))
    return Lineup(
        game,
        tuple(entries),
        None if is_debugged else limits,
        isolate,
        settings.sandbox,
        catalog.folders,
        private,
        clocks=(settings.move_time, settings.game_time),
        is_debugged=is_debugged,
    )


def _check_files(settings: Settings, lineup: Lineup, catalog: Catalog) -> None:
    origins = [path for entry in lineup.entries for path in entry.bundle.origins]
    if settings.sealed:
        check_apart(settings.sealed, origins)
    inputs = itertools.chain(
        origins,
        catalog.files(),
        lineup.judge_files,
        [settings.board, settings.sealed, settings.config, settings.roster],
    )
    check_outputs([(settings.log, LOG), (settings.html, PAGE)], inputs, settings.out)


def _open_store(settings: Settings, stack: contextlib.ExitStack) -> Store | None:
    if not settings.only:
        kind = LeagueStore if settings.command == LEAGUE else RunStore
        return stack.enter_context(kind.for_writing(settings.out)) if settings.out else None
    if settings.seed is None and not settings.out and not settings.sealed:
        raise DicecourtError("--only repeats a game of a run, so it needs that run's --seed or --out")
    if not settings.out or (settings.seed is not None and not Path(settings.out, STORE_FILE).exists()):
        return None
    store = stack.enter_context(RunStore.for_reading(settings.out))
    if store.manifest is None and settings.seed is None:
        raise DicecourtError(f"{settings.out}: no run is stored here")
    return store


def _local_executor(settings: Settings, lineup: Lineup, listener: Listener) -> WorkerPool | InProcess:
    if lineup.is_debugged and any(map(lineup.shares_process, range(len(lineup.entries)))):
        return InProcess(lineup)
    if settings.sandbox:
        sandbox.check_available(lineup.host_settings)
    jobs = settings.jobs
    available = cores()
    if jobs and jobs > available and not settings.scheduler:
        listener.notice(f"--jobs {jobs} exceeds the cores here ({available}), so bots may run out of time")
    return WorkerPool(lineup, jobs or available)


def _seed_and_seal(
    settings: Settings, seal: Seal | None, stored: Manifest | None, hashes: list[str]
) -> tuple[int, Seal | None]:
    if stored is None:
        return seal.seed(hashes) if seal else given_or_random(settings.seed), seal
    # A stored run keeps its own. Its manifest will refuse another seed, or an entry that has changed.
    if seal:
        check_same_seal(seal, stored.run_info.seal, settings.out)
    return stored.run_info.seed if settings.seed is None else settings.seed, stored.run_info.seal


def _schedule(settings: Settings, game: Game, labels: list[str], seed: int, listener: Listener) -> Schedule:
    entrants = len(labels)
    seats = settings.players or (entrants if can_seat(game, entrants) else game.seats[0])
    game.check_players(seats)
    if seats > entrants:
        raise DicecourtError(f"a table of {seats} needs {seats} entrants, not {entrants}; a bot may enter twice")
    if settings.sandbox and abs(seed) < 2**64:
        listener.notice("a sandboxed bot could guess a seed under 2^64; leave --seed out for a random one")
    pairing = settings.pairing and not settings.sandbox  # a bot could remember the deal from its paired game
    schedule = Schedule(entrants, seats, seed, settings.gauntlet, pairing, settings.mirror)
    return schedule.as_league(labels, settings.ring) if settings.command == LEAGUE else schedule


def _with_league_tables(
    settings: Settings, game: Game, entrants: int, stored: Manifest | None, listener: Listener
) -> Settings:
    """A league keeps its seats, and once on a ring it stays there, so that one departure cannot multiply its games."""
    seats = settings.players or (stored.schedule.seats if stored else game.seats[0])
    ring = settings.ring or bool(stored and stored.setup.ring)
    if not ring and needs_ring(entrants, seats):
        ring = True
        listener.notice(
            f"{entrants:,} entrants make too many tables of {seats} to play them all, so from now on each entrant "
            f"plays {seats} tables a round; more --rounds make up for that"
        )
    return replace(settings, players=seats, ring=ring)


def can_seat(game: Game, players: int) -> bool:
    try:
        game.check_players(players)
    except DicecourtError:
        return False
    return True


def stand_in_for(built_in: list[type[Bot]], game: Game) -> type[CompiledBot]:
    compiled = {bot.name: bot for bot in built_in if plays(bot, game.name) and issubclass(bot, CompiledBot)}
    return compiled.get("greedy", compiled["random"])


def _extent(
    settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener
) -> tuple[int, dict[str, object]]:
    """The number of games in all shards together, and the settings that ask for that many."""
    if settings.only:
        return 1, {"only": settings.only}
    if settings.command == LEAGUE:
        rounds = settings.rounds or (stored and len(stored.deals) // stored.league_schedule.table_count)
        if not rounds:
            raise DicecourtError("a new league needs --rounds N")
        games = rounds * schedule.table_count * schedule.seats
        return games, {"rounds": rounds, "on_forfeit": settings.on_forfeit}
    wanted = settings.games or (stored.games if stored else DEFAULT_GAMES)
    games = wanted if settings.command == TEST_BOT else schedule.deals_for(wanted) * schedule.seats
    if games != wanted:
        listener.notice(
            f"--games {wanted} is rounded up to {games}, for whole {'deals' if schedule.is_drawn else 'rounds'}"
        )
    return games, {"games": games}


def _manifest(
    settings: Settings,
    lineup: Lineup,
    field: Field,
    plan: Plan,
    run_info: RunInfo,
    games: int,
    game_files: dict[str, str],
    stored: Manifest | None,
) -> Manifest:
    game = lineup.game
    schedule = plan.schedule
    in_effect = replace(
        settings,
        players=schedule.seats,
        isolate=lineup.isolate,
        pairing=schedule.pairing,
        load_time=_load_time(settings),
    )
    entries = dict(zip(field.labels, field.entries, strict=True))
    code = Code(
        {label: entry.digest for label, entry in entries.items()},
        {label: dict(entry.bundle.files) for label, entry in entries.items()},
        dict(game.options),
        game_files,
    )
    sources = stored.sources if stored else {}  # kept, to compare with a shard that is still in version 1
    if stored and not stored.code:
        sources = {label: entry.released_fingerprint() for label, entry in entries.items()}
    identity = identity_of(in_effect, game, run_info, plan.judge)
    verdicts = stored.verdicts if stored else ()
    shard = settings.shard or (1, 1)
    return Manifest(identity, sources, schedule, run_info, games, shard, ENGINE, code, __version__, verdicts)


def _warn_of_newer_data(settings: Settings, field: Field, stored: Manifest, listener: Listener) -> None:
    """Stored games may have been played with other data. A file's time is only a hint, so nothing is refused."""
    written = Path(settings.out or "", STORE_FILE).stat().st_mtime_ns
    for label, entry in zip(field.labels, field.entries, strict=True):
        if label in stored.run_info.labels and (not stored.code or stored.code.digests[label] == entry.digest):
            newer = {os.path.relpath(path) for path in named_data(entry.bundle) if path.stat().st_mtime_ns > written}
            if newer:
                listener.notice(
                    f"warning: {label} names {listing(sorted(newer), 'and', 5)}, changed since its games were stored; "
                    "those games still count, since only a folder's data is hashed"
                )


def _warn_of_hidden_data(field: Field, listener: Listener) -> None:
    """A bot that does without a missing file would otherwise play worse in silence."""
    for label, entry in zip(field.labels, field.entries, strict=True):
        if hidden := sorted({os.path.relpath(path) for path in named_data(entry.bundle)}):
            listener.notice(f"warning: {label} names {listing(hidden, 'and', 5)}, which --sandbox hides; {OWN_FOLDER}")
