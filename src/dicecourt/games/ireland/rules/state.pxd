cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.support cimport bitsets, native
from dicecourt.core.engine cimport dice
from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.engine.state cimport StateCodec
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.cards cimport Cards
from dicecourt.games.ireland.rules.routes cimport Routes


cdef class IrelandState(EngineState):
    cdef readonly Atlas atlas
    cdef readonly Cards cards
    cdef readonly Routes routes
    cdef readonly int16_t token[codes.MAX_PLAYERS]
    cdef readonly int16_t waited[codes.MAX_PLAYERS]
    cdef readonly int16_t blocks_due[codes.MAX_PLAYERS]
    cdef readonly int cards_due, throwing, leading, best_throw, starter, owing
    cdef readonly int step, dice_thrown, total, origin, card, lifted, liftable, block_in_hand, resume
    cdef readonly bint returned_card, again
    cdef int choice_count
    cdef int16_t* choices

    cdef inline void _allocate(self) noexcept
    cdef inline void _forget_turn(self) noexcept
    cdef inline void _begin(self, int step) noexcept
    @cython.locals(block=int, seat=int)
    cpdef int count_legal(self) except -1
    cpdef bint may_wait(self) noexcept
    cpdef int steps(self) noexcept
    @cython.locals(thrown=bint, seat=int, blocks_bar=bint, has_waited=bint)
    cdef inline int plan_move(self) except -1
    cdef inline int _list_moves(self) except -1
    @cython.locals(block=int)
    cdef inline void _list_clears(self) noexcept
    @cython.locals(anywhere=bint, count=int, index=int, square=int)
    cdef inline void _list_block_squares(self) noexcept
    cdef inline bint _blocks_go_anywhere(self) noexcept
    @cython.locals(colour=int)
    cdef inline bint _takes_block(self, int square, bint anywhere) noexcept
    @cython.locals(index=int, verb=int, towns=uint64_t)
    cdef inline void _list_outcomes(self) except *
    @cython.locals(in_deck=int, later_seats=int)
    cdef inline bint _may_be_dealt(self, int size) noexcept
    cdef inline void _append(self, int code) noexcept
    cdef inline void _insert(self, int code) noexcept
    @cython.locals(index=int)
    cpdef list legal_codes(self)
    @cython.locals(index=int)
    cpdef bint allows(self, int code) except -1
    @cython.locals(verb=int)
    cpdef bint offers(self, int code) except -1
    cdef inline bint _still_setting_up(self, int seat) noexcept
    @cython.locals(verb=int, argument=int)
    cpdef int push(self, int code) except -1
    @cython.locals(verb=int, argument=int, thrown=bint)
    cpdef bint force(self, int seat, int code) except -1
    cdef inline void _decline(self) noexcept
    cdef inline void _offer_clear(self, int step) noexcept
    @cython.locals(seat=int, thrown=bint, unvisited=uint64_t)
    cdef inline int _move(self, int end) except -1
    cdef inline void _arrive(self, int seat, int square) noexcept
    cdef inline void _after_move(self, bint thrown) noexcept
    cdef inline void _offer_lift(self) noexcept
    cdef inline void _pick_up_block(self, int square) noexcept
    @cython.locals(end=int, hand=uint64_t, stops=uint64_t)
    cdef inline int _put_down_block(self, int square) except -1
    cdef inline void _draw_if_blue(self) noexcept
    @cython.locals(effect=int)
    cdef inline void _obey(self, int card) noexcept
    @cython.locals(seat=int)
    cdef inline void _next_turn(self) noexcept
    @cython.locals(seat=int)
    cdef inline void _set_up(self, int argument) noexcept
    cdef inline void _count_card(self) noexcept
    @cython.locals(seat=int)
    cdef inline void _throw_for_start(self, int total) noexcept
    @cython.locals(_=int)
    cdef inline void _next_to_set_up(self) noexcept
    cpdef bint is_dealing(self) noexcept
    @cython.locals(seat=int)
    cpdef int hide(self) except -1
    @cython.locals(twin=IrelandState)
    cpdef EngineState clone(self)
    @cython.locals(original=IrelandState)
    cpdef int copy_from(self, EngineState other) except -1
    @cython.locals(index=int)
    cdef inline int _copy_play(self, IrelandState other) except -1
    @cython.locals(seat=int)
    cdef void transfer(self, StateCodec codec) except *
