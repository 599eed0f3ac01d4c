cimport cython
from libc.stdint cimport uint32_t

from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.state cimport EngineState

cdef class _Odometer(RandomSource):
    cdef list numbers, bounds
    cdef int used
    cpdef uint32_t word(self, int stream) except? 0
    cpdef int below(self, int stream, int bound) except -1
    cdef bint advance(self) except -1

@cython.locals(odometer=_Odometer, scratch=EngineState)
cpdef list weighted_outcomes(EngineState state)
