"""A Switchboard action, as a bot reads it."""

from dicecourt.core.action import Action
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.board import TILE_NAMES
from dicecourt.games.switchboard.notation import row_and_column, spot_name


class SwitchboardAction(Action):
    """An attribute that the verb has no use for is None."""

    __slots__ = ()

    @property
    def spot(self) -> str | None:
        """Where a `move` or `bump` ends, such as `2-1:C`."""
        step = codes.step_of(self.code)
        return spot_name(self.code - step) if step in (codes.MOVE, codes.BUMP) else None

    @property
    def tile(self) -> str | None:
        """The tile of a `shift`, such as `2-3`."""
        return TILE_NAMES[codes.tile_in(self.code)] if self.code >= codes.SHIFT else None

    @property
    def cell(self) -> tuple[int, int] | None:
        """The row and column to which a `shift` goes."""
        return row_and_column(codes.cell_in(self.code)) if self.code >= codes.SHIFT else None

    @property
    def degrees(self) -> int | None:
        """How far a `turn` or `shift` turns its tile, clockwise."""
        return codes.quarters_in(self.code) * 90 if codes.step_of(self.code) in (codes.TURN, codes.SHIFT) else None
