cimport cython

from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport QuickSource, RandomSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.engine.state cimport StateCodec

cdef class StateRules:
    cdef EngineState _engine_state

cpdef EngineState engine_state_of(StateRules state)
cdef bint _is_blank(StateRules state) except -1
cdef PluginState _adapter_of(StateRules state)

cdef class PluginState(EngineState):
    cdef public StateRules rules
    cpdef check_seat(self, seat)
    @cython.locals(original=PluginState)
    cpdef int copy_from(self, EngineState other) except -1
    cdef void transfer(self, StateCodec codec) except *

cdef int _natural(int number) except -1
