cimport cython
from dicecourt.core.authoring cimport state_rules
from dicecourt.core.authoring.state_rules cimport PluginState, StateRules
from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.action cimport Action

cdef class State(StateRules):
    pass

cdef int _settle_on_demand(EngineState state) except -1
cpdef tuple checked_table(names, max_turns)
@cython.locals(engine_state=EngineState)
cpdef EngineState playable(State state)
@cython.locals(state=EngineState)
cpdef EngineState new_engine_state(game, names, max_turns)
cdef bytes _check_bytes(EngineState state, bytes dumped)

@cython.final
cdef class Legal:
    cdef EngineState _state
    cdef int _count
    @cython.locals(code=int)
    cdef Action _nth(self, Py_ssize_t index)

@cython.locals(legal=Legal)
cpdef object legal_in(EngineState state)
cdef int recount(Legal legal) except -1
