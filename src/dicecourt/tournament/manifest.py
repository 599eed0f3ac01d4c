"""What a stored run is: enough to refuse any other, and to report on it with no bot at hand."""

import msgspec
from msgspec import field

from dicecourt.core.engine.state import ENGINE
from dicecourt.execution.jobs import Plan
from dicecourt.scheduling.schedule import Schedule
from dicecourt.tournament.results.standings import RunInfo
from dicecourt.tournament.settings import flag_of
from dicecourt.tournament.setup import Tournament

# How a difference is named, where that is not the field's own flag. These may be reworded freely.
_SHOWN_AS = {"game": "the game", "labels": "the list of bots", "board_hash": "the board's hash", "options": "--set"}


class Identity(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that bears on the games. Each `name` is a key of the store's version 1: never shown, and never to change."""

    game: str = field(name="the game")
    labels: str = field(name="the list of bots")
    board_hash: str = field(name="the board's hash")
    seed: str = field(name="--seed")
    players: int = field(name="--players")
    options: str = field(name="--set")
    max_turns: int = field(name="--max-turns")
    # Release 1.0 stored these two as a Python caller gave them, so a run may hold 0, 1 or null.
    sandbox: bool | int | None = field(name="--sandbox")
    isolate: bool | int | None = field(name="--isolate")
    no_pairing: bool = field(name="--no-pairing")
    mirror: bool = field(name="--mirror")
    gauntlet: bool = field(name="--gauntlet")
    move_time: float = field(name="--move-time")
    game_time: float = field(name="--game-time")
    memory: int = field(name="--memory")

    def differences(self, other: "Identity") -> list[str]:
        def shown(value: object) -> str:
            return ("on" if value else "off") if isinstance(value, bool) else str(value)

        theirs = msgspec.structs.asdict(other)
        return [
            f"{_SHOWN_AS.get(name, flag_of(name))} is {shown(theirs[name])}, not {shown(value)}"
            for name, value in msgspec.structs.asdict(self).items()
            if theirs[name] != value
        ]


class Manifest(msgspec.Struct, frozen=True):
    identity: Identity
    sources: dict[str, str]  # a hash of each bot's source, by label
    schedule: Schedule
    run_info: RunInfo = field(name="billing")  # its key in the store's version 1
    games: int  # asked for, in all shards together
    shard: tuple[int, int]
    engine: str

    def __post_init__(self) -> None:
        """A key that is missing must not pass for one that agrees. The store reports this error as damage."""
        identity, schedule = self.identity, self.schedule
        if set(self.sources) != set(self.run_info.labels):
            raise ValueError("it lacks the hash of a bot's source")
        flags = not schedule.pairing, schedule.mirror, schedule.gauntlet
        if flags != (identity.no_pairing, identity.mirror, identity.gauntlet):
            raise ValueError("its schedule disagrees with its settings")

    @classmethod
    def of(cls, tournament: Tournament, plan: Plan, run_info: RunInfo, games: int) -> "Manifest":
        settings, game, schedule = tournament.settings, tournament.game, plan.schedule
        identity = Identity(
            game=game.name,
            labels=" ".join(plan.labels),
            board_hash=game.board_hash,
            seed=str(schedule.seed),
            players=schedule.seats,
            options=", ".join(f"{key}={value}" for key, value in game.changed_options.items()) or "nothing",
            max_turns=plan.max_turns,
            sandbox=settings.sandbox,
            isolate=tournament.roster.isolate,
            no_pairing=not schedule.pairing,
            mirror=schedule.mirror,
            gauntlet=schedule.gauntlet,
            move_time=settings.move_time,
            game_time=settings.game_time,
            memory=settings.memory,
        )
        sources = {label: entry.fingerprint() for label, entry in zip(plan.labels, tournament.entries, strict=True)}
        return cls(identity, sources, schedule, run_info, games, settings.shard or (1, 1), ENGINE)

    @property
    def deals(self) -> range:
        """This shard's."""
        return range(self.games // self.schedule.seats)[self.shard[0] - 1 :: self.shard[1]]

    def differences(self, other: "Manifest") -> list[str]:
        """How the other is another run. Which shard it is, and how many games it has, do not count."""
        # A label that only one of them has shows as a difference in the list of bots.
        edited = [label for label, digest in self.sources.items() if other.sources.get(label, digest) != digest]
        return self.identity.differences(other.identity) + [
            f"the source or parameters of bot {label} have changed" for label in edited
        ]
