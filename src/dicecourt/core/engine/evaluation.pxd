from dicecourt.core.engine cimport constants
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native
cimport cython
from libc.stdint cimport uint64_t

cdef int _MAX_REPLIES

cdef class EngineJudge:
    cdef readonly str version
    cdef readonly bint finishes_turns
    cdef public int plain_seats
    cdef public double chance[constants.MAX_SEATS]
    cpdef void weigh(self, EngineState state) except *
    cpdef int reply(self, EngineState state) except -1
    @cython.locals(turns=int, _=int)
    cpdef void glance(self, EngineState state) except *
    @cython.locals(seat=int)
    cdef void weigh_any(self, EngineState state) except *
    @cython.locals(trial=EngineState, found=list, code=int)
    cpdef list chances_after(self, EngineState state, list codes)

@cython.locals(value=double, _=int)
cdef double exponential(double power) noexcept
@cython.locals(rolls=int, placed=int)
cdef void order_turns(EngineState state, int seat, bint is_due, int owing, int* turns_away) noexcept

cdef class Encoder:
    cdef readonly int version, observation_size, action_count, afterstate_size
    cdef int observe(self, EngineState state, int seat, float* out) except -1
    cpdef int index_of(self, EngineState state, int code) except -1
    @cython.locals(code=int)
    cdef int mark_legal(self, EngineState state, char* out) except -1
    @cython.locals(code=int)
    cpdef int code_at(self, EngineState state, int index) except -2
    cpdef observation(self, EngineState state, int seat)
    cpdef mask(self, EngineState state, int seat)
    cdef uint64_t digest(self, EngineState state) except? 0
    cdef int observe_afterstate(self, EngineState state, int seat, float* out) except -1
    @cython.locals(trial=EngineState, code=int, longer=tuple, is_own=bint)
    cdef bint _add_ways(self, EngineState state, tuple way, int depth, dict ways, Py_ssize_t limit) except -1
    @cython.locals(values='float*', flags='char*', trial=EngineState, row=Py_ssize_t, code=int)
    cpdef observe_ways(self, EngineState state, list ways, observations, won)
