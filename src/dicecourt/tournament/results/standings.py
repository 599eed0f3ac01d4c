"""A run's results: its standings, and enough about the run to rebuild them from its log."""

import hashlib
import itertools
import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from dicecourt.core.engine.player import REASONS
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted, quoted, suggestion
from dicecourt.tournament.results.adjusted import adjusted_figures
from dicecourt.tournament.schedule.outcomes import OUTCOME, Thinking, add_thinking, forfeits_in, point, shares
from dicecourt.tournament.schedule.seals import Seal
from dicecourt.tournament.schedule.tables import Schedule, rotated
from dicecourt.tournament.schedule.tally import Batch, Tally, adjusted_deals
from dicecourt.tournament.statistics.intervals import flips_worth, score_interval
from dicecourt.tournament.statistics.ratings import connected_groups, fit_ratings

if TYPE_CHECKING:
    from dicecourt.tournament.results.gates import Comparison


SETUP_VERSIONS = 1, 2  # 2 is a league whose tables have their own deals, which an earlier release would misread


@dataclass(frozen=True, kw_only=True)
class RunSetup:
    """The fields are the keys of `setup` in the JSON. One that is added later needs a default."""

    version: int = 1
    kind: Literal["run", "league"]
    labels: list[str]  # in the schedule's order
    seats: int
    games: int  # asked for, in all shards together
    pairing: bool
    mirror: bool
    gauntlet: bool
    shard: tuple[int, int]
    only: int | None  # from 1
    max_turns: int
    on_forfeit: Literal["share", "play-on"]
    board_hash: str
    options: dict[str, str]  # those that are not the game's defaults
    game_files: dict[str, str]  # the hash of each source file of a plugin's game
    move_time: float
    game_time: float
    load_time: float | None  # release 1.0 did not store it
    memory: int
    isolate: bool
    anchor: str | None = None
    seal: Seal | None = None
    judge: str | None = None  # its version, under --adjust-luck
    references: list[str] = field(default_factory=list)  # the labels of those that are rated but take no place
    ring: bool = False

    @property
    def has_own_deals(self) -> bool:
        return self.version >= 2


ADJUSTED_HEADERS = ("adjusted score", "95%", "adjusted elo", "95%")


@dataclass(frozen=True)
class Standing:
    """One entrant's row of the standings."""

    name: str
    source: str
    games: int
    wins: int
    draws: int
    forfeits: int
    score: float  # points a game
    score_low: float
    score_high: float
    elo: float
    elo_low: float
    elo_high: float
    mean_time: float  # seconds a decision
    longest_time: float
    forfeit_reasons: dict[str, int]
    entry_hash: str = ""  # empty in a run that release 1.0 stored
    rank: int | None = 0  # from 1; those who tie share one, and the next is skipped. None for a reference bot
    # With the luck taken out, under --adjust-luck.
    adjusted_score: float | None = None
    adjusted_low: float | None = None
    adjusted_high: float | None = None
    adjusted_elo: float | None = None
    adjusted_elo_low: float | None = None
    adjusted_elo_high: float | None = None
    rival_forfeits: int | None = None  # games whose point it shared because of one. Release 1.1 did not count them
    mean_cpu_time: float | None = None  # as `mean_time`, but hardly swayed by load. Release 1.1 did not store it


@dataclass(frozen=True)
class Pair:
    """The games that two entrants shared, and the points that each took there."""

    a: str
    b: str
    games: int
    a_points: float
    b_points: float


@dataclass(frozen=True)
class Skipped:
    """An entrant that could not be loaded, and why."""

    source: str
    cause: str
    label: str = ""  # if the organiser gave it one


@dataclass(frozen=True)
class Ruling:
    """An appeal that the organiser of a league allowed."""

    label: str
    reason: str
    time: str  # ISO 8601, in UTC
    games: int  # that it had forfeited, and that were played again
    forfeits: int | None = None  # among those games the second time. None if the call was stopped

    def __str__(self) -> str:
        games = f"{counted(self.games, 'game')} that {self.label} had forfeited"
        outcome = "" if self.forfeits is None else f", with {counted(self.forfeits, 'forfeit')} this time"
        return f"{self.time[:10]}: {games} {'was' if self.games == 1 else 'were'} played again{outcome}: {self.reason}"


