cimport cython

from dicecourt.core.action cimport Action, ByteWriter, Lexicon
from dicecourt.games.switchboard cimport codes

cdef list _TILES, _CELLS, _TURNS

cdef class SwitchboardLexicon(Lexicon):
    @cython.locals(text=bytes)
    cdef Action _new_action(self, int code, tuple names)
    cdef int write(self, ByteWriter writer, int code, tuple names, bint follows_event) except -1
    cdef int write_json(self, ByteWriter writer, int code, tuple names) except -1

@cython.locals(tile=int, cell=int, quarters=int)
cdef int _write_shift(ByteWriter writer, int code, int skip) except -1
