"""The `check` command: judges many files on many cores, and gives the faults in the order of the files."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dicecourt.referee.repeats import RepeatFinder, digest_of
from dicecourt.referee.stream import GameStream
from dicecourt.referee.verdicts import CheckResult, JudgedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.transcripts.files import OnRead, passages_and_errors_in
from dicecourt.transcripts.passages import Passage, UnreadableFile
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workflows.parallel import map_in_order

_BUNDLE_CHARACTERS = 1 << 19
_MAX_WARNINGS = 100
_MAX_REPEATS_NAMED = 10
_MAX_GAMES_REMEMBERED = 400_000  # so that memory does not grow with the log

_Bundle = list[Passage | UnreadableFile]  # what a worker is sent at one time
_Seeded = tuple[int, str, int]  # a seeded game's digest, file and line


def check_transcripts(
    paths: Paths,
    *,
    board: Paths = (),
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
    require_seed: bool = False,
    explain: bool = False,
    jobs: int | None = 1,
    keep_going: bool = False,
) -> CheckResult:
    """Judge every game in these files and folders. `jobs=None` uses all cores."""
    total = CheckResult()
    checker = Checker(Rulebook(as_list(board), options, as_list(plugins), require_seed), explain, keep_going)
    for part in checker.stream(as_list(paths), jobs):
        total.add(part)
    return total


class Checker:
    def __init__(self, rulebook: Rulebook, explain: bool, keep_going: bool = False) -> None:
        self.games = GameStream(rulebook, keep_going=keep_going)
        self.explain = explain

    def __reduce__(self) -> tuple[Any, ...]:
        """Each worker process makes a compiled reader of its own."""
        return Checker, (self.games.rulebook, self.explain, self.games.keep_going)

    def stream(self, paths: Sequence[str], jobs: int | None, on_read: OnRead = None) -> Iterator[CheckResult]:
        """Yield the results a part at a time, in the order of the files."""
        finder = RepeatFinder(_MAX_GAMES_REMEMBERED)
        repeats = 0
        warned: set[str] = set()
        bundles = _bundles(passages_and_errors_in(paths, self.games.rulebook, on_read, in_blocks=True))
        for result, seeded in map_in_order(self.judge, bundles, jobs, "check", ahead=2):
            for digest, file, line in seeded:
                if first := finder.earlier_place(digest, file, line):
                    repeats += 1
                    if repeats <= _MAX_REPEATS_NAMED:
                        _warn(f"{file}:{line}: this game repeats {first}, with the same seed, players and events")
            _warn_once(result, warned)
            yield result
        if repeats > _MAX_REPEATS_NAMED:
            _warn(f"{repeats:,} games in all repeat an earlier one; the first {_MAX_REPEATS_NAMED} are named")
        if finder.games > _MAX_GAMES_REMEMBERED + 1:
            _warn(f"only repeats of the first {_MAX_GAMES_REMEMBERED:,} seeded games were looked for")

    def judge(self, bundle: _Bundle) -> tuple[CheckResult, list[_Seeded]]:
        result = CheckResult()
        seeded: list[_Seeded] = []

        def add_error(error: DicecourtError) -> None:
            result.errors.append(str(error))

        for passage in bundle:
            if isinstance(passage, UnreadableFile):
                add_error(passage)
                continue
            for game in self.games.in_passage(passage, add_error):
                replayer = game.replayer
                if game.judged:
                    self._count(game.judged, result)
                elif replayer:
                    result.games += 1
                    result.legal += 1
                    result.events += replayer.events
                    result.unfinished += replayer.record.result == "unfinished"
                    result.seed_verified += replayer.record.seed is not None
                if replayer and replayer.record.seed is not None:
                    seeded.append((digest_of(replayer.record), game.file, game.line))
        return result, seeded

    def _count(self, judged: JudgedGame, result: CheckResult) -> None:
        faults = judged.faults(self.explain)
        if (
            faults and judged.source.cut and faults[0].rule in ("G2", "G5")
        ):  # the fault may only be that the file broke off
            return
        result.warnings += judged.warnings()
        result.games += 1
        result.events += judged.replayer.events if judged.replayer else 0
        if faults:
            result.illegal += 1
            result.faults += faults
        elif judged.replayer:
            result.legal += 1
            result.unfinished += judged.replayer.result() == "unfinished"
            result.incomplete += judged.completion is not None
            result.seed_verified += judged.heading.seed is not None


def _warn_once(part: CheckResult, warned: set[str]) -> None:
    """Give each kind of warning once. Workers cannot warn the user, so their warnings come with their results."""
    found = part.warnings
    part.warnings = []
    for place, message in found:
        if message not in warned and len(warned) < _MAX_WARNINGS:
            warned.add(message)
            part.warnings.append((place, message))
            _warn(f"{place}: {message}")


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=2)


def _bundles(passages: Iterable[Passage | UnreadableFile]) -> Iterator[_Bundle]:
    bundle: _Bundle = []
    size = 0
    for passage in passages:
        bundle.append(passage)
        size += 200 + (len(passage.text) if isinstance(passage, Passage) else 0)
        if size > _BUNDLE_CHARACTERS:
            yield bundle
            bundle = []
            size = 0
    if bundle:
        yield bundle