class RunInfo(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a run was, as far as its results need to say."""

    game: str
    seed: int
    labels: list[str]
    sources: list[str]
    skipped: list[Skipped]
    command: str
    entry_hashes: list[str] = msgspec.field(default_factory=list)  # release 1.0 stored none
    seal: Seal | None = None
    references: list[str] = msgspec.field(default_factory=list)

    def sources_by_label(self) -> dict[str, str]:
        return dict(zip(self.labels, self.sources, strict=True))


def code_hash_of(
    digests: Sequence[str], labels: Sequence[str], board_hash: str, game_files: Mapping[str, str], has_own_deals: bool
) -> str:
    """Return what `--expect` checks: a hash of all that the words of a command name but do not spell out."""
    parts: tuple[object, ...] = list(digests), list(labels), board_hash, sorted(game_files.values())
    if has_own_deals:
        parts += ("own deals",)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Results(Summarised):
    """How a tournament ended."""

    game: str
    seed: str  # in decimal, since JSON's numbers cannot hold 128 bits
    games: int
    decisions: int
    seconds: float
    engine: str
    digest: str
    standings: list[Standing]  # best first
    pairs: list[Pair]
    seats: list[float]  # points a game
    lengths: dict[int, int]  # games, by their number of turns
    skipped: list[Skipped]
    command: str  # repeats the run
    setup: RunSetup | None = None  # None where there was no schedule, as in a report of transcripts
    # The decisions of each game with a forfeit, by its number. A log lacks the passes just before a forfeit.
    forfeited: dict[int, int] = field(default_factory=dict)
    rulings: list[Ruling] = field(default_factory=list, kw_only=True)

    def _summary(self) -> Summary:
        source = seed_text(self) if self.seed else "from transcripts"
        notes = [f"skipped {each.source}: {each.cause}" for each in self.skipped]
        notes += [f"ruling of {each}" for each in self.rulings]
        return Summary(
            f"{self.game}: {counted(self.games, 'game')}, {source}",
            summary_rows(self.standings, "bot" if self.seed else "player"),
            notes,
        )


def is_live(results: Results) -> bool:
    """Say whether more games will be dealt from its seed, which only the JSON may then hold."""
    setup = results.setup
    return setup is not None and (setup.kind == "league" or results.games < setup.games)


def seed_text(results: Results) -> str:
    return "seed withheld" if is_live(results) else f"seed {results.seed}"


def standing_headers(entrant: str = "bot") -> list[str]:
    return ["#", entrant, "games", "wins", "draws", "forfeits", "score", "95%", "elo", "95%"]


def standing_cells(row: Standing) -> list[str]:
    """Return the cells that follow a row's place, wherever standings are printed."""
    return [
        row.name,
        *[f"{count:,}" for count in (row.games, row.wins, row.draws)],
        forfeits_text(row),
        f"{row.score:.3f}",
        f"{row.score_low:.3f} to {row.score_high:.3f}",
        f"{round(row.elo):+}",
        f"{round(row.elo_low):+} to {round(row.elo_high):+}",
    ]


def forfeits_text(row: Standing) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in row.forfeit_reasons.items() if count) or "0"


def summary_rows(standings: Sequence[Standing], entrant: str = "bot") -> list[list[str]]:
    rows = [standing_headers(entrant)]
    for place, row in zip(places(standings), standings, strict=True):
        rows.append([str(place), *standing_cells(row), *adjusted_cells(row)])
    if standings and adjusted_cells(standings[0]):
        rows[0] += ADJUSTED_HEADERS
    return rows


def adjusted_cells(row: "Standing | Comparison") -> list[str]:
    """Return the row's cells under `ADJUSTED_HEADERS`, or none if luck was not measured."""
    if row.adjusted_score is None:
        return []
    score = f"{row.adjusted_score:.3f}", f"{row.adjusted_low:.3f} to {row.adjusted_high:.3f}"
    return [*score, f"{row.adjusted_elo:+z.0f}", f"{row.adjusted_elo_low:+z.0f} to {row.adjusted_elo_high:+z.0f}"]


def schedule_of(results: Results) -> Schedule:
    setup = results.setup
    if setup is None:
        raise DicecourtError("these results do not say how their games were scheduled")
    schedule = Schedule(len(setup.labels), setup.seats, int(results.seed), setup.gauntlet, setup.pairing, setup.mirror)
    if setup.kind == "run":
        return schedule
    hashes = {row.name: row.entry_hash for row in results.standings}
    entries = [hashes.get(label, "") for label in setup.labels] if setup.has_own_deals else []
    return schedule.as_league(setup.labels, setup.ring, entries)


