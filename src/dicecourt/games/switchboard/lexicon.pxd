cimport cython

from dicecourt.core.lexicon cimport Lexicon
from dicecourt.core.pen cimport Pen
from dicecourt.games.switchboard cimport codes, engine

cdef list _TILES, _CELLS, _TURNS

cdef class SwitchboardLexicon(Lexicon):
    cdef int write(self, Pen pen, int code, tuple names, bint follows_event) except -1
    cdef int write_json(self, Pen pen, int code, tuple names) except -1

@cython.locals(tile=int, cell=int, quarters=int)
cdef int _write_shift(Pen pen, int code) except -1
