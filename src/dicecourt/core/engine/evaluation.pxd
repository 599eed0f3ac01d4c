from dicecourt.core.engine cimport constants
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native
cimport cython

cdef class Judge:
    cdef readonly str version
    cdef public double chance[constants.MAX_SEATS]
    cpdef void weigh(self, EngineState state) except *
    cpdef int reply(self, EngineState state) except -1

@cython.locals(value=double, _=int)
cdef double exponential(double power) noexcept

cdef class Encoder:
    cdef readonly int version, observation_size, action_count
    cdef int observe(self, EngineState state, int seat, float* out) except -1
    cpdef int index_of(self, EngineState state, int code) except -1
    @cython.locals(code=int)
    cdef int mark_legal(self, EngineState state, char* out) except -1
    @cython.locals(code=int)
    cpdef int code_at(self, EngineState state, int index) except -2
    cpdef observation(self, EngineState state, int seat)
    cpdef mask(self, EngineState state, int seat)
