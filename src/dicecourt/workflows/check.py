"""Judging many files, on many cores, with the faults in file order."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dicecourt.referee.repeats import Mark, RepeatFinder, digest_of
from dicecourt.referee.results import CheckResult
from dicecourt.referee.stream import GameStream
from dicecourt.referee.verdicts import JudgedGame
from dicecourt.support.errors import DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.transcripts.read.files import OnRead
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workflows.parallel import map_in_order

_BUNDLE_CHARACTERS = 1 << 19
_MOST_WARNINGS = 100
_Part = tuple[CheckResult, list[Mark]]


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
    checker = Checker(as_list(board), options, as_list(plugins), require_seed, explain, keep_going)
    for part in checker.stream(as_list(paths), jobs):
        total.add(part)
    return total


class Checker:
    def __init__(
        self,
        boards: Sequence[str],
        options: Mapping[str, int | str] | None,
        plugins: Sequence[str],
        require_seed: bool,
        explain: bool,
        keep_going: bool = False,
        quiet: bool = False,
    ) -> None:
        self.arguments = boards, options, plugins, require_seed, explain, keep_going
        self.rulebook = Rulebook(boards, options, plugins, require_seed, quiet)
        self.games = GameStream(self.rulebook, keep_going=keep_going)
        self.explain = explain

    def __reduce__(self) -> tuple[Any, ...]:
        return Checker, (*self.arguments, True)

    def stream(self, paths: Sequence[str], jobs: int | None, on_read: OnRead = None) -> Iterator[CheckResult]:
        """The results, a part at a time."""
        repeats, warned = RepeatFinder(), set[str]()
        bundles = _bundles(passages_in(paths, self.rulebook, on_read, in_blocks=True))
        for result, marks in map_in_order(self.judge, bundles, jobs, "check", ahead=2):
            repeats.note(marks)
            _warn_once(result, warned)
            yield result
        repeats.finish()

    def judge(self, bundle: list[Passage | str]) -> _Part:
        result = CheckResult()
        marks: list[Mark] = []
        for passage in bundle:
            if isinstance(passage, str):
                result.errors.append(passage)
                continue
            for game in self.games.in_passage(passage):
                if isinstance(game, str):
                    result.errors.append(game)
                    continue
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
                    marks.append((digest_of(replayer.record), game.file, game.line))
        return result, marks

    def _count(self, judged: JudgedGame, result: CheckResult) -> None:
        faults = judged.faults(self.explain)
        if faults and judged.source.cut and faults[0].rule in ("G2", "G5"):  # for want of the text that is lost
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
    """Workers cannot warn the user, so their warnings come with their results."""
    found, part.warnings = part.warnings, []
    for place, message in found:
        if message not in warned and len(warned) < _MOST_WARNINGS:
            warned.add(message)
            part.warnings.append((place, message))
            warnings.warn(f"{place}: {message}", DicecourtWarning, stacklevel=2)


def _bundles(passages: Iterable[Passage | str]) -> Iterator[list[Passage | str]]:
    bundle: list[Passage | str] = []
    size = 0
    for passage in passages:
        bundle.append(passage)
        size += 200 + len(passage if isinstance(passage, str) else passage.text)
        if size > _BUNDLE_CHARACTERS:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle
