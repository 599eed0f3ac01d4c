"""Measures the luck of a log's games again, as its run did."""

from collections.abc import Iterator
from functools import partial

from dicecourt.analysis.judges import OWN, Meters
from dicecourt.analysis.luck import LuckMeter
from dicecourt.core.game import Game
from dicecourt.referee.replayer import Replayer, Visitor
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError
from dicecourt.support.parallel import map_in_order
from dicecourt.support.words import quoted
from dicecourt.tournament.results.standings import RunSetup
from dicecourt.tournament.schedule.tally import whole_luck


def why_not_recomputed(setup: RunSetup, game: Game, meters: Meters) -> str:
    """Say why the run's luck cannot be measured again, or return "" if these meters have its judge.

    An author's judge that is not the run's is an error.
    """
    if not (setup.judge or meters.files):
        return "the results name no judge"
    if setup.judge and setup.judge.startswith(OWN) and not meters.files:
        return "the run had a judge of its own; give its file with --judge"
    ours = meters.of(game).judge.version
    theirs = quoted(setup.judge, 80) if setup.judge else "none"
    if meters.files and ours != setup.judge:
        raise DicecourtError(f"--judge: this judge is {ours}, and the run had {theirs}")
    return "" if ours == setup.judge else f"they come from the judge {theirs}, and this release has {ours}"


def luck_in(games: list[Passage], rulebook: Rulebook, meters: Meters, jobs: int | None) -> Iterator[int]:
    """Yield each seat's luck in each of these games, which have been found legal and seeded."""
    for luck in map_in_order(partial(_luck_of, rulebook, meters), iter(games), jobs, "verification", ahead=8):
        yield from luck


def _luck_of(rulebook: Rulebook, meters: Meters, passage: Passage) -> list[int]:
    follower = _Follower(meters)
    names = RefereedGame(passage, rulebook, follower).heading.names
    return whole_luck(follower.meter.total if follower.meter else [0.0] * len(names))  # a forfeit may come first


class _Follower(Visitor):
    def __init__(self, meters: Meters) -> None:
        self._meters = meters
        self.meter: LuckMeter | None = None

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        if self.meter is None:
            self.meter = self._meters.of(replayer.record.game)
            self.meter.begin(replayer.state, replayer.record.seed or 0)
        self.meter.note(replayer.state, code)
