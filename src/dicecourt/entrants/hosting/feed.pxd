cimport cython

from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.core.engine.player cimport Recorder
from dicecourt.core.state cimport State

cdef class Feed(Recorder):
    cdef int seat
    cdef ByteWriter writer
    cdef list openings
    @cython.locals(is_card=bint)
    cpdef void note(self, State state, int code) except *
