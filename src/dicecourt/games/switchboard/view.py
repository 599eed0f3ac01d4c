"""What a Switchboard bot reads."""

from typing import Any

from dicecourt.core.view import View
from dicecourt.games.switchboard import wire
from dicecourt.games.switchboard.faces import Faces, Tile
from dicecourt.games.switchboard.rules import codes, paths
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text.notation import spot_name
from dicecourt.support.byte_writer import ByteWriter

_DECISIONS = {codes.ROLL: "roll", codes.MOVE: "move", codes.BUMP: "bump", codes.TURN: "turn", codes.SHIFT: "shift"}
_JSON_KEYS = ("decision", "dice", "tokens", "entry", "finish", "losing_turn", "again", "bumped")


def _spot_or_none(spot: int) -> str | None:
    return None if spot == codes.OFF_BOARD else spot_name(spot)


class SwitchboardView(View):
    def _position(self) -> SwitchboardState:
        return self._mask()  # type: ignore[return-value]

    def _faces(self) -> Faces:
        return self._source.lexicon.game.faces  # type: ignore[attr-defined, no-any-return]

    @property
    def decision(self) -> str:
        """`move`, `bump`, `turn` or `shift`."""
        return _DECISIONS[self._position().step]

    @property
    def dice(self) -> tuple[int, int]:
        """This turn's dice, the lower first."""
        return self._position().low_die, self._position().high_die

    @property
    def tiles(self) -> dict[str, Tile]:
        return self._faces().tiles(self._position().layout)

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """Each seat's spot, or None while it is off the board."""
        return tuple([_spot_or_none(self._position().token[seat]) for seat in range(self._source.players)])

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
        return tuple([self._position().losing_turn >> seat & 1 == 1 for seat in range(self._source.players)])

    @property
    def again(self) -> bool:
        """Has this player landed on green, and so has another turn?"""
        return self._position().again

    @property
    def bumped(self) -> int | None:
        """The seat landed on in this turn."""
        return None if self._position().bumped == codes.NOBODY else self._position().bumped

    def _token(self, seat: int | None) -> int:
        if seat is not None and not 0 <= seat < self._position().players:
            raise ValueError(f"there is no seat {seat}")
        return self._position().token[self.seat if seat is None else seat]

    def reach(self, total: int, seat: int | None = None) -> tuple[str, ...]:
        """The spots on which a token, by default this player's, could end a move of this total."""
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
        tiles = {name: tile._asdict() | {"spots": dict(tile.spots)} for name, tile in self.tiles.items()}
        return View.as_dict(self) | {key: getattr(self, key) for key in _JSON_KEYS} | {"tiles": tiles}

    def _write_json(self, pen: ByteWriter) -> None:
        self._open_json(pen)
        wire.write_view(pen, self._position(), self.decision, self._faces().json)
