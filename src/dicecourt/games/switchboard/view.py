"""What a Switchboard bot reads: its view, and the actions in it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec

from dicecourt.core.action import Action
from dicecourt.core.view import View
from dicecourt.games.switchboard import codes, paths
from dicecourt.games.switchboard.board import SIDES, TILE_NAMES
from dicecourt.games.switchboard.engine import SwitchboardState, shift_parts, step_of
from dicecourt.games.switchboard.faults import COLOUR_NAMES
from dicecourt.games.switchboard.layout import Layout, spot_of
from dicecourt.games.switchboard.notation import row_and_column, spot_name

_DECISIONS = {codes.ROLL: "roll", codes.MOVE: "move", codes.BUMP: "bump", codes.TURN: "turn", codes.SHIFT: "shift"}


class SwitchboardAction(Action):
    """An attribute that the verb has no use for is None."""

    __slots__ = ()

    @property
    def spot(self) -> str | None:
        """Where a `move` or `bump` ends, such as `2-1:C`."""
        step = step_of(self.code)
        return spot_name(self.code - step) if step in (codes.MOVE, codes.BUMP) else None

    @property
    def tile(self) -> str | None:
        """The tile of a `shift`, such as `2-3`."""
        return TILE_NAMES[shift_parts(self.code)[0]] if self.code >= codes.SHIFT else None

    @property
    def cell(self) -> tuple[int, int] | None:
        """The row and column to which a `shift` goes."""
        return row_and_column(shift_parts(self.code)[1]) if self.code >= codes.SHIFT else None

    @property
    def degrees(self) -> int | None:
        """How far a `turn` or `shift` turns its tile, clockwise."""
        return (self.code & 3) * 90 if step_of(self.code) in (codes.TURN, codes.SHIFT) else None


class Tile(NamedTuple):
    cell: tuple[int, int]  # row and column
    turned: int  # degrees clockwise from how it lay at the start
    spots: Mapping[str, str]  # `yellow`, `green`, `red` or `finish`, by the side that the spot faces now


class Faces:
    """Each tile in each of its four turns, made once: as a view shows it, and as JSON up to its cell."""

    def __init__(self, opening: Layout) -> None:
        self.spots: list[Mapping[str, str]] = []
        self.json: list[bytes] = []
        for tile, name in enumerate(TILE_NAMES):
            for quarters in range(4):
                sides = [(side - quarters) % 4 for side in range(4)] + [codes.CENTRE]
                colours = [opening.colours[spot_of(tile, side)] for side in sides]
                spots = {side: COLOUR_NAMES[colour] for side, colour in zip(SIDES, colours, strict=True) if colour}
                self.spots.append(MappingProxyType(spots))
                face = msgspec.json.encode({name: {"turned": quarters * 90, "spots": spots, "cell": 0}})
                self.json.append(face.removeprefix(b"{").removesuffix(b"0}}"))

    def tiles(self, layout: Layout) -> dict[str, Tile]:
        placings = zip(TILE_NAMES, layout.cell, layout.quarters, range(0, 4 * codes.TILES, 4), strict=True)
        return {name: Tile(_CELLS[cell], turns * 90, self.spots[at + turns]) for name, cell, turns, at in placings}

    def tiles_as_json(self, layout: Layout) -> msgspec.Raw:
        return msgspec.Raw(b"{" + layout.spell_out(self.json, _CELLS_AS_JSON)[:-1] + b"}")


_CELLS = [row_and_column(cell) for cell in range(codes.CELLS)]
_CELLS_AS_JSON = [b"[%d,%d]}," % cell for cell in _CELLS]


def _spot_or_none(spot: int) -> str | None:
    return None if spot == codes.OFF_BOARD else spot_name(spot)


class SwitchboardView(View):
    __slots__ = ()
    _state: SwitchboardState

    @property
    def _faces(self) -> Faces:
        return self._state.game.faces  # type: ignore[attr-defined, no-any-return]

    @property
    def decision(self) -> str:
        """`move`, `bump`, `turn` or `shift`."""
        return _DECISIONS[self._state.step]

    @property
    def dice(self) -> tuple[int, int]:
        """This turn's dice, the lower first."""
        return self._state.low_die, self._state.high_die

    @property
    def tiles(self) -> dict[str, Tile]:
        return self._faces.tiles(self._state.layout)

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """Each seat's spot, or None while it is off the board."""
        return tuple(map(_spot_or_none, self._state.token[: self._state.players]))

    @property
    def entry(self) -> str | None:
        """The entry spot, or None while nobody can enter."""
        return _spot_or_none(self._state.layout.entry())

    @property
    def finish(self) -> str:
        return spot_name(self._state.layout.finish)

    @property
    def losing_turn(self) -> tuple[bool, ...]:
        """For each seat, whether red has cost it its next turn."""
        return tuple(bool(self._state.losing_turn >> seat & 1) for seat in range(self._state.players))

    @property
    def again(self) -> bool:
        """Has this player landed on green, and so has another turn?"""
        return self._state.again

    @property
    def bumped(self) -> int | None:
        """The seat landed on in this turn."""
        return None if self._state.bumped == codes.NOBODY else self._state.bumped

    def _seat(self, seat: int | None) -> int:
        if seat is not None and not 0 <= seat < self._state.players:
            raise ValueError(f"there is no seat {seat}")
        return self.seat if seat is None else seat

    def reach(self, total: int, seat: int | None = None) -> tuple[str, ...]:
        """The spots on which a token, by default this player's, could end a move of this total."""
        if not 2 <= total <= 12:
            raise ValueError(f"two dice total 2 to 12, not {total}")
        return tuple(map(spot_name, paths.moves_with(self._state, self._seat(seat), total)))

    def distance_to_finish(self, seat: int | None = None) -> int | None:
        """Steps by the shortest pathway, or None if there is none."""
        steps = paths.steps_to_finish(self._state, self._seat(seat))
        return None if steps == codes.FAR else steps

    def winning_chance(self, seat: int | None = None) -> float:
        """Of winning with the next roll, if the tiles and the token stay as they are."""
        return paths.winning_throws(self._state, self._seat(seat)) / 36

    def as_dict(self) -> dict[str, Any]:
        tiles = {name: tile._asdict() | {"spots": dict(tile.spots)} for name, tile in self.tiles.items()}
        return self._for_json() | {"tiles": tiles}

    def _for_json(self) -> dict[str, Any]:
        return super().as_dict() | {
            "decision": self.decision,
            "dice": self.dice,
            "tiles": self._faces.tiles_as_json(self._state.layout),
            "tokens": self.tokens,
            "entry": self.entry,
            "finish": self.finish,
            "losing_turn": self.losing_turn,
            "again": self.again,
            "bumped": self.bumped,
        }
