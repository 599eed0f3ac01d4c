"""What a user can say about a run. The fields are the long options of `dicecourt run`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args

from dicecourt.core.engine.player import DEFAULT_GAME_SECONDS, DEFAULT_MOVE_SECONDS
from dicecourt.entries.resolving import Entrant
from dicecourt.hosting.limits import DEFAULT_LOAD_SECONDS
from dicecourt.schedule.seals import MAX_BEACON_LENGTH
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import as_list

DEFAULT_GAMES = 1000
OnForfeit = Literal["share", "play-on"]


def flag_of(field_name: str) -> str:
    return f"--{field_name.replace('_', '-')}"


@dataclass(frozen=True)
class Settings:
    """Checked as they are made."""

    game: str
    bots: Sequence[Entrant]
    games: int | None = None  # default: as stored in `out`, else 1,000
    seed: int | None = None  # default: as stored in `out`, else 128 random bits
    players: int | None = None
    jobs: int | None = None
    log: str | Path | None = None
    board: str | Path | None = None
    options: Mapping[str, int | str] = field(default_factory=dict)  # --set
    max_turns: int = 1000
    plugins: Sequence[str] = ()
    pairing: bool = True
    mirror: bool = False
    gauntlet: bool = False
    only: int | None = None
    strict: bool = False
    on_forfeit: OnForfeit = "share"
    skip_broken: bool = False
    out: str | Path | None = None
    shard: tuple[int, int] | None = None
    scheduler: str | None = None
    html: str | Path | None = None
    move_time: float = DEFAULT_MOVE_SECONDS
    game_time: float = DEFAULT_GAME_SECONDS
    load_time: float = DEFAULT_LOAD_SECONDS
    memory: int = 1024
    isolate: bool = False
    sandbox: bool = False
    folder: str | Path = "."  # what the bots' paths are relative to, and where programs run
    sealed: str | Path | None = None
    beacon: str | None = None
    anchor: str | None = None
    top: int | None = None
    from_: str | Path | None = None
    adjust_luck: bool = False

    @classmethod
    def from_keywords(cls, given: Mapping[str, Any]) -> "Settings":
        """From a public function's arguments, of which those that name no field are its own."""
        chosen = {each.name: given[each.name] for each in fields(cls) if each.name in given}
        chosen.update(options=given["options"] or {}, plugins=as_list(given["plugins"] or ()))
        return cls(**chosen)

    def __post_init__(self) -> None:
        if (self.top is None) != (self.from_ is None):
            raise DicecourtError("--top N and --from DIR go together")
        if self.top is not None and not (isinstance(self.top, int) and self.top >= 2):
            raise DicecourtError(f"--top takes a whole number from 2, not {self.top}")
        if isinstance(self.bots, str) or (len(self.bots) < 2 and (self.bots or not self.top)):
            raise DicecourtError("a tournament needs at least two bots")
        most = {"games": 10**12, "only": 10**12, "players": 99, "jobs": 4096, "max_turns": 10**8, "memory": 10**9}
        for name, limit in most.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and 1 <= value <= limit):
                raise DicecourtError(f"{flag_of(name)} takes a whole number from 1 to {limit:,}, not {value}")
        for name in ("move_time", "game_time", "load_time"):
            if not 0 < getattr(self, name) < math.inf:
                raise DicecourtError(f"{flag_of(name)} takes seconds above 0, not {getattr(self, name)}")
        if self.seed is not None and not (isinstance(self.seed, int) and abs(self.seed) < 2**512):
            raise DicecourtError("--seed takes an integer of up to 512 bits")
        if self.on_forfeit not in get_args(OnForfeit):
            raise DicecourtError(f"--on-forfeit takes share or play-on, not {self.on_forfeit}")
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise DicecourtError("--shard takes I/N, with I from 1 to N")
        self._check_seal()

    def _check_seal(self) -> None:
        """An empty value, as an unset shell variable gives, must not pass for none."""
        if self.sealed == "":
            raise DicecourtError("--sealed takes the file that `dicecourt seal` wrote")
        if self.sealed and self.seed is not None:
            raise DicecourtError("--sealed derives the seed, so leave --seed out")
        if self.beacon is None:
            return
        if not self.sealed:
            raise DicecourtError("--beacon goes with --sealed")
        beacon = self.beacon
        if not (isinstance(beacon, str) and 0 < len(beacon) <= MAX_BEACON_LENGTH and beacon.isprintable()):
            raise DicecourtError(f"--beacon takes one line of 1 to {MAX_BEACON_LENGTH:,} printable characters")
        if beacon != beacon.strip():
            raise DicecourtError("--beacon begins or ends with a space, which would change the seed unseen")
