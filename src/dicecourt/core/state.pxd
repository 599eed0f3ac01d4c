cimport cython

from dicecourt.core.action cimport Action
from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport QuickSource, RandomSource
from dicecourt.core.engine.state cimport EngineState, StateCodec
from dicecourt.support cimport native

cdef class State:
    cdef EngineState _engine_state
    cdef object _past

cpdef State with_past(State state, past)

cdef int _settle_on_demand(EngineState state) except -1
cdef int _outcome_named(EngineState state, event, int otherwise) except? -1
cdef bytes _check_bytes(EngineState state, bytes dumped)
cpdef tuple checked_table(names, max_turns)

@cython.final
cdef class Legal:
    cdef EngineState _state
    cdef int _count
    @cython.locals(code=int)
    cdef Action _nth(self, Py_ssize_t index)

@cython.locals(legal=Legal)
cpdef object legal_in(EngineState state)
cdef int recount(Legal legal) except -1

cdef class PluginState(EngineState):
    cdef public State rules
    cdef check_seat(self, seat)
    @cython.locals(original=PluginState)
    cpdef int copy_from(self, EngineState other) except -1
    cdef void transfer(self, StateCodec codec) except *

cdef int _natural(int number) except -1
cdef bint _is_plugins(State state) except -1
cdef int _require_plugins(State state) except -1
cdef PluginState _adapter_of(State state)

@cython.locals(state=State)
cdef State _wrap(EngineState engine_state)
cpdef EngineState unwrapped(state, type kind)

cpdef EngineState engine_state_of(State state)
cdef bint _is_blank(State state) except -1
@cython.locals(engine_state=EngineState)
cpdef EngineState playable(State state)
@cython.locals(state=EngineState)
cpdef EngineState new_engine_state(game, names, max_turns)
@cython.locals(adapter=PluginState)
cpdef State state_around(EngineState engine_state)
