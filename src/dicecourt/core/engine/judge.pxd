from dicecourt.core.engine cimport constants
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native

cdef class Judge:
    cdef readonly str version
    cdef double chance[constants.MAX_SEATS]
    cpdef void weigh(self, EngineState state) except *
    cpdef int reply(self, EngineState state) except -1
