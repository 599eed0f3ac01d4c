cimport cython

from dicecourt.core.action cimport Action
from dicecourt.core.engine.state cimport EngineState

@cython.final
cdef class Legal:
    cdef EngineState _state
    cdef int _count
    @cython.locals(code=int)
    cdef Action _nth(self, Py_ssize_t index)

@cython.locals(legal=Legal)
cpdef object legal_in(EngineState state)
cdef int recount(Legal legal) except -1
