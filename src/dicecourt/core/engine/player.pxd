from libc.stdint cimport int64_t, uint64_t

from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.state cimport State

cdef class Recorder:
    cpdef void note(self, State state, int code) except *

cdef class Player:
    cdef public bint instant, remote
    cdef public Recorder recorder
    cdef public int64_t deadline
    cpdef void prepare(self) except *
    cpdef void begin(self, State state, int seat, uint64_t seed) except *
    cpdef int pick(self, State state) except -1

cdef class RandomPlayer(Player):
    cdef QuickSource luck

cdef class Strategy(Player):
    cdef State scratch
    cdef int decide(self, State state) except -1
