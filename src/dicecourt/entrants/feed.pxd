cimport cython

from dicecourt.core.pen cimport Pen
from dicecourt.core.player cimport Recorder
from dicecourt.core.state cimport State

cdef class Feed(Recorder):
    cdef int seat
    cdef Pen pen
    cdef list openings
    @cython.locals(is_card=bint)
    cpdef void note(self, State state, int code) except *
