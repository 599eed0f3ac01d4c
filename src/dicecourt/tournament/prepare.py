"""From settings to a run that is ready to play. `run`, `league`, `compare` and `test-bot` all start here."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from dicecourt.analysis.judges import Meters, judge_files
from dicecourt.core.bot import Bot, CompiledBot, plays
from dicecourt.core.engine.state import ENGINE
from dicecourt.core.game import Game
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.entries.lone_files import OWN_FOLDER
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.entrants.hosting import sandbox
from dicecourt.entrants.hosting.limits import Limits
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import is_compiled
from dicecourt.games.catalog import BUILT_IN, Catalog
from dicecourt.referee.transcripts.writing import form_of
from dicecourt.support.errors import DicecourtError, ForfeitError
from dicecourt.support.files import LOG, PAGE, STORE_FILE, check_outputs
from dicecourt.support.processes import MEGABYTE, cores
from dicecourt.support.version import __version__
from dicecourt.support.words import listing
from dicecourt.tournament.field import Field, admit, bot_words, given_words, resolved, with_known_hashes, with_roster
from dicecourt.tournament.final import finalists
from dicecourt.tournament.formats import Format
from dicecourt.tournament.game_source import game_source_hashes
from dicecourt.tournament.listener import ForfeitNotices, Listener
from dicecourt.tournament.results.standings import RunInfo, Skipped, code_hash_of
from dicecourt.tournament.schedule.outcomes import Incident
from dicecourt.tournament.schedule.pace import Pace
from dicecourt.tournament.schedule.seals import Seal, check_apart, check_same_seal, read_seal
from dicecourt.tournament.schedule.seeds import given_or_random
from dicecourt.tournament.schedule.tables import Schedule
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.settings import SETTINGS, Settings
from dicecourt.tournament.store.database import Store
from dicecourt.tournament.store.league_folder import LeagueStore
from dicecourt.tournament.store.manifest import LEVELS, Code, Manifest, Request, identity_of
from dicecourt.tournament.store.run_folder import RunStore
from dicecourt.tournament.stored import open_stored, stored_manifest
from dicecourt.tournament.workers.in_process import InProcess
from dicecourt.tournament.workers.jobs import Executor, Plan
from dicecourt.tournament.workers.pool import WorkerPool

# One game may be played again with other limits, and is not judged.
FREE_UNDER_ONLY = *LEVELS, "--move-time", "--game-time", "--load-time", "--memory", "--adjust-luck", "--luck-depth"


@dataclass(frozen=True)
class Run:
    """All that is known of a run before its first game, with the workers and the store that it will use."""

    settings: Settings
    format: Format
    pace: Pace
    lineup: Lineup
    plan: Plan
    manifest: Manifest
    repeat: "partial[str]"  # gives a repeat command; its keywords say how much of the run, such as `games=70`
    repeat_game: "partial[str]"  # gives the command that repeats the game of this number
    executor: Executor
    store: Store | None
    listener: Listener
    notices: ForfeitNotices

    def show(self, incidents: Iterable[Incident]) -> None:
        self.notices.show(incidents, self.plan, self.manifest.run_info, self.repeat_game)

    def show_forfeits(self, batch: Batch) -> None:
        """Tell the user of a batch's forfeits. Under `--strict`, the first ends the run."""
        if self.settings.strict and batch.incidents:
            first = batch.incidents[0]
            self.show([first])
            raise ForfeitError(f"--strict ends the {self.settings.command} at the forfeit in game {first.game}")
        self.show(batch.incidents)

    def ending_at(self, games: int) -> Manifest:
        """Return the manifest of the same run with only so many games. What continues it still aims for all."""
        schedule = self.plan.schedule
        manifest = self.manifest
        run_info = msgspec.structs.replace(
            manifest.run_info, command=self.repeat(**self.format.asking_for(games, schedule))
        )
        wanted = manifest.asked.settings | self.format.asking_for(manifest.games, schedule)
        request = msgspec.structs.replace(manifest.asked, settings=wanted)
        return msgspec.structs.replace(manifest, run_info=run_info, games=games, request=request)


