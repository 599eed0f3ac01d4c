"""What a Switchboard bot reads."""

import operator
from typing import Any

from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.view import View, fields_of
from dicecourt.games.switchboard.faces import Faces, Tile, as_plain
from dicecourt.games.switchboard.rules import codes, paths
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text.notation import spot_name
from dicecourt.support import bitsets, native

_DECISIONS = {codes.ROLL: "roll", codes.MOVE: "move", codes.BUMP: "bump", codes.TURN: "turn", codes.SHIFT: "shift"}
_DECISION_BY_64THS = tuple([_DECISIONS.get(step, "") for step in range(0, codes.SHIFT + 1, 64)])
_SPOT_NAMES = tuple([spot_name(spot) if codes.side_of(spot) <= codes.CENTRE else "" for spot in range(codes.SPOTS)])


def _spot_or_none(spot: int) -> str | None:
    return None if spot == codes.OFF_BOARD else _SPOT_NAMES[spot]


class SwitchboardView(View):
    def _position(self) -> SwitchboardState:
        return self._masked  # type: ignore[return-value]

    def _faces(self) -> Faces:
        return engine_of(self._context.game).faces  # type: ignore[attr-defined, no-any-return]

    @property
    def decision(self) -> str:
        """`move`, `bump`, `turn` or `shift`."""
        return _DECISION_BY_64THS[self._position().step >> 6]

    @property
    def dice(self) -> tuple[int, int]:
        """This turn's dice, the lower first."""
        state = self._position()
        return state.low_die, state.high_die

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """Each seat's spot, or None while it is off the board."""
        state = self._position()
        spots = native.new_tuple(state.players)
        for seat in range(state.players):
            spots = native.filled(spots, seat, _spot_or_none(state.token[seat]))
        return spots

    @property
    def entry(self) -> str | None:
        """The entry spot, or None while nobody can enter."""
        return _spot_or_none(self._position().layout.entry())

    @property
    def finish(self) -> str:
        return spot_name(self._position().layout.finish)

    @property
    def losing_turn(self) -> tuple[bool, ...]:
        """For each seat, whether red has cost it its next turn."""
        return tuple([bitsets.has(self._position().losing_turn, seat) for seat in range(self._masked.players)])

    @property
    def again(self) -> bool:
        """Has this player landed on green, and so has another turn?"""
        return self._position().again

    @property
    def bumped(self) -> int | None:
        """The seat landed on in this turn."""
        return None if self._position().bumped == codes.NOBODY else self._position().bumped

    @property
    def tiles(self) -> dict[str, Tile]:
        return self._faces().tiles_of(self._position())

    def _token(self, seat: int | None) -> int:
        index = self._masked.seat if seat is None else operator.index(seat)
        if not 0 <= index < self._masked.players:
            raise ValueError(f"there is no seat {seat}")
        return self._position().token[index]

    def reach(self, total: int, seat: int | None = None) -> tuple[str, ...]:
        """The spots on which a token, by default this player's, could end a move of this total."""
        total = operator.index(total)
        if not 2 <= total <= 12:
            raise ValueError(f"two dice total 2 to 12, not {total}")
        return tuple(map(spot_name, paths.moves_with(self._position().layout, self._token(seat), total)))

    def distance_to_finish(self, seat: int | None = None) -> int | None:
        """Steps by the shortest pathway, or None if there is none."""
        steps = paths.steps_to_finish(self._position().layout, self._token(seat))
        return None if steps == codes.FAR else steps

    def winning_chance(self, seat: int | None = None) -> float:
        """Of winning with the next roll, if the tiles and the token stay as they are."""
        return paths.winning_throws(self._position().layout, self._token(seat)) / 36.0

    def as_dict(self) -> dict[str, Any]:
        return self._fields_with({name: as_plain(tile) for name, tile in self.tiles.items()})

    def _as_message(self) -> object:
        return self._fields_with(self._faces().json(self._position().layout))

    def _fields_with(self, tiles: object) -> dict[str, Any]:
        return View.as_dict(self) | {key: getattr(self, key) for key in _FIELDS} | {"tiles": tiles}


_FIELDS = fields_of(SwitchboardView, but=["tiles"])
