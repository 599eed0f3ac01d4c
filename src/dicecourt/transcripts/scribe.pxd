cimport cython

from dicecourt.core cimport codes
from dicecourt.core.pen cimport Pen
from dicecourt.core.player cimport Recorder
from dicecourt.core.state cimport State

cdef class Scribe(Recorder):
    cdef Pen pen
    cdef list line_starts
    cdef int seat, turns
    @cython.locals(event=bytes, is_card=bint)
    cpdef void note(self, State state, int code) except *