class _Rules(NamedTuple):
    """What is settled before any entry is touched."""

    format: Format
    catalog: Catalog
    game: Game
    game_files: dict[str, str]
    judge: str  # its version; empty if luck is not measured
    seal: Seal | None

    @property
    def built_in(self) -> list[type[Bot]]:
        return [bot for bot, origin in self.catalog.offers(self.game.name).bots if origin == BUILT_IN]


@contextlib.contextmanager
def prepare(asked: Settings, format: Format, listener: Listener, catalog: Catalog | None = None) -> Iterator[Run]:
    """Load the game and the entrants, lock the store, and settle the seed and the schedule.

    On the way out, the workers end and the copies of the entries are removed.
    """
    pace = Pace(asked.stop_after)
    rules = _rules(asked, format, listener, catalog)
    _check_against_stored(asked, rules)
    if asked.sandbox:
        sandbox.check_available(rules.game)
    settings, missing = with_roster(asked, rules.catalog, rules.game.name)
    if missing and not settings.top:
        listener.notice(f"nothing was handed in by {listing(missing, 'and', 10)}")
    resolver = _resolver(settings, rules, listener)
    found: Sequence[Entry | Skipped]
    if settings.from_:
        found = finalists(settings, open_stored(settings.from_), rules.game, resolver, listener)
    else:
        # An open field must owe nothing to the order of its bots, and of two that want one label the first gets it.
        found = resolved(sorted(settings.bots, key=str) if format.has_open_field else settings.bots, resolver)
    lineup = _lineup(settings, rules, [each for each in found if isinstance(each, Entry)], resolver.outputs)
    _check_files(settings, lineup, rules.catalog)

    with contextlib.ExitStack() as stack:
        notices = ForfeitNotices(settings, listener)
        stack.callback(notices.show_held_commands)
        store = _open_store(settings, format, stack, listener)
        earlier = _manifests_in(store)
        stored = earlier[-1] if earlier else None
        executor = _local_executor(settings, lineup, listener)
        stack.enter_context(executor)
        history = [list(zip(each.run_info.labels, each.run_info.sources, strict=True)) for each in earlier]
        field = admit(settings, found, lineup, executor, history, listener)
        if format.has_open_field:
            field = field.by_label()
        field, has_own_deals = _as_expected(settings, rules, field, stored)
        settings = _in_effect(settings, rules, field, stored, listener)
        plan = _plan(settings, rules, field, stored, has_own_deals, listener)
        settings = replace(settings, seed=plan.schedule.seed, sealed=None, beacon=None)
        repeat = _repeat(settings, rules, field, has_own_deals)
        games = 1 if settings.only else format.games(settings, plan.schedule, stored, listener)
        extent = {"only": settings.only} if settings.only else format.asking_for(games, plan.schedule)
        manifest = Manifest(
            identity_of(replace(settings, players=plan.schedule.seats), rules.game, field.labels, rules.judge),
            _released_hashes(field, stored),
            plan.schedule,
            _run_info(settings, rules, field, repeat(**extent), stored.run_info.seal if stored else rules.seal),
            games,
            settings.shard or (1, 1),
            ENGINE,
            _code(settings, rules, field, earlier),
            __version__,
            stored.verdicts if stored else (),
            _request(asked, rules, field),
            has_own_deals,
            stored.date if stored and not format.has_open_field and games <= stored.games else date.today().isoformat(),
        )
        repeat_game = partial(_repeat_game, settings, rules, field, plan.schedule, repeat)
        yield Run(
            settings, format, pace, lineup, plan, manifest, repeat, repeat_game, executor, store, listener, notices
        )


def _rules(settings: Settings, format: Format, listener: Listener, catalog: Catalog | None) -> _Rules:
    seal = read_seal(settings.sealed, settings.beacon or "") if settings.sealed else None
    if ENGINE != "compiled" and catalog is None:
        listener.notice("the engine is interpreted, and about 100 times slower; reinstall with a C compiler")
    catalog = catalog or Catalog(settings.plugins)
    game = catalog.load_game(settings.game, settings.board, settings.options)
    game.check_playable()
    if settings.players:
        game.check_players(settings.players)
    is_judged = settings.adjust_luck and not settings.only
    judge = Meters(judge_files(settings.judge)).of(game).judge.version if is_judged else ""
    return _Rules(format, catalog, game, game_source_hashes(game, catalog.folders), judge, seal)


def _check_against_stored(settings: Settings, rules: _Rules) -> None:
    """Refuse settings that are not the stored run's, while no entry has yet been built or imported under them."""
    is_league = rules.format.has_open_field
    is_repeat = is_league and settings.expect
    if not settings.out or is_repeat or not (stored := stored_manifest(settings.out, is_league)):
        return
    if rules.seal:
        check_same_seal(rules.seal, stored.run_info.seal, settings.out)
    seed = stored.run_info.seed if settings.seed is None else settings.seed
    whole = replace(settings, seed=seed, sealed=None, beacon=None, players=settings.players or stored.schedule.seats)
    identity = identity_of(whole, rules.game, stored.run_info.labels, rules.judge)
    if differences := stored.differences_in_settings(identity, FREE_UNDER_ONLY if settings.only else ["--ring"]):
        if settings.only:
            raise DicecourtError(f"game {settings.only} would not be that of {settings.out}: {'; '.join(differences)}")
        raise DicecourtError(
            f"{settings.out} holds another {'league' if is_league else 'run'}: {'; '.join(differences)}"
        )


def _resolver(settings: Settings, rules: _Rules, listener: Listener) -> Resolver:
    own_files = settings.out, settings.log, settings.html, settings.sealed, settings.roster
    private = tuple(Path(os.path.abspath(path)) for path in own_files if path)
    confinement = sandbox.BuildSandbox(settings.memory * MEGABYTE) if settings.sandbox else None
    folder = Path(os.path.abspath(settings.folder))
    return Resolver(rules.game.name, rules.catalog, folder, listener.notice, private, confinement)


def _lineup(settings: Settings, rules: _Rules, entries: list[Entry], private: Sequence[Path]) -> Lineup:
    isolate = settings.isolate or settings.sandbox
    is_debugged = bool(settings.only) and not isolate
    limits = Limits(settings.move_time, settings.game_time, settings.memory * MEGABYTE, settings.load_seconds)
    lineup = Lineup(
        rules.game,
        tuple(entries),
        None if is_debugged else limits,
        isolate,
        settings.sandbox,
        rules.catalog.folders,
        tuple(private),
        clocks=(settings.move_time, settings.game_time),
        is_debugged=is_debugged,
        judge_files=() if settings.only else judge_files(settings.judge),
        luck_depth=settings.luck_depth,
    )
    return rules.format.hosting(lineup)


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


def _open_store(settings: Settings, format: Format, stack: contextlib.ExitStack, listener: Listener) -> Store | None:
    folder = settings.out
    if format.has_open_field and settings.expect:  # a repeat must not take the live league back
        if folder:
            listener.notice(f"--expect makes this a repeat, so {folder} is left as it is")
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="dicecourt-"))
    if not settings.only:
        kind = LeagueStore if format.has_open_field else RunStore
        return stack.enter_context(kind.for_writing(folder)) if folder else None
    if settings.seed is None and not folder and not settings.sealed:
        raise DicecourtError("--only repeats a game of a run, so it needs that run's --seed or --out")
    if not folder or (settings.seed is not None and not Path(folder, STORE_FILE).exists()):
        return None
    store = stack.enter_context(RunStore.for_reading(folder))
    if store.manifest is None and settings.seed is None:
        raise DicecourtError(f"{folder}: no run is stored here")
    return store


def _manifests_in(store: Store | None) -> list[Manifest]:
    """Return the store's manifests, oldest first."""
    if isinstance(store, LeagueStore):
        return [call.manifest for call in store.calls]
    return [store.manifest] if store and store.manifest else []


def _local_executor(settings: Settings, lineup: Lineup, listener: Listener) -> WorkerPool | InProcess:
    if lineup.is_debugged and any(map(lineup.shares_process, range(len(lineup.entries)))):
        return InProcess(lineup)
    jobs = settings.jobs
    available = cores()
    if jobs and jobs > available and not settings.scheduler:
        listener.notice(f"--jobs {jobs} exceeds the cores here ({available}), so bots may run out of time")
    return WorkerPool(lineup, jobs or available)


