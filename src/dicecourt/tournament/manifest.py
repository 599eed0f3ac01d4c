"""What a stored run is: enough to refuse any other, and to report on it with no bot at hand."""

from typing import Any

import msgspec

from dicecourt.core.state import ENGINE
from dicecourt.execution.jobs import Plan
from dicecourt.scheduling.schedule import Schedule
from dicecourt.tournament.results import RunInfo
from dicecourt.tournament.setup import Tournament


class Manifest(msgspec.Struct, frozen=True):
    identity: dict[str, Any]  # all that bears on the games, by the name under which a difference is reported
    sources: dict[str, str]  # a hash of each bot's source, by label
    schedule: Schedule
    billing: RunInfo
    games: int  # asked for, in all shards together
    shard: tuple[int, int]
    engine: str

    @classmethod
    def of(cls, tournament: Tournament, plan: Plan, billing: RunInfo, games: int) -> "Manifest":
        settings, game, schedule = tournament.settings, tournament.game, plan.schedule
        identity = {
            "the game": game.name,
            "the list of bots": " ".join(plan.labels),
            "the board's hash": game.board_hash,
            "--seed": str(schedule.seed),
            "--players": schedule.seats,
            "--set": ", ".join(f"{key}={value}" for key, value in game.changed_options.items()) or "nothing",
            "--max-turns": plan.max_turns,
            "--sandbox": settings.sandbox,
            "--isolate": tournament.roster.isolate,
            "--no-pairing": not schedule.pairing,
            "--mirror": schedule.mirror,
            "--gauntlet": schedule.gauntlet,
            "--move-time": settings.move_time,
            "--game-time": settings.game_time,
            "--memory": settings.memory,
        }
        sources = {label: entry.fingerprint() for label, entry in zip(plan.labels, tournament.entries, strict=True)}
        return cls(identity, sources, schedule, billing, games, settings.shard or (1, 1), ENGINE)

    @property
    def deals(self) -> range:
        """This shard's."""
        return range(self.games // self.schedule.seats)[self.shard[0] - 1 :: self.shard[1]]

    def differences(self, other: "Manifest") -> list[str]:
        """How the other is another run. Which shard it is, and how many games it has, do not count."""

        def shown(value: object) -> str:
            return ("on" if value else "off") if isinstance(value, bool) else str(value)

        changed = [key for key, value in self.identity.items() if other.identity.get(key, value) != value]
        edited = [label for label, digest in self.sources.items() if other.sources.get(label, digest) != digest]
        return [f"{key} is {shown(other.identity[key])}, not {shown(self.identity[key])}" for key in changed] + [
            f"the source or parameters of bot {label} have changed" for label in edited
        ]
