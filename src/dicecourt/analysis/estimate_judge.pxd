cimport cython

from dicecourt.core.engine.evaluation cimport Judge
from dicecourt.core.engine.state cimport EngineState

cdef class EstimateJudge(Judge):
    cdef object game
    @cython.locals(seat=int)
    cpdef void weigh(self, EngineState state) except *
    cpdef int reply(self, EngineState state) except -1
