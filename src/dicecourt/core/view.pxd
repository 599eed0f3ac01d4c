cimport cython

from dicecourt.core cimport state as states
from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native

@cython.final
cdef class ViewContext:
    cdef readonly object game, view_class
    cdef public History history

cdef class View:
    cdef EngineState _masked
    cdef ViewContext _context
    cdef object _legal
    cdef tuple _event_texts
    cdef Py_ssize_t _event_count
    cdef double _seconds_left
    cdef int _show(self, EngineState masked, ViewContext context) except -1
    @cython.locals(history=History)
    cdef inline int _follow_history(self) except -1
    cdef object _as_message(self)
    cdef EngineState _undealt(self)
    cdef object _dealt(self, EngineState state, rng, bint seat_dice)

@cython.final
cdef class ViewMaker:
    cdef View last
    cdef Py_ssize_t own_holders
    cdef bint may_reuse
    cpdef View view_of(self, EngineState state, ViewContext context)
    cdef Py_ssize_t _holders(self) except -1

@cython.locals(view=View)
cpdef View view_of(EngineState state, ViewContext context)
cpdef EngineState masked_state_of(View view)
cpdef object as_message(View view)
@cython.locals(original=EngineState, masked=EngineState)
cdef int _show_to_onlooker(View view, state, seat) except -1
@cython.locals(state=EngineState)
cdef EngineState _with_mover(View view)
cdef object _encoder_of(View view)
cdef View _with_history(View view, bytes entries, double move_time, double time_left)
