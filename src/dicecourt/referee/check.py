"""The `check` command: referees many files on many cores, and gives the faults in the order of the files."""

import struct
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dicecourt.referee.repeats import RepeatFinder, digest_of, with_seed
from dicecourt.referee.stream import CleanGames, GameStream
from dicecourt.referee.transcripts.files import OnRead
from dicecourt.referee.transcripts.passages import Block, Passage, UnreadableFile
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import CheckResult, RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.parallel import map_in_order

_BUNDLE_CHARACTERS = 1 << 19
_MAX_WARNINGS = 100
_MAX_REPEATS_NAMED = 10
_MAX_GAMES_REMEMBERED = 400_000  # so that memory does not grow with the log

_Bundle = list[Passage | Block | UnreadableFile]  # what a worker is sent at one time
_Seeded = tuple[str, bytearray]  # a file, and the line and digest of some of its seeded games
_LINE_AND_DIGEST = struct.Struct("2Q")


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
    allow_rulings: bool = False,
) -> CheckResult:
    """Referee every game in these files and folders. `jobs=None` uses all cores.

    With `allow_rulings`, a game whose only faults end in `stands` is legal, and is counted in `ruled`.
    """
    total = CheckResult()
    checker = Checker(
        Rulebook(as_list(board), options, as_list(plugins), require_seed), explain, keep_going, allow_rulings
    )
    for part in checker.stream(as_list(paths), jobs):
        total.add(part)
    return total


class Checker:
    def __init__(
        self, rulebook: Rulebook, explain: bool, keep_going: bool = False, allow_rulings: bool = False
    ) -> None:
        self.games = GameStream(rulebook, keep_going=keep_going, allow_rulings=allow_rulings)
        self.explain = explain

    def __reduce__(self) -> tuple[Any, ...]:
        """Have each worker process make a scanner of its own."""
        return Checker, (self.games.rulebook, self.explain, self.games.keep_going, self.games.allow_rulings)

    def stream(self, paths: Sequence[str], jobs: int | None, on_read: OnRead = None) -> Iterator[CheckResult]:
        """Yield the results a part at a time, in the order of the files."""
        finder = RepeatFinder(_MAX_GAMES_REMEMBERED)
        repeats = 0
        warned: set[str] = set()
        bundles = _bundles(self.games.parts_of(paths, on_read))
        for result, seeded in map_in_order(self._check_bundle, bundles, jobs, "check", ahead=2):
            for file, games in seeded:
                for line, first in finder.repeats_among(games, file):
                    repeats += 1
                    if repeats <= _MAX_REPEATS_NAMED:
                        _warn(f"{file}:{line}: this game repeats {first}, with the same seed, players and events")
            _warn_once(result, warned)
            yield result
        if repeats > _MAX_REPEATS_NAMED:
            _warn(f"{repeats:,} games in all repeat an earlier one; the first {_MAX_REPEATS_NAMED} are named")
        if finder.games > _MAX_GAMES_REMEMBERED + 1:
            _warn(f"only repeats of the first {_MAX_GAMES_REMEMBERED:,} seeded games were looked for")

    def _check_bundle(self, bundle: _Bundle) -> tuple[CheckResult, list[_Seeded]]:
        """Return the verdicts on a bundle, and its seeded games, among which the caller looks for repeats."""
        result = CheckResult()
        seeded: list[_Seeded] = []

        def add_error(error: DicecourtError) -> None:
            result.errors.append(str(error))

        for part in bundle:
            for games in self.games.in_part(part, add_error):
                if isinstance(games, CleanGames):
                    _count_clean(games, result)
                    seeded.append((games.block.file, games.seeded_places))
                else:
                    self._count(games, result)
                    if place := _seeded_place(games):
                        seeded.append((games.source.file, place))
        return result, seeded

    def _count(self, refereed: RefereedGame, result: CheckResult) -> None:
        faults = refereed.faults(self.explain)
        if faults and refereed.source.cut and faults[0].rule in ("G2", "G5"):
            return  # the fault may only be that the file broke off
        result.warnings += refereed.warnings()
        result.games += 1
        result.events += refereed.replayer.events if refereed.replayer else 0
        if faults:
            result.illegal += 1
            result.faults += faults
        elif refereed.replayer:
            result.legal += 1
            result.unfinished += refereed.replayer.result() == "unfinished"
            result.incomplete += refereed.completion is not None
            rulings = refereed.rulings(self.explain)
            result.seed_verified += refereed.heading.seed is not None and not rulings
            result.trusted += refereed.replayer.is_on_trust
            result.ruled += bool(rulings)
            result.rulings += rulings


def _count_clean(games: CleanGames, result: CheckResult) -> None:
    result.games += len(games.templates)
    result.legal += len(games.templates)
    result.events += games.events
    result.unfinished += games.unfinished
    result.seed_verified += games.seeded


def _seeded_place(game: RefereedGame) -> bytearray | None:
    """Return the game's line and digest, packed as `CleanGames.seeded_places` is, or None if it has no seed."""
    if game.replayer is None or game.replayer.record.seed is None:
        return None
    high, low = divmod(game.replayer.record.seed, 2**64)
    digest = with_seed(digest_of(game.replayer.record), low, high)
    return bytearray(_LINE_AND_DIGEST.pack(game.source.line, digest))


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


def _bundles(parts: Iterable[Passage | Block | UnreadableFile]) -> Iterator[_Bundle]:
    bundle: _Bundle = []
    size = 0
    for part in parts:
        bundle.append(part)
        size += 200  # so that a bundle of tiny parts has an end too
        if isinstance(part, Passage):
            size += len(part.text)
        elif isinstance(part, Block):
            size += len(part.data)
        if size > _BUNDLE_CHARACTERS:
            yield bundle
            bundle = []
            size = 0
    if bundle:
        yield bundle
