"""From settings to a plan that can be played: what `run`, `compare` and `test-bot` share."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from dicecourt.analysis.judges import judge_of
from dicecourt.catalog import BUILT_IN, Catalog
from dicecourt.core.bot import Bot, CompiledBot, plays
from dicecourt.core.engine.player import Forfeit
from dicecourt.core.engine.state import ENGINE
from dicecourt.entries.entry import Entry
from dicecourt.entries.labels import choose_labels, clashes
from dicecourt.entries.resolving import Resolver
from dicecourt.hosting.limits import Limits
from dicecourt.hosting.lineup import Lineup
from dicecourt.hosting.loading import is_compiled, load_here
from dicecourt.schedule.outcomes import Incident
from dicecourt.schedule.seals import read_seal
from dicecourt.schedule.tables import Schedule
from dicecourt.support.errors import DicecourtError
from dicecourt.support.processes import cores
from dicecourt.tournament.forfeit_notices import ForfeitNotices
from dicecourt.tournament.game_source import game_source_hashes
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.repeat_command import code_hash, entrant_word, repeat_command
from dicecourt.tournament.settings import Settings
from dicecourt.workers.bot_output import with_later_lines_labelled
from dicecourt.workers.jobs import Plan
from dicecourt.workers.pool import WorkerPool

if TYPE_CHECKING:
    from dicecourt.workers.in_process import InProcess

Loader = Callable[[int], str | Forfeit]


class Tournament:
    def __init__(self, settings: Settings, listener: Listener, catalog: Catalog | None = None) -> None:
        self.settings, self.listener = settings, listener
        self.seal = read_seal(settings.sealed, settings.beacon or "") if settings.sealed else None
        self.catalog = catalog or Catalog(settings.plugins)
        self.game = self.catalog.load_game(settings.game, settings.board, settings.options)
        self.game_files = game_source_hashes(self.game, self.catalog.folders)
        self.judge = judge_of(self.game).version if settings.adjust_luck and not settings.only else ""
        self.broken: dict[int, tuple[str, str]] = {}  # by place on the command line: the entrant, and the cause
        self.places: list[int] = []  # of each entry of the lineup
        self.lineup = self._build_lineup()
        self.entrants: list[int] = []  # the entries that loaded
        self.labels: list[str] = []
        self.forfeit_notices = ForfeitNotices(listener, settings.strict)
        if settings.players:
            self.game.check_players(settings.players)
        if ENGINE != "compiled" and catalog is None:
            listener.notice("the engine is interpreted, and about 100 times slower; reinstall with a C compiler")

    def _build_lineup(self) -> Lineup:
        settings, entries = self.settings, []
        own_files = settings.out, settings.log, settings.html, settings.sealed
        private = tuple(Path(os.path.abspath(path)) for path in own_files if path)
        folder = Path(os.path.abspath(settings.folder))
        # Kept, because the entries' copies are removed with it.
        self._resolver = Resolver(self.game.name, self.catalog, folder, self.listener.notice, private, settings.sandbox)
        for place, given in enumerate(settings.bots):
            try:
                entries.append(self._resolver.resolve(given))
                self.places.append(place)
            except DicecourtError as error:
                self.broken[place] = str(given), str(error)
        isolate = settings.isolate or settings.sandbox
        limits = Limits.of_flags(settings.move_time, settings.game_time, settings.memory, settings.load_time)
        return Lineup(
            self.game,
            tuple(entries),
            None if settings.only and not isolate else limits,
            isolate,
            settings.sandbox,
            self.catalog.folders,
            private,
            (settings.move_time, settings.game_time),
        )

    @contextlib.contextmanager
    def worker_pool(self) -> Iterator[WorkerPool]:
        """Workers, with the entrants loaded and labelled."""
        if self.settings.sandbox:
            from dicecourt.hosting.sandbox import check_available

            check_available(self.lineup.host_settings)
        jobs, available = self.settings.jobs, cores()
        if jobs and jobs > available and not self.settings.scheduler:
            self.listener.notice(f"--jobs {jobs} exceeds the cores here ({available}), so bots may run out of time")
        with WorkerPool(self.lineup, jobs or available) as pool:
            self._admit(pool.load)
            yield pool

    @contextlib.contextmanager
    def in_process(self) -> Iterator["InProcess"]:
        """Like `worker_pool`, but in this process, where a debugger works."""
        from dicecourt.workers.in_process import InProcess

        with InProcess(self.lineup) as executor:
            self._admit(executor.load)
            yield executor

    def _admit(self, load: Loader) -> None:
        names = []
        for index, entry in enumerate(self.lineup.entries):
            name = self._load_built_in(entry) if is_compiled(entry.bot) else load(index)
            if isinstance(name, Forfeit):
                self.broken[self.places[index]] = entry.source, name.detail
            else:
                self.entrants.append(index)
                names.append(name)
        problems = [
            with_later_lines_labelled(source, f"{source} cannot be loaded: {cause}")
            for _, (source, cause) in sorted(self.broken.items())
        ]
        challenger_is_broken = self.settings.gauntlet and 0 in self.broken
        if problems and (not self.settings.skip_broken or len(names) < 2 or challenger_is_broken):
            raise DicecourtError("\n".join(problems))
        for problem in problems:
            self.listener.notice(f"{problem}; playing on without it")
        self.labels = choose_labels(self.entries, names)
        for clash in clashes(self.entries, self.labels):
            self.listener.notice(clash)

    def _load_built_in(self, entry: Entry) -> str | Forfeit:
        try:
            return load_here(entry, self.game)[1]
        except Forfeit as forfeit:
            return forfeit

    @property
    def entries(self) -> list[Entry]:
        return [self.lineup.entries[index] for index in self.entrants]

    def plan(self, seed: int, log_form: str = "") -> Plan:
        settings, entrants = self.settings, len(self.entrants)
        seats = settings.players or (entrants if self.can_seat(entrants) else self.game.seats[0])
        self.game.check_players(seats)
        if seats > entrants:
            raise DicecourtError(f"a table of {seats} needs {seats} entrants, not {entrants}; a bot may enter twice")
        if settings.sandbox and abs(seed) < 2**64:
            self.listener.notice("a sandboxed bot could guess a seed under 2^64; leave --seed out for a random one")
        pairing = settings.pairing and not settings.sandbox
        schedule = Schedule(entrants, seats, seed, settings.gauntlet, pairing, settings.mirror)
        return Plan(
            schedule,
            tuple(self.labels),
            tuple(self.entrants),
            settings.max_turns,
            log_form,
            self._stand_in(),
            judge=self.judge,
        )

    def _stand_in(self) -> type[CompiledBot] | None:
        if self.settings.on_forfeit == "share":
            return None
        offered = [bot for bot in self._built_in_bots() if plays(bot, self.game.name)]
        compiled = {bot.name: bot for bot in offered if issubclass(bot, CompiledBot)}
        return compiled.get("greedy", compiled["random"])

    def _built_in_bots(self) -> list[type[Bot]]:
        return [bot for bot, origin in self.catalog.offers(self.game.name).bots if origin == BUILT_IN]

    def storing(self, plan: Plan) -> Plan:
        """The plan for games that go into a store: it keeps the transcripts that could not be played again."""
        is_usual_game = not (self.game_files or self.settings.board)
        if plan.log_form or (is_usual_game and not self.lineup.can_print):
            return plan
        return replace(plan, log_form="text", log_is_optional=True)

    def can_seat(self, players: int) -> bool:
        try:
            self.game.check_players(players)
        except DicecourtError:
            return False
        return True

    def show(self, incidents: Iterable[Incident], plan: Plan) -> None:
        self.forfeit_notices.show(incidents, plan, self.command_for, bool(self.settings.sandbox or self.seal))

    def command_for(self, incident: Incident, plan: Plan) -> str:
        return self.command(plan, only=incident.game)

    def command(self, plan: Plan, **extent: int | str) -> str:
        """It names only those that played, and holds any code or board that can be edited to what it was."""
        bots = []
        for index, entry, label in zip(self.entrants, self.entries, self.labels, strict=True):
            is_class = not isinstance(self.settings.bots[self.places[index]], str)
            bots.append(entrant_word(entry, label if self.broken else entry.label, is_class, self.catalog))
        built_in = self._built_in_bots()
        has_own_board = self.settings.board and str(self.settings.board) not in self.game.boards
        if self.game_files or has_own_board or any(entry.bot not in built_in for entry in self.entries):
            extent["expect"] = self.code_hash
        return repeat_command(self.settings, bots, seed=plan.schedule.seed, **extent)

    @cached_property
    def code_hash(self) -> str:
        return code_hash(self.entries, self.labels, self.game, self.game_files)
