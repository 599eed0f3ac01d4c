"""A game's positions as pictures."""

from typing import TYPE_CHECKING, ClassVar

from dicecourt.core.authoring.state_rules import own_attributes
from dicecourt.core.scene import Scene
from dicecourt.core.state import State

if TYPE_CHECKING:
    from dicecourt.core.marks import Marks
    from dicecourt.core.printed_board import PrintedBoard


class GameDrawing:
    """A base of `Game`."""

    dice_in_roll: ClassVar[int] = 1  # a roll that is written with fewer numbers is drawn as a total

    def draw_text(self, state: State) -> str:
        """The position for a terminal."""
        return "\n".join(f"{name}: {value}" for name, value in own_attributes(state).items())

    def draw_board(self, state: State) -> "PrintedBoard | None":
        """The board for paper, given the opening. With None the page shows that position."""
        return None

    def draw_scene(self, state: State) -> Scene | None:
        """The position for a page. With None the page shows `draw_text`."""
        return None

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> "Marks":
        """What a legal event does to the position `before` it, for a page. `previous` is the event before."""
        from dicecourt.core.marks import Marks

        return Marks()
