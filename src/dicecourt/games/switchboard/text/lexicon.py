"""There are too many shifts for the processor's cache to hold their texts, so each is written from its parts."""

from dicecourt.core.engine.lexicon import Lexicon
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules import state as engine
from dicecourt.games.switchboard.text.notation import SHIFT_PARTS
from dicecourt.support.byte_writer import ByteWriter

_TILES = list(map(str.encode, SHIFT_PARTS[0]))
_CELLS = list(map(str.encode, SHIFT_PARTS[1]))
_TURNS = list(map(str.encode, SHIFT_PARTS[2]))


class SwitchboardLexicon(Lexicon):
    def write(self, pen: ByteWriter, code: int, names: tuple[str, ...], follows_event: bool) -> None:
        if code < codes.SHIFT:
            Lexicon.write(self, pen, code, names, follows_event)
        else:
            pen.put(b"; " if follows_event else b" ")
            _write_shift(pen, code)

    def write_json(self, pen: ByteWriter, code: int, names: tuple[str, ...]) -> None:
        if code < codes.SHIFT:
            Lexicon.write_json(self, pen, code, names)
        else:
            _write_shift(pen, code)
            pen.put(b'",')


def _write_shift(pen: ByteWriter, code: int) -> None:
    tile, cell, quarters = engine.shift_parts(code)
    pen.put(_TILES[tile])
    pen.put(_CELLS[cell])
    pen.put(_TURNS[quarters])
