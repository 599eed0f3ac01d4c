"""Switchboard's lexicon. There are too many shifts for the processor's cache to hold their texts, so each is written
from its parts.
"""

from dicecourt.core.action import Action, ByteWriter, Lexicon
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.notation import SHIFT_PARTS

_TILES = [f"; {part}".encode() for part in SHIFT_PARTS[0]]
_CELLS = list(map(str.encode, SHIFT_PARTS[1]))
_TURNS = list(map(str.encode, SHIFT_PARTS[2]))


class SwitchboardLexicon(Lexicon):
    def _new_action(self, code: int, names: tuple[str, ...]) -> Action:
        if code < codes.SHIFT:
            return Lexicon._new_action(self, code, names)
        text = _TILES[codes.tile_in(code)] + _CELLS[codes.cell_in(code)] + _TURNS[codes.quarters_in(code)]
        action = self.actions[code] = self.game.action_class(code, text[2:].decode())
        return action

    def write(self, writer: ByteWriter, code: int, names: tuple[str, ...], follows_event: bool) -> None:
        if code < codes.SHIFT:
            Lexicon.write(self, writer, code, names, follows_event)
        else:
            _write_shift(writer, code, 0 if follows_event else 1)

    def write_json(self, writer: ByteWriter, code: int, names: tuple[str, ...]) -> None:
        if code < codes.SHIFT:
            Lexicon.write_json(self, writer, code, names)
        else:
            _write_shift(writer, code, 2)
            writer.put(b'",')


def _write_shift(writer: ByteWriter, code: int, skip: int) -> None:
    """Write `; ` and the shift, leaving out the first `skip` bytes."""
    tile, cell, quarters = codes.tile_in(code), codes.cell_in(code), codes.quarters_in(code)
    writer.put(_TILES[tile], skip)
    writer.put(_CELLS[cell])
    writer.put(_TURNS[quarters])