def _code_hash(rules: _Rules, labels: Sequence[str], hashes: Sequence[str], has_own_deals: bool) -> str:
    return code_hash_of(hashes, labels, rules.game.board_hash, rules.game_files, has_own_deals)


def _as_expected(settings: Settings, rules: _Rules, field: Field, stored: Manifest | None) -> tuple[Field, bool]:
    """Return the field with the hashes that it is known by, and whether it is a league's with its own deals.

    A league begun before release 1.3 has not, and the hash in its repeat command says so.
    """
    is_new_league = rules.format.has_open_field and not stored
    schemes = [True, False] if is_new_league else [bool(stored and stored.has_own_deals)]

    def expected_schemes(hashes: Sequence[str]) -> list[bool]:
        return [each for each in schemes if settings.expect == _code_hash(rules, field.labels, hashes, each)]

    field = with_known_hashes(field, stored, lambda hashes: bool(settings.expect and expected_schemes(hashes)))
    if settings.expect and not (schemes := expected_schemes(field.hashes)):
        raise DicecourtError(
            "a bot, the board or the game has changed since the run that this command repeats; "
            "leave out --expect to play them as they are now"
        )
    return field, schemes[0]


def _in_effect(
    settings: Settings, rules: _Rules, field: Field, stored: Manifest | None, listener: Listener
) -> Settings:
    """Return the settings as they apply to today's field."""
    references = [label for label in field.labels if label in settings.reference]
    anchor = settings.anchor if settings.anchor in field.labels else None
    settings = replace(settings, reference=references, anchor=anchor)
    return rules.format.for_field(settings, rules.game, len(field.labels), stored, listener)


def _plan(
    settings: Settings, rules: _Rules, field: Field, stored: Manifest | None, has_own_deals: bool, listener: Listener
) -> Plan:
    game = rules.game
    entrants = len(field.labels)
    seats = settings.players or (entrants if can_seat(game, entrants) else game.seats[0])
    game.check_players(seats)
    if seats > entrants:
        raise DicecourtError(f"a table of {seats} needs {seats} entrants, not {entrants}; a bot may enter twice")
    if stored and settings.seed is None:
        seed = stored.run_info.seed
    else:
        seed = rules.seal.seed(field.hashes) if rules.seal else given_or_random(settings.seed)
    if settings.sandbox and abs(seed) < 2**64:
        listener.notice("a sandboxed bot could guess a seed under 2^64; leave --seed out for a random one")
    schedule = Schedule(entrants, seats, seed, settings.gauntlet, settings.pairing, settings.mirror)
    schedule = rules.format.schedule(schedule, settings, field.labels, field.hashes if has_own_deals else [], stored)
    log_form = form_of(settings.log) if settings.log else ""
    return Plan(
        schedule,
        tuple(field.labels),
        tuple(field.entrants),
        settings.max_turns,
        "text" if rules.format.needs_transcripts else log_form,
        stand_in_for(rules.built_in, game) if settings.on_forfeit == "play-on" else None,
        judge=rules.judge,
    )


def can_seat(game: Game, players: int) -> bool:
    try:
        game.check_players(players)
    except DicecourtError:
        return False
    return True


def stand_in_for(built_in: list[type[Bot]], game: Game) -> type[CompiledBot]:
    compiled = {bot.name: bot for bot in built_in if plays(bot, game.name) and issubclass(bot, CompiledBot)}
    return compiled.get("greedy", compiled["random"])


def _repeat(
    settings: Settings, rules: _Rules, field: Field, has_own_deals: bool, is_part: bool = False
) -> "partial[str]":
    is_league = rules.format.has_open_field
    has_own_board = settings.board and str(settings.board) not in rules.game.boards
    built_in = rules.built_in
    can_change = rules.game_files or has_own_board or any(entry.bot not in built_in for entry in field.entries)
    expect = _code_hash(rules, field.labels, field.hashes, has_own_deals) if can_change or is_league else None
    bots = bot_words(field, rules.catalog, with_labels=bool(field.skipped) or is_league or is_part)
    on_forfeit = settings.on_forfeit if is_league else None
    return partial(settings.repeat_command, bots, seed=settings.seed, expect=expect, on_forfeit=on_forfeit)


