cimport cython

from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport SeatRecorder
from dicecourt.core.engine.state cimport EngineState

cdef class Feed(SeatRecorder):
    cdef ByteWriter writer
    cdef list openings
    @cython.locals(is_card=bint)
    cpdef note(self, EngineState state, int code)
