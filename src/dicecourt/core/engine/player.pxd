from libc.stdint cimport int64_t, uint64_t

from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState

cdef class Recorder:
    cpdef note(self, EngineState state, int code)

cdef class Player:
    cdef public bint instant, remote
    cdef public Recorder recorder
    cdef public int64_t deadline
    cpdef void prepare(self) except *
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    cpdef int pick(self, EngineState state) except -1

cdef class RandomPlayer(Player):
    cdef QuickSource source

cdef class Strategy(Player):
    cdef EngineState scratch
    cdef int decide(self, EngineState masked) except -1
