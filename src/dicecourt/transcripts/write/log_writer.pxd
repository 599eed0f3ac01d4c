cimport cython

from dicecourt.core.engine cimport codes
from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.core.engine.player cimport Recorder
from dicecourt.core.state cimport State

cdef class LogWriter(Recorder):
    cdef ByteWriter buffer
    cdef list line_starts
    cdef int seat, turns
    @cython.locals(is_card=bint, starts_line=bint)
    cpdef void note(self, State state, int code) except *
