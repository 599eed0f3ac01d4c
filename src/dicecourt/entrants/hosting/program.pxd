cimport cython
from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport SeatRecorder
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core cimport view as views
from dicecourt.entrants.hosting.remote cimport RemotePlayer

cdef class Feed(SeatRecorder):
    cdef ByteWriter writer
    cdef list openings
    @cython.locals(is_card=bint)
    cpdef note(self, EngineState state, int code)

cdef class ProgramPlayer(RemotePlayer):
    cdef object _board
    cdef bint _has_answered
    cdef Feed _feed
    cdef views.ViewContext _context
    cdef ByteWriter _writer
    @cython.locals(writer=ByteWriter, code=int)
    cdef bytes _question(self, EngineState state)
