"""What a stored run is: enough to refuse any other, and to report on it with no bot at hand."""

from collections.abc import Mapping

import msgspec
from msgspec import field

from dicecourt.core.engine.state import ENGINE
from dicecourt.results.standings import RunInfo, RunSetup
from dicecourt.schedule.tables import Schedule
from dicecourt.support.words import listing, read_pairs
from dicecourt.tournament.settings import flag_of
from dicecourt.tournament.setup import Tournament
from dicecourt.workers.jobs import Plan

UNCHECKED_IN_VERSION_1 = (
    "Format 1 did not record a bot's data files, a plugin game's source and default options, or --load-time, "
    "so a change to those before now cannot be seen."
)
# How a difference is named, where that is not the field's own flag. These may be reworded freely.
_SHOWN_AS = {
    "game": "the game",
    "labels": "the list of bots",
    "board_hash": "the board's hash",
    "options": "--set",
    "judge": "the judge of --adjust-luck",
}


class Identity(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """All that bears on the games. Each `name` is a key in the store: never shown, and never to change."""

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
    # Version 1 has neither: its forfeits were shared, and its time to load is unknown.
    on_forfeit: str = field(name="--on-forfeit", default="share")
    load_time: float | None = field(name="--load-time", default=None)
    judge: str = field(name="--adjust-luck", default="off")  # its version

    def differences(self, other: "Identity") -> list[str]:
        def shown(value: object) -> str:
            return ("on" if value else "off") if isinstance(value, bool) else str(value)

        theirs = msgspec.structs.asdict(other)
        return [
            f"{_SHOWN_AS.get(name, flag_of(name))} is {shown(theirs[name])}, not {shown(value)}"
            for name, value in msgspec.structs.asdict(self).items()
            if theirs[name] != value
        ]


class Code(msgspec.Struct, frozen=True):
    """What version 2 records of the code that played."""

    digests: dict[str, str]  # by label
    files: dict[str, dict[str, str]]  # by label, the hash of each file of its bundle
    game_options: dict[str, int | str]  # the defaults too
    game_files: dict[str, str]  # of a plugin's game

    def differences(self, other: "Code") -> list[str]:
        found = []
        for label in [label for label in self.digests if label in other.digests]:
            ours, theirs = self.files[label], other.files[label]
            if self.digests[label] != other.digests[label] or sorted(ours.values()) != sorted(theirs.values()):
                found.append(_edited(label) + _changed_files(ours, theirs))
        # An option that only one has is of another game, or came with a release whose default plays as before.
        found += [
            f"option {key} is {other.game_options[key]}, not {value}"
            for key, value in self.game_options.items()
            if other.game_options.get(key, value) != value
        ]
        if self.game_files != other.game_files:
            found.append(f"the game's source has changed{_changed_files(self.game_files, other.game_files)}")
        return found


def _edited(label: str) -> str:
    return f"the source or parameters of bot {label} have changed"


def _changed_files(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str:
    names = sorted(name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name))
    return f" ({listing(names, 'and', 10)})" if names else ""


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True):
    identity: Identity
    sources: dict[str, str]  # version 1's hash of each bot, by label; empty in a run that began in version 2
    schedule: Schedule
    run_info: RunInfo = field(name="billing")  # its key in the store's version 1
    games: int  # asked for, in all shards together
    shard: tuple[int, int]
    engine: str
    code: Code | None = None  # not in version 1

    def __post_init__(self) -> None:
        """A key that is missing must not pass for one that agrees. The store reports this error as damage."""
        identity, schedule = self.identity, self.schedule
        if set(self.code.digests if self.code else self.sources) != set(self.run_info.labels):
            raise ValueError("it lacks the hash of a bot's source")
        run_info, (shard, shards) = self.run_info, self.shard
        stated = identity.game, identity.labels, identity.seed, identity.seed, identity.players
        if stated != (run_info.game, " ".join(run_info.labels), str(run_info.seed), str(schedule.seed), schedule.seats):
            raise ValueError("its settings disagree with each other")
        if not (schedule.entrants == len(run_info.labels) == len(run_info.sources) and 1 <= shard <= shards):
            raise ValueError("its schedule disagrees with its bots or its shard")
        flags = not schedule.pairing, schedule.mirror, schedule.gauntlet
        if flags != (identity.no_pairing, identity.mirror, identity.gauntlet):
            raise ValueError("its schedule disagrees with its settings")

    @classmethod
    def of(
        cls, tournament: Tournament, plan: Plan, run_info: RunInfo, games: int, stored: "Manifest | None"
    ) -> "Manifest":
        """`stored` is the one that this will be held to, if there is one."""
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
            isolate=tournament.lineup.isolate,
            no_pairing=not schedule.pairing,
            mirror=schedule.mirror,
            gauntlet=schedule.gauntlet,
            move_time=settings.move_time,
            game_time=settings.game_time,
            memory=settings.memory,
            on_forfeit=settings.on_forfeit,
            load_time=settings.load_time,
            judge=plan.judge or "off",
        )
        entries = dict(zip(plan.labels, tournament.entries, strict=True))
        code = Code(
            {label: entry.digest for label, entry in entries.items()},
            {label: dict(entry.bundle.files) for label, entry in entries.items()},
            dict(game.options),
            tournament.game_files,
        )
        sources = stored.sources if stored else {}  # kept, to compare with a shard that is still in version 1
        if stored and not stored.code:
            sources = {label: entry.released_fingerprint() for label, entry in entries.items()}
        return cls(identity, sources, schedule, run_info, games, settings.shard or (1, 1), ENGINE, code)

    @property
    def setup(self) -> RunSetup:
        """Of all the shards together."""
        identity, schedule = self.identity, self.schedule
        return RunSetup(
            kind="run",
            labels=self.run_info.labels,
            seats=schedule.seats,
            games=self.games,
            pairing=bool(schedule.pairing),
            mirror=bool(schedule.mirror),
            gauntlet=bool(schedule.gauntlet),
            shard=(1, 1),
            only=None,
            max_turns=identity.max_turns,
            on_forfeit="share" if identity.on_forfeit == "share" else "play-on",
            board_hash=identity.board_hash,
            options={} if identity.options == "nothing" else read_pairs(identity.options.split(", ")),
            game_files=self.code.game_files if self.code else {},
            move_time=identity.move_time,
            game_time=identity.game_time,
            load_time=identity.load_time,
            memory=identity.memory,
            isolate=bool(identity.isolate),
            seal=self.run_info.seal,
            judge=None if identity.judge == "off" else identity.judge,
        )

    @property
    def deals(self) -> range:
        """This shard's."""
        return range(self.games // self.schedule.seats)[self.shard[0] - 1 :: self.shard[1]]

    def differences(self, other: "Manifest", ignoring: tuple[str, ...] = ()) -> list[str]:
        """How the other is another run. Its shard, its number of games and the fields in `ignoring` do not count."""
        ignored = ignoring if self.code and other.code else (*ignoring, "load_time")
        theirs = msgspec.structs.replace(other.identity, **{name: getattr(self.identity, name) for name in ignored})
        found = self.identity.differences(theirs)
        if self.code and other.code:
            return found + self.code.differences(other.code)
        if not self.sources or not other.sources:
            return [*found, "only one of them is stored in format 1: run its command again, to bring it up to date"]
        # A label that only one of them has shows as a difference in the list of bots.
        return found + [_edited(label) for label, old in self.sources.items() if other.sources.get(label, old) != old]
