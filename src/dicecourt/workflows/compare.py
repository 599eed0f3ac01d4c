"""Is a new bot stronger than an old one? Plays only until a sequential test can tell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any

from dicecourt.core.bot import Bot
from dicecourt.execution.jobs import Plan, play_deals
from dicecourt.scheduling import outcomes
from dicecourt.scheduling.outcomes import OUTCOME, Batch
from dicecourt.scheduling.schedule import rotated
from dicecourt.scheduling.seeds import given_or_random
from dicecourt.statistics.intervals import elo_interval, score_interval
from dicecourt.statistics.sequential import SequentialTest
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.setup import Listener, Tournament, Warner

_ONLY_FOR_RUN = ("games", "log", "gauntlet", "only", "strict", "skip_broken", "out", "shard", "scheduler", "html")


@dataclass(frozen=True)
class Gate:
    elo0: float | None = None  # default: 0, or -10 with `no_worse`
    elo1: float | None = None  # default: 10, or 0
    alpha: float = 0.05
    beta: float = 0.05
    max_games: int = 100_000
    no_worse: bool = False

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = (-10, 0) if self.no_worse else (0, 10)
        return low if self.elo0 is None else self.elo0, high if self.elo1 is None else self.elo1

    def __post_init__(self) -> None:
        if not -2000 <= self.bounds[0] < self.bounds[1] <= 2000:
            raise DicecourtError("--elo0 must be below --elo1, and both within -2000 to 2000")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise DicecourtError("--alpha and --beta lie between 0 and 0.5")
        if not 1 <= self.max_games <= 10**12:
            raise DicecourtError(f"--max-games takes a whole number from 1, not {self.max_games}")


@dataclass(frozen=True)
class Comparison:
    """The fields are the keys of `--format json`."""

    verdict: str
    passed: bool | None  # None if undecided
    game: str
    new: str
    old: str
    seed: str
    games: int
    forfeits: int  # by the new bot; any fails the gate
    score: float
    elo: float
    elo_low: float
    elo_high: float
    elo0: float
    elo1: float
    llr: float
    llr_low: float
    llr_high: float


def compare_bots(game: str, new: str | type[Bot], old: str | type[Bot], **settings: Any) -> Comparison:
    """The keywords are the long options of `dicecourt compare`; docs/python.md lists them."""
    return compare(game, new, old, Warner(), **settings)


def compare(game: str, new: str | type[Bot], old: str | type[Bot], listener: Listener, **given: Any) -> Comparison:
    gate = Gate(**{field.name: given.pop(field.name) for field in fields(Gate) if field.name in given})
    if unusable := [key for key in _ONLY_FOR_RUN if key in given]:
        raise TypeError(f"compare_bots() does not take {unusable[0]}")
    seats = given.pop("players", None) or 2
    bots = [new, *[old] * min(max(seats - 1, 1), 99)]
    tournament = Tournament(Settings(game, bots, players=seats, mirror=True, **given), listener)
    test, seed = SequentialTest(*gate.bounds, gate.alpha, gate.beta, seats), tournament.settings.seed
    passed, forfeits = None, 0
    with tournament.crew() as crew:
        plan = tournament.plan(given_or_random(seed))
        deals = range(max(1, gate.max_games // seats))
        listener.begin(len(deals) * seats, plan.schedule.seed)
        for score, forfeits in _new_bots_deals(tournament, plan, play_deals(crew, plan, deals)):
            passed = test.add(score)
            if forfeits or passed is not None:
                passed = False if forfeits else passed
                break
    tournament.wind_up()
    verdicts = {True: "no worse", False: "worse"} if gate.no_worse else {True: "stronger", False: "not stronger"}
    return Comparison(
        "undecided" if passed is None else verdicts[passed],
        passed,
        tournament.game.name,
        plan.labels[0],
        plan.labels[1],
        str(plan.schedule.seed),
        test.deals.total() * seats,
        forfeits,
        score_interval(test.deals).value,
        *elo_interval(test.deals, seats),
        *gate.bounds,
        test.llr,
        test.lower,
        test.upper,
    )


def _new_bots_deals(tournament: Tournament, plan: Plan, batches: Iterable[Batch]) -> Iterator[tuple[float, int]]:
    """Its points a game and its forfeits, deal by deal in order."""
    seats = plan.schedule.seats
    for batch in batches:
        played = OUTCOME.iter_unpack(batch.outcomes)
        for deal in batch.deals:
            seating, points, forfeits = plan.schedule.seating(deal), 0, 0
            for rotation in range(seats):
                ending, seat = next(played)[0], rotated(seating, rotation).index(0)
                points += outcomes.shares(ending, seats)[seat]
                forfeit = outcomes.forfeit_in(ending)
                forfeits += forfeit is not None and forfeit[0] == seat
            tournament.show([each for each in batch.incidents if (each.game - 1) // seats == deal], plan)
            yield points / (outcomes.point(seats) * seats), forfeits
        tournament.listener.advance(len(batch.deals) * seats)
