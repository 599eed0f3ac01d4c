"""The public classes as a type checker sees them: a game's views, states and actions lead to one another.

A compiled class cannot be generic, so the narrower results are declared here.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, ParamSpec, TypeVar, overload

from dicecourt.core.game import Game
from dicecourt.core.state import State
from dicecourt.core.view import View
from dicecourt.games.ireland import view as ireland
from dicecourt.games.ireland.view import IrelandAction
from dicecourt.games.switchboard import view as switchboard
from dicecourt.games.switchboard.actions import SwitchboardAction
from dicecourt.support.files import Paths

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# The same method with a narrower result, so that its arguments are written once.
def _returning(method: Callable[_Arguments, object], result: type[_Result]) -> Callable[_Arguments, _Result]: ...

class SwitchboardState(State):
    @property
    def legal(self) -> Sequence[SwitchboardAction]: ...
    def estimate(self) -> tuple[float, ...]: ...
    view = _returning(State.view, SwitchboardView)  # noqa: F821

class SwitchboardView(switchboard.SwitchboardView):
    @property
    def legal(self) -> Sequence[SwitchboardAction]: ...
    @property
    def history(self) -> Sequence[tuple[int, SwitchboardAction]]: ...
    sample = _returning(View.sample, SwitchboardState)

class _Switchboard(Game):
    start = _returning(Game.start, SwitchboardState)
    from_position = _returning(Game.from_position, SwitchboardState)

class IrelandState(State):
    @property
    def legal(self) -> Sequence[IrelandAction]: ...
    def estimate(self) -> tuple[float, ...]: ...
    view = _returning(State.view, IrelandView)  # noqa: F821

class IrelandView(ireland.IrelandView):
    @property
    def legal(self) -> Sequence[IrelandAction]: ...
    @property
    def history(self) -> Sequence[tuple[int, IrelandAction]]: ...
    sample = _returning(ireland.IrelandView.sample, IrelandState)
    # Only blocks can leave no way.
    @overload
    def distance(self, start: str, end: str, blocks: Literal[False] = False) -> int: ...
    @overload
    def distance(self, start: str, end: str, blocks: bool = False) -> int | None: ...
    @overload
    def tour(
        self,
        start: str | None = None,
        towns: Iterable[str] | None = None,
        exit: str | None = None,
        blocks: Literal[False] = False,
    ) -> ireland.Tour: ...
    @overload
    def tour(
        self,
        start: str | None = None,
        towns: Iterable[str] | None = None,
        exit: str | None = None,
        blocks: bool = False,
    ) -> ireland.Tour | None: ...

class _Ireland(Game):
    start = _returning(Game.start, IrelandState)
    from_position = _returning(Game.from_position, IrelandState)

@overload
def load_game(
    name: Literal["switchboard"],
    *,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
) -> _Switchboard: ...
@overload
def load_game(
    name: Literal["ireland"],
    *,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
) -> _Ireland: ...
@overload
def load_game(
    name: str, *, board: str | Path | None = None, options: Mapping[str, int | str] | None = None, plugins: Paths = ()
) -> Game: ...
