cimport cython

from dicecourt.core.engine cimport codes
from dicecourt.support cimport native
from dicecourt.core.action cimport Action
from dicecourt.core.engine.lexicon cimport Lexicon
from dicecourt.core.engine.random_source cimport RandomSource, QuickSource
from dicecourt.core.engine.state_codec cimport StateCodec

cdef class State:
    cdef readonly Lexicon lexicon
    cdef readonly tuple names
    cdef readonly int players, max_turns, previous_seat, turns, winner
    cdef readonly bint over
    cdef public int seat
    cdef public bint chance, setting_up
    cdef public QuickSource luck

    @cython.locals(code=int)
    cpdef apply(self, action)
    @cython.locals(luck=QuickSource)
    cpdef playout(self, rng=*)
    @cython.locals(twin=State)
    cpdef State clone(self)
    cpdef list legal_codes(self)
    cpdef void push(self, int code) except *
    cpdef int seat_after(self, int seat) noexcept
    cpdef void end_turn(self, int next_seat) noexcept
    cpdef void win(self, int seat) except *
    cpdef void hide(self) except *
    cpdef void redeal(self, RandomSource luck) except *
    cpdef int count_legal(self) except -1
    cpdef int nth_legal(self, int index) except -1
    cpdef bint allows(self, int code) except -1
    cpdef int draw(self, RandomSource luck) except -1
    cpdef bint offers(self, int code) except -1
    cpdef bint give_way(self, int seat) except -1
    cpdef void copy_from(self, State other) except *
    cdef void _tape_position(self, StateCodec tape) except *
    cpdef void settle(self) except *
    cdef QuickSource _own_luck(self)
    @cython.locals(twin=State)
    cpdef State masked(self)
    cdef int _copy_basics(self, State other) except -1
    @cython.locals(tape=StateCodec)
    cpdef bytes dump(self)
    cpdef void load(self, bytes dumped) except *
    cdef void _tape(self, StateCodec tape) except *

@cython.final
cdef class Legal:
    cdef State _state
    cdef int _count
    @cython.locals(code=int)
    cdef Action _nth(self, Py_ssize_t index)

@cython.locals(legal=Legal)
cpdef Legal legal_in(State state)