def _repeat_game(
    settings: Settings,
    rules: _Rules,
    field: Field,
    schedule: Schedule,
    repeat: "partial[str]",
    number: int,
    among: int = 0,
) -> str:
    """With `among`, the game is of a run of only the first so many entrants.

    Under `--settle` a game's table follows from all the games before it, so the command names that table alone.
    """
    if among:
        repeat = _repeat(settings, rules, field.of(range(among)), has_own_deals=False)
    if schedule.settling:
        deal = (number - 1) // schedule.seats
        table = field.of(sorted(next(schedule.seatings(range(deal, deal + 1)))))
        alone = replace(settings, settle=None, margin=SETTINGS["margin"].default, anchor=None, reference=[])
        repeat = _repeat(alone, rules, table, has_own_deals=False, is_part=True)
    return repeat(only=number)


def _run_info(settings: Settings, rules: _Rules, field: Field, command: str, seal: Seal | None) -> RunInfo:
    assert settings.seed is not None
    sources = [entry.source for entry in field.entries]
    references = list(settings.reference)
    return RunInfo(
        rules.game.name, settings.seed, field.labels, sources, field.skipped, command, field.hashes, seal, references
    )


def _released_hashes(field: Field, stored: Manifest | None) -> dict[str, str]:
    """Return the entries' hashes in format 1, which are kept to compare with a shard that is still in it."""
    if stored and not stored.code:
        return {label: entry.released_fingerprint() for label, entry in zip(field.labels, field.entries, strict=True)}
    return stored.sources if stored else {}


def _code(settings: Settings, rules: _Rules, field: Field, earlier: Sequence[Manifest]) -> Code:
    entries = dict(zip(field.labels, field.entries, strict=True))
    if settings.from_ and (heats := stored_manifest(settings.from_)):
        earlier = [heats, *earlier]
    for label, entry in entries.items():
        _check_is_same_kind(label, entry, earlier)
    data = {label: _data_of(label, entry, earlier) for label, entry in entries.items()}
    return Code(
        {label: entry.digest for label, entry in entries.items()},
        {label: dict(entry.bundle.files) for label, entry in entries.items()},
        dict(rules.game.options),
        rules.game_files,
        {label: files for label, files in data.items() if files},
    )


def _check_is_same_kind(label: str, entry: Entry, earlier: Sequence[Manifest]) -> None:
    """Refuse to pass a user's games to a built-in bot. Up to release 1.2, `champion` could mean the user's folder."""
    if not is_compiled(entry.bot):
        return
    for manifest in earlier:
        had_files = manifest.code and manifest.code.files.get(label)
        if had_files and manifest.run_info.sources_by_label().get(label) == entry.source:
            raise DicecourtError(
                f"{entry.source} now means the built-in bot, but the stored games are of your own; "
                f"name the bots again, with {label}=./{entry.source} for a folder"
            )


def _data_of(label: str, entry: Entry, earlier: Sequence[Manifest]) -> dict[str, str]:
    """Return the hashes of the data that a lone file names, and refuse data that has changed.

    A lone file's own hash leaves out its data, so that is recorded when it first plays.
    """
    data = entry.data_hashes()
    for manifest in earlier:
        if manifest.request and manifest.code and manifest.code.digests.get(label) == entry.digest:
            recorded = manifest.code.data.get(label, {})
            if changed := [name for name, digest in recorded.items() if data.get(name) != digest]:
                raise DicecourtError(
                    f"{label} names {listing(changed, 'and', 5)}, which has changed since its games were stored; "
                    f"put that back, or to make it a new entry whenever its data changes, {OWN_FOLDER}"
                )
            return recorded
    return data


def _request(asked: Settings, rules: _Rules, field: Field) -> Request:
    """Return the request to store. A final keeps its finalists, since the run that they came from may go on."""
    start = os.path.relpath(Path.cwd(), Path(asked.out).resolve()) if asked.out else None
    if asked.top:
        kept = {name: value for name, value in asked.kept().items() if name != "roster"}
        return Request(bot_words(field, rules.catalog, with_labels=True), kept, start)
    return Request(given_words(asked.bots), asked.kept(), start)
