"""What results say of their own run: with the seed, enough to rebuild its schedule and standings."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from dicecourt.scheduling.schedule import Schedule
from dicecourt.scheduling.seals import Seal

if TYPE_CHECKING:
    from dicecourt.execution.jobs import Plan
    from dicecourt.tournament.setup import Tournament

SETUP_VERSION = 1
Kind = Literal["run", "league"]


@dataclass(frozen=True, kw_only=True)
class RunSetup:
    """The fields are the keys of `setup` in the JSON. One that is added later needs a default."""

    version: int = SETUP_VERSION
    kind: Kind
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

    @classmethod
    def of(cls, tournament: "Tournament", plan: "Plan", games: int, kind: Kind = "run") -> "RunSetup":
        settings, game, schedule = tournament.settings, tournament.game, plan.schedule
        return cls(
            kind=kind,
            labels=list(plan.labels),
            seats=schedule.seats,
            games=games,
            pairing=bool(schedule.pairing),
            mirror=bool(schedule.mirror),
            gauntlet=bool(schedule.gauntlet),
            shard=(1, 1) if settings.only else settings.shard or (1, 1),
            only=settings.only,
            max_turns=plan.max_turns,
            on_forfeit=settings.on_forfeit,
            board_hash=game.board_hash,
            options={key: str(value) for key, value in game.changed_options.items()},
            game_files=tournament.game_files,
            move_time=settings.move_time,
            game_time=settings.game_time,
            load_time=settings.load_time,
            memory=settings.memory,
            isolate=bool(tournament.roster.isolate),
            seal=tournament.seal,
            judge=plan.judge or None,
        )

    def schedule(self, seed: int) -> Schedule:
        if self.kind == "league":
            from dicecourt.scheduling.league import LeagueSchedule

            return LeagueSchedule(
                len(self.labels), self.seats, seed, False, self.pairing, self.mirror, tuple(self.labels)
            )
        return Schedule(len(self.labels), self.seats, seed, self.gauntlet, self.pairing, self.mirror)
