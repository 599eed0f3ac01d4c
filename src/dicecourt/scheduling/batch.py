"""What a job gives back, and what the store keeps."""

import msgspec

from dicecourt.scheduling.outcomes import Incident, Thinking, add_thinking
from dicecourt.scheduling.tally import Tally

MOST_PRINTED = 64 * 1024  # bytes for each bot. One more is kept, to show that there was more


class Batch(msgspec.Struct):
    """The games of some deals, in order."""

    deals: range
    outcomes: bytes = b""
    thinking: dict[int, Thinking] = msgspec.field(default_factory=dict)
    incidents: list[Incident] = msgspec.field(default_factory=list)  # the first of each kind
    log: bytes = b""
    tally: Tally | None = None
    seconds: float = 0.0  # that the run waited for it
    prints: dict[int, bytes] = msgspec.field(default_factory=dict)  # by entrant
    cpu: list[tuple[int, int, int]] = msgspec.field(
        default_factory=list
    )  # for each seat: entrant, nanoseconds, decisions
    luck: list[int] = msgspec.field(default_factory=list)  # for each seat of each game, under --adjust-luck

    def extend(self, later: "Batch") -> None:
        self.outcomes += later.outcomes
        self.log += later.log
        self.cpu += later.cpu
        self.luck += later.luck
        self.incidents += later.incidents
        add_thinking(self.thinking, later.thinking)
