cimport cython
from libc.stdint cimport int64_t

from dicecourt.core.engine.lexicon cimport Lexicon
from dicecourt.core.engine.player cimport Recorder
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native

cdef int _CARD, _HIDDEN, _FORFEIT

cdef class SeatRecorder(Recorder):
    cdef readonly int seat
    cdef public double move_time, time_left

cdef class History(SeatRecorder):
    cdef Lexicon lexicon
    cdef tuple names
    cdef bytearray data
    cdef int64_t* entries
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t spelt
    cdef list texts
    cpdef note(self, EngineState state, int code)
    cdef inline int _add(self, int64_t code, int kind, int seat) except -1
    cdef inline int _make_room(self, Py_ssize_t more) except -1
    cpdef bytes dump(self, Py_ssize_t start, Py_ssize_t stop)
    cpdef extend(self, bytes dumped)
    cpdef tuple events(self, Py_ssize_t count)
    @cython.locals(index=Py_ssize_t, entry=int64_t, kind=int, seat=int)
    cdef list _spell(self, list texts, Py_ssize_t start, Py_ssize_t stop)
