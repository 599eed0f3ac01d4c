cimport cython

from dicecourt.core cimport state as states
from dicecourt.core.authoring cimport state_rules
from dicecourt.core.authoring.state_rules cimport PluginState, StateRules
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.state cimport State

@cython.final
cdef class BuiltInState(State):
    pass

@cython.locals(state=BuiltInState)
cdef BuiltInState _wrap(EngineState engine_state)
@cython.locals(adapter=PluginState)
cpdef State state_around(EngineState engine_state)
cpdef EngineState unwrapped(state, type kind)
