"""What takes the place of a gap that nothing can explain, and of the events that are never reached."""

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support.errors import RuleError
from dicecourt.transcripts.record import Event


def readings_of(code: int, game: Game) -> list[int]:
    """The rolls that a gap could stand for. Any other code stands for itself."""
    if code > constants.UNKNOWN_ROLL:
        return [code]
    return engine_of(game).rolls(None if code == constants.UNKNOWN_ROLL else constants.ROLL_TOTAL - code)


def unjudged(rest: list[Event]) -> list[Event]:
    """The replayer stops at the fault before these. Should it ever not, the game must still not pass for legal."""
    error = RuleError("G1", "the gaps from here on cannot be filled")
    return [Event(0, (constants.UNREADABLE,), event.line, error) for event in rest[:1]]
