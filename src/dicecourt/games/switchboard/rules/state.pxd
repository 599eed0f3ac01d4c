cimport cython
from libc.stdint cimport int16_t

from dicecourt.support cimport bitsets, native
from dicecourt.core.engine cimport dice
from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.engine.state cimport StateCodec
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout
from dicecourt.games.switchboard.rules.paths cimport Walk


cdef class SwitchboardState(EngineState):
    cdef readonly Layout layout
    cdef readonly int token[codes.MAX_PLAYERS]
    cdef readonly int step, low_die, high_die, losing_turn, bumped
    cdef readonly bint again
    cdef int choice_count, low_tile_placings
    cdef int16_t choices[codes.MAX_CHOICES]
    cdef Walk walk

    cdef inline void _allocate(self) noexcept
    cdef inline void _begin(self, int step) noexcept
    cpdef int low_tile(self) noexcept
    cpdef int high_tile(self) noexcept
    @cython.locals(seat=int)
    cpdef int seat_on(self, int spot) noexcept
    @cython.locals(spot=int, quarters=int, code=int)
    cpdef int count_legal(self) except -1
    @cython.locals(count=int, tile=int)
    cpdef int nth_legal(self, int index) except -1
    @cython.locals(index=int, legal=list, tile=int, placing=int)
    cpdef list legal_codes(self)
    @cython.locals(tile=int, index=int)
    cpdef bint allows(self, int code) except -1
    cdef inline void _append(self, int code) noexcept
    @cython.locals(total=int)
    cdef inline int _list_moves(self) except -1
    @cython.locals(tile=int, first=int, second=int)
    cpdef int push(self, int code) except -1
    @cython.locals(step=int, holder=int)
    cpdef bint force(self, int seat, int code) except -1
    @cython.locals(colour=int)
    cdef inline int _land(self, int spot) except -1
    @cython.locals(seat=int, spot=int)
    cdef void place(self, int tile, int cell, int quarters) noexcept
    @cython.locals(seat=int)
    cdef inline int _next_turn(self) except -1
    @cython.locals(twin=SwitchboardState)
    cpdef EngineState clone(self)
    @cython.locals(original=SwitchboardState)
    cpdef int copy_from(self, EngineState other) except -1
    @cython.locals(index=int)
    cdef inline int _copy_play(self, SwitchboardState other) except -1
    @cython.locals(seat=int)
    cdef void transfer(self, StateCodec codec) except *
