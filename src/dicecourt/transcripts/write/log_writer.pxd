cimport cython

from dicecourt.core.engine cimport constants
from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport Recorder
from dicecourt.core.engine.state cimport EngineState

cdef class LogWriter(Recorder):
    cdef ByteWriter buffer
    cdef list line_starts
    cdef int seat, turns
    cpdef note(self, EngineState state, int code)
    @cython.locals(is_card=bint, starts_line=bint)
    cdef inline int _write(self, EngineState state, int code) except -1
