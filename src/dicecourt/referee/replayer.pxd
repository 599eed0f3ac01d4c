cimport cython
from libc.stdint cimport int64_t

from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport SeededSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.referee.transcripts.record cimport GameRecord

cdef class Replayer

cdef class Visitor:
    cpdef before(self, Replayer replayer, int seat, int code)
    cpdef after(self, Replayer replayer, Py_ssize_t index)

cdef class Replayer:
    cdef readonly GameRecord record
    cdef readonly EngineState state
    cdef readonly Visitor visitor
    cdef SeededSource source
    cdef readonly int64_t line
    cdef readonly int events, decisions, turn, code
    cdef readonly list forfeiters, breaches, rulings
    cdef readonly bint is_forfeited, gave_up, gave_way, stands, holds_turn, is_on_trust

    @cython.locals(record=GameRecord, index=Py_ssize_t, end=Py_ssize_t)
    cpdef run(self)
    @cython.locals(state=EngineState, seat=int, code=int, is_allowed=bint)
    cdef inline bint _follow(self, Py_ssize_t index, Py_ssize_t end) except -1
    @cython.locals(state=EngineState, record=GameRecord, at=Py_ssize_t, code=int, drawn=int)
    cdef inline bint _play(self, Py_ssize_t index, Py_ssize_t end) except -1
    cpdef str result(self)
    cdef _check_result(self)

cpdef EngineState opening_of(GameRecord record)
cpdef bint may_pass(EngineState state) except -1
@cython.locals(trial=EngineState)
cpdef bint could_open_next_turn(EngineState state, int code) except -1
cpdef bint make_way(EngineState state, int seat, int code, Replayer replayer) except -1
cpdef bint written_pass(EngineState state, int seat, Replayer replayer, bint holds_turn) except -1
cpdef bint force(GameRecord record, EngineState state, SeededSource source, int seat, int code) except -1
cdef int _push(EngineState state, int code, Replayer replayer, bint holds_turn=*) except -1
@cython.locals(seat=int, line=Py_ssize_t, trial=EngineState)
cdef bint _opens_next_turn(GameRecord record, Py_ssize_t index, EngineState state) except -1
