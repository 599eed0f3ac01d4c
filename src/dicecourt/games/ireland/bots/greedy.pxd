cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.games.ireland.rules.routes cimport Routes
from dicecourt.games.ireland.tours cimport Tour

cdef int BLOCK_STEPS, _PLANNED

cdef class GreedyPlayer(Strategy):
    cdef Atlas atlas
    cdef Routes routes
    cdef Tour tour
    cdef int exit, left, first
    cdef uint64_t planned
    cdef int way[10]

    @cython.locals(state=IrelandState, here=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(tour=Tour, at=int)
    cdef void _plan(self, uint64_t hand, int here, int exit) noexcept
    cdef inline int _distance(self, int start, int end) noexcept
    @cython.locals(blocks=int, length=int, block=int, square=int)
    cdef inline int _blocks_on_way(self, int start, int end) noexcept
    @cython.locals(blocks=int, best=int, others=int, at=int, cost=int)
    cdef inline int _cost_from(self, int square, int left, int block_steps) noexcept
    @cython.locals(at=int)
    cdef int _cost_after_move(self, int square) noexcept
    @cython.locals(best=int, best_cost=int, staying=int, in_the_way=int, index=int, code=int, verb=int, square=int,
                   cost=int)
    cdef int _best_move(self, IrelandState state, int here) except -1
    @cython.locals(block=int)
    cdef bint _bars_this_throw(self, IrelandState state, int in_the_way, int square) noexcept
    @cython.locals(one=int, other=int, from_other=int)
    cdef int _best_entry(self, IrelandState state) noexcept
    @cython.locals(leader=int, fewest=int, seat=int)
    cdef int _best_send(self, IrelandState state) noexcept
    @cython.locals(legs=int, left=int, best=int, best_cost=int, index=int, square=int, cost=int, seat=int)
    cdef int _best_block(self, IrelandState state, int here) except -1
    @cython.locals(leg=int, start=int, end=int)
    cdef inline bint _near_way(self, int legs, int square) noexcept
