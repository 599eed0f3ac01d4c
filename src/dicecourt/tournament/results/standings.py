"""A run's results: its standings, and enough about the run to rebuild them from its log."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from dicecourt.support.errors import DicecourtError
from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted, listing
from dicecourt.tournament.results.columns import summary_rows
from dicecourt.tournament.results.places import leader_text, settled_text
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.schedule.seals import Seal
from dicecourt.tournament.schedule.tables import Schedule, Settling

# An earlier release would misread a league whose tables have their own deals, which is 2, and `--settle`, which is 3.
SETUP_VERSIONS = 1, 2, 3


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
    luck_depth: Literal[0, 1] = 0
    references: list[str] = field(default_factory=list)  # the labels of those that are rated but take no place
    ring: bool = False
    settling: Settling | None = None

    @property
    def has_own_deals(self) -> bool:
        return self.version == 2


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
    settled: bool | None = field(default=None, kw_only=True)  # None without --settle
    open_places: list[int] = field(default_factory=list, kw_only=True)  # of those that were to be settled

    def _summary(self) -> Summary:
        source = seed_text(self) if self.seed else "from transcripts"
        notes = verdict_on(self)
        notes += [f"skipped {each.source}: {each.cause}" for each in self.skipped]
        notes += [f"ruling of {each}" for each in self.rulings]
        return Summary(
            f"{self.game}: {counted(self.games, 'game')}, {source}",
            summary_rows(self.standings, "bot" if self.seed else "player", has_like_scores(self)),
            notes,
        )


def is_live(results: Results) -> bool:
    """Say whether more games will be dealt from its seed, which only the JSON may then hold."""
    setup = results.setup
    return setup is not None and (setup.kind == "league" or results.games < setup.games)


def seed_text(results: Results) -> str:
    return "seed withheld" if is_live(results) else f"seed {results.seed}"


def has_like_scores(results: Results) -> bool:
    """Say whether scores may be shown side by side. Under `--settle` the best meet each other, and so score less."""
    settling = results.setup and results.setup.settling
    return not settling or all(len(stage.entrants) == len(results.standings) for stage in settling.stages)


def is_ranked_without_luck(setup: RunSetup | None) -> bool:
    return bool(setup and setup.settling and setup.judge and not setup.only)


def verdict_on(results: Results) -> list[str]:
    """Return the sentences that say how sure the first places are."""
    sentences = [leader_text(results.standings)]
    if results.settled is not None and results.setup and (settling := results.setup.settling):
        places = min(settling.places, sum(row.rank is not None for row in results.standings))
        sentences.append(settled_text(places, settling.margin, results.open_places))
    leader = next((row.name for row in results.standings if row.rank), None)
    if beaten_by := [name for pair in results.pairs if (name := _clear_winner_over(leader, pair, len(results.seats)))]:
        placed = {row.name for row in results.standings if row.rank}
        if rivals := [name for name in beaten_by if name in placed]:
            sentences.append(
                f"No order tells the whole story: {leader} loses head to head to {listing(rivals, 'and')}."
            )
    return [sentence for sentence in sentences if sentence]


def _clear_winner_over(name: str | None, pair: Pair, seats: int) -> str:
    """Return the other of the pair, if it leads this one by three standard errors even with all-or-nothing deals."""
    if name not in (pair.a, pair.b):
        return ""
    rival, lead = (pair.b, pair.b_points - pair.a_points) if name == pair.a else (pair.a, pair.a_points - pair.b_points)
    return rival if lead > 3 * math.sqrt(seats * (pair.a_points + pair.b_points)) else ""


def schedule_of(results: Results) -> Schedule:
    setup = results.setup
    if setup is None:
        raise DicecourtError("these results do not say how their games were scheduled")
    schedule = Schedule(len(setup.labels), setup.seats, int(results.seed), setup.gauntlet, setup.pairing, setup.mirror)
    if setup.kind == "run":
        return msgspec.structs.replace(schedule, settling=setup.settling)
    hashes = {row.name: row.entry_hash for row in results.standings}
    entries = [hashes.get(label, "") for label in setup.labels] if setup.has_own_deals else []
    return schedule.as_league(setup.labels, setup.ring, entries)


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