class Totals:
    """Batches, added up."""

    def __init__(self, seats: int, anchor: str | None = None) -> None:
        self.tally = Tally(seats)
        self.anchor = anchor
        self._shared: Schedule | None = None  # only if its tables share deals
        self._rounds: dict[int, list[int]] = {}  # then, each entrant's points by round
        self._adjusted_rounds: dict[int, list[int]] = {}
        self.thinking: dict[int, Thinking] = {}
        self.seconds = 0.0
        self._forfeited: dict[int, int] = {}

    @classmethod
    def for_schedule(cls, schedule: Schedule, anchor: str | None = None) -> "Totals":
        """Return empty totals whose intervals will allow for the deals that the schedule's tables share."""
        totals = cls(schedule.seats, anchor)
        totals._shared = schedule if schedule.shares_deals else None
        return totals

    def _add_to_rounds(self, schedule: Schedule, batch: Batch) -> None:
        outcomes = OUTCOME.iter_unpack(batch.outcomes)
        for deal, seating in zip(batch.deals, schedule.seatings(batch.deals), strict=True):
            points = self._rounds.setdefault(deal // schedule.table_count, [0] * schedule.entrants)
            for rotation, (ending, _, _) in enumerate(itertools.islice(outcomes, schedule.seats)):
                for entrant, share in zip(rotated(seating, rotation), shares(ending, schedule.seats), strict=True):
                    points[entrant] += share
        if batch.luck:
            adjusted = adjusted_deals(schedule.seatings(batch.deals), batch.outcomes, batch.luck)
            for deal, scored in zip(batch.deals, adjusted, strict=True):
                points = self._adjusted_rounds.setdefault(deal // schedule.table_count, [0] * schedule.entrants)
                for entrant, share in scored.items():
                    points[entrant] += share

    def _note_forfeits(self, batch: Batch) -> None:
        seats = self.tally.seats
        for index, (ending, _, decisions) in enumerate(OUTCOME.iter_unpack(batch.outcomes)):
            if forfeits_in(ending):
                self._forfeited[batch.deals[index // seats] * seats + index % seats + 1] = decisions

    def add(self, batch: Batch) -> None:
        assert batch.tally is not None
        self.tally.add(batch.tally)
        add_thinking(self.thinking, batch.thinking)
        self.seconds += batch.seconds
        if any(ending in REASONS for _, ending in batch.tally.endings):
            self._note_forfeits(batch)
        if self._shared:
            self._add_to_rounds(self._shared, batch)

    def results(self, run_info: RunInfo, engine: str, setup: RunSetup | None = None) -> Results:
        tally = self.tally
        whole = point(self.tally.seats)
        anchor = find_anchor(self.anchor, run_info.labels)
        rounds = [[each / whole for each in points] for _, points in sorted(self._rounds.items())]
        if tally.games > 1:  # one game by itself ranks nobody
            warn_if_unconnected(len(run_info.labels), [table for table, _ in tally.deals])
        standings = _standings(run_info, tally, self.thinking, anchor, rounds)
        if tally.adjusted:
            figures = adjusted_figures(tally, len(run_info.labels), anchor, self._adjusted_rounds)
            by_label: dict[str, dict[str, Any]] = dict(zip(run_info.labels, figures, strict=True))
            standings = [replace(row, **by_label[row.name]) for row in standings]
        return Results(
            game=run_info.game,
            seed=str(run_info.seed),
            games=tally.games,
            decisions=tally.decisions,
            seconds=round(self.seconds, 6),
            engine=engine,
            digest=tally.digest,
            standings=standings,
            pairs=_pairs(run_info.labels, tally),
            seats=[tally.seat_points[seat] / whole / max(tally.games, 1) for seat in range(tally.seats)],
            lengths=dict(sorted(tally.lengths.items())),
            skipped=run_info.skipped,
            command=run_info.command,
            setup=setup and replace(setup, anchor=self.anchor),
            forfeited={(setup and setup.only) or number: count for number, count in sorted(self._forfeited.items())},
        )


def find_anchor(anchor: str | None, labels: Sequence[str]) -> int | None:
    if anchor is not None and anchor not in labels:
        raise DicecourtError(f"--anchor: no entrant is labelled {quoted(anchor)}{suggestion(anchor, labels)}")
    return None if anchor is None else labels.index(anchor)


def ranked(rows: Iterable[Standing], references: Collection[str] = ()) -> list[Standing]:
    """Return the rows with their ranks, best first."""
    found: list[Standing] = []
    placed: list[Standing] = []
    for row in sorted(rows, key=lambda row: (not row.games, -row.elo, -row.score)):
        if row.name in references:
            found.append(replace(row, rank=None))
            continue
        rank = placed[-1].rank if placed and _are_tied(placed[-1], row) else len(placed) + 1
        placed.append(replace(row, rank=rank))
        found.append(placed[-1])
    return found


def _are_tied(one: Standing, other: Standing) -> bool:
    """Say whether the ratings differ only by the fit's own error, and the scores are equal too."""
    have_both_played_or_neither = bool(one.games) == bool(other.games)
    return have_both_played_or_neither and abs(one.elo - other.elo) < 1e-4 and math.isclose(one.score, other.score)


def places(standings: Sequence[Standing]) -> list[int | str]:
    """Return each row's rank as it is shown, with `=` after one that is shared."""
    ranks = [None if row.rank is None else row.rank or place for place, row in enumerate(standings, 1)]
    holders = Counter(ranks)
    shown: dict[int | None, int | str] = {rank: f"{rank}=" if holders[rank] > 1 else rank for rank in ranks if rank}
    return [shown.get(rank, "ref") for rank in ranks]


def place_text(row: Standing, standings: Sequence[Standing]) -> str:
    if row.rank is None:
        return "a reference bot, with no place"
    ranks = [each.rank for each in standings if each.rank is not None]
    place = f"place {row.rank} of {len(ranks)}"
    return f"tied in {place}" if ranks.count(row.rank) > 1 else place


def with_references(results: Results, labels: Collection[str]) -> Results:
    """Return the same results, in which these entrants take no place either."""
    references = [row.name for row in results.standings if row.rank is None or row.name in labels]
    setup = results.setup and replace(results.setup, references=sorted(references, key=results.setup.labels.index))
    return replace(results, standings=ranked(results.standings, references), setup=setup)


def warn_if_unconnected(entrants: int, tables: Sequence[Sequence[int]]) -> None:
    groups = connected_groups(entrants, tables)
    if groups > 1:
        message = (
            f"the {entrants:,} entrants fall into {groups:,} groups that no game links, so ratings and places "
            "cannot be compared between groups; play more games"
        )
        warnings.warn(message, DicecourtWarning, stacklevel=3)


def _standings(
    run_info: RunInfo, tally: Tally, thinking: Mapping[int, Thinking], anchor: int | None, rounds: list[list[float]]
) -> list[Standing]:
    whole = point(tally.seats)
    deals = sorted(tally.deals.items())
    points_a_deal: list[Counter[int]] = [Counter() for _ in run_info.labels]
    for (table, points), count in deals:
        for entrant, scored in zip(table, points, strict=True):
            points_a_deal[entrant][scored] += count
    games_a_deal = sum(deals[0][0][1]) // whole if deals else 1  # 1 under --only
    ratings = fit_ratings(
        len(run_info.labels), [(table, [p / whole for p in points], n) for (table, points), n in deals], anchor, rounds
    )
    rows = []
    for entrant, label in enumerate(run_info.labels):
        counts = points_a_deal[entrant]
        times = thinking.get(entrant, Thinking())
        reasons = {reason: tally.endings[entrant, reason] for reason in REASONS}
        games = counts.total() * games_a_deal
        flips = flips_worth([each[entrant] * len(rounds) / games for each in rounds]) if rounds and games else math.inf
        score = score_interval({points / (whole * games_a_deal): count for points, count in counts.items()}, flips)
        rows.append(
            Standing(
                label,
                run_info.sources[entrant],
                games,
                tally.endings[entrant, "win"],
                tally.endings[entrant, "draw"],
                sum(reasons.values()),
                *score,
                *ratings[entrant],
                times.nanoseconds / max(times.decisions, 1) / 1e9,
                times.longest / 1e9,
                reasons,
                run_info.entry_hashes[entrant] if run_info.entry_hashes else "",
                rival_forfeits=tally.endings[entrant, "shared"],
                mean_cpu_time=times.cpu / times.metered / 1e9 if times.metered else None,
            )
        )
    return ranked(rows, run_info.references)


def _pairs(labels: list[str], tally: Tally) -> list[Pair]:
    whole = point(tally.seats)
    totals: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    for (table, points), count in tally.deals.items():
        games = sum(points) // whole * count
        for (a, a_points), (b, b_points) in itertools.combinations(zip(table, points, strict=True), 2):
            total = totals[a, b]
            total[:] = total[0] + games, total[1] + a_points * count, total[2] + b_points * count
    return [Pair(labels[a], labels[b], n, x / whole, y / whole) for (a, b), (n, x, y) in sorted(totals.items())]


@dataclass(frozen=True)
class LeagueResults(Results):
    played: int = 0  # of its games, those that this call had to play


@dataclass(frozen=True)
class LeagueCall(Summarised):
    """How a league stood when one call of it had finished."""

    time: str  # ISO 8601, in UTC
    rounds: int
    played: int
    digest: str
    standings: list[Standing]

    def _summary(self) -> Summary:
        headline = f"{self.time}: {counted(self.rounds, 'round')}, {counted(self.played, 'game')} played by this call"
        return Summary(headline, summary_rows(self.standings))
