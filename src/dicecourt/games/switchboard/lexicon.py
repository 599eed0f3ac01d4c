"""There are too many shifts for the processor's cache to hold their texts, so each is written from its parts."""

from dicecourt.core.lexicon import Lexicon
from dicecourt.core.pen import Pen
from dicecourt.games.switchboard import codes, engine
from dicecourt.games.switchboard.notation import SHIFT_PARTS

_TILES = list(map(str.encode, SHIFT_PARTS[0]))
_CELLS = list(map(str.encode, SHIFT_PARTS[1]))
_TURNS = list(map(str.encode, SHIFT_PARTS[2]))


class SwitchboardLexicon(Lexicon):
    def write(self, pen: Pen, code: int, names: tuple[str, ...], follows_event: bool) -> None:
        if code < codes.SHIFT:
            Lexicon.write(self, pen, code, names, follows_event)
        else:
            pen.put(b"; " if follows_event else b" ")
            _write_shift(pen, code)

    def write_json(self, pen: Pen, code: int, names: tuple[str, ...]) -> None:
        if code < codes.SHIFT:
            Lexicon.write_json(self, pen, code, names)
        else:
            _write_shift(pen, code)
            pen.put(b'",')


def _write_shift(pen: Pen, code: int) -> None:
    tile, cell, quarters = engine.shift_parts(code)
    pen.put(_TILES[tile])
    pen.put(_CELLS[cell])
    pen.put(_TURNS[quarters])
