cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.core cimport native
from dicecourt.core.player cimport Strategy
from dicecourt.core.state cimport State
from dicecourt.games.ireland cimport codes, engine
from dicecourt.games.ireland.atlas cimport Atlas
from dicecourt.games.ireland.engine cimport IrelandState
from dicecourt.games.ireland.routes cimport Routes

cdef int BLOCK_STEPS

cdef class GreedyPlayer(Strategy):
    cdef Atlas atlas
    cdef Routes routes
    cdef int count, left, first
    cdef uint64_t planned
    cdef int town[9]
    cdef int way[10]
    cdef int16_t rest[256 * 8]

    @cython.locals(state=IrelandState, here=int)
    cdef int decide(self, State view) except -1
    @cython.locals(at=int)
    cdef void _plan(self, uint64_t hand, int here, int exit) noexcept
    @cython.locals(towns=uint64_t, farthest=int)
    cdef void _choose_towns(self, uint64_t hand, int here, int exit) noexcept
    @cython.locals(left=int, at=int, row=int, best=int, others=int, then=int)
    cdef void _fill_rest(self) noexcept
    @cython.locals(from_start=int, from_end=int, blocks=int, length=int, block=int, square=int)
    cdef int _blocks_on_way(self, int start, int end) noexcept
    @cython.locals(exit=int, best=int, others=int, at=int, cost=int)
    cdef int _tour(self, int square, int left, int block_steps) noexcept
    @cython.locals(at=int)
    cdef int _cost_after_move(self, int square) noexcept
    @cython.locals(best=int, best_cost=int, staying=int, in_the_way=int, index=int, code=int, verb=int, square=int,
                   cost=int)
    cdef int _best_move(self, IrelandState state, int here) except -1
    @cython.locals(block=int)
    cdef bint _bars_this_throw(self, IrelandState state, int in_the_way, int square) noexcept
    @cython.locals(one=int, other=int, from_other=int)
    cdef int _best_entry(self, IrelandState state) noexcept
    @cython.locals(leader=int, seat=int)
    cdef int _best_send(self, IrelandState state) noexcept
    @cython.locals(legs=int, left=int, best=int, best_cost=int, index=int, square=int, cost=int, seat=int)
    cdef int _best_block(self, IrelandState state, int here) except -1
    @cython.locals(leg=int, start=int, end=int, length=int)
    cdef bint _near_way(self, int legs, int square) noexcept
