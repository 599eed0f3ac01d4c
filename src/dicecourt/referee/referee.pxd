cimport cython

from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport SeededSource
from dicecourt.core.engine.state cimport EngineState

cdef int _MAX_EVENTS

@cython.final
cdef class Referee:
    cdef readonly object heading, game, refused
    cdef object watch
    cdef readonly EngineState state
    cdef SeededSource random_source
    cdef dict seats
    cdef readonly list forfeiters
    cdef readonly Py_ssize_t line, last_event_line
    cdef readonly int events, turn, forfeiter

    @cython.locals(text=str, at=Py_ssize_t, end=Py_ssize_t, stop=Py_ssize_t)
    cpdef follow(self)
    @cython.locals(space=Py_ssize_t, events=list, known=dict, found=list, index=Py_ssize_t)
    cdef void _read_line(self, str line) except *
    cdef _read_clean(self, str text)
    cdef void _count_event(self) except *
    @cython.locals(state=EngineState, code=int)
    cdef void _play(self, int seat, event) except *
    @cython.locals(state=EngineState)
    cdef void _make_way(self, int seat, int code) except *
    cdef bint _may_pass(self) except -1
    @cython.locals(state=EngineState)
    cdef void _written_pass(self, int seat) except *
    @cython.locals(dealt=EngineState, seeded=EngineState, drawn=list)
    cdef void _deal(self, int seat, event) except *
    cdef void _check_against_seed(self, int written, int drawn) except *
