cimport cython

from dicecourt.core cimport codes
from dicecourt.core.pen cimport Pen
from dicecourt.core.player cimport Recorder
from dicecourt.core.state cimport State

cdef class Scribe(Recorder):
    cdef Pen pen
    cdef list line_starts
    cdef int seat, turns
    @cython.locals(is_card=bint, starts_line=bint)
    cpdef void note(self, State state, int code) except *
