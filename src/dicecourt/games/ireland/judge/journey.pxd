cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.bots.forecast cimport Forecast
from dicecourt.games.ireland.rules.routes cimport Routes
from dicecourt.games.ireland.tours cimport Tour
from dicecourt.support cimport native

cdef int _BLOCK_STEPS, _NEXT_STEP, _LATER_STEP

@cython.final
cdef class Journey:
    cdef Atlas atlas
    cdef Tour tour
    cdef Forecast forecast
    cdef Routes no_blocks, routes
    cdef uint64_t timed, measured
    cdef int open_turns, next_delay, later_delay
    cdef int turns[codes.MAX_TOWNS * codes.MAX_SQUARES]
    cdef int16_t steps[codes.MAX_TOWNS * codes.MAX_SQUARES]
    cdef int16_t queue[codes.MAX_SQUARES]
    cdef int16_t queued[codes.MAX_SQUARES]

    @cython.locals(moved=bint, block=int)
    cdef void see_blocks(self, Routes routes) noexcept
    @cython.locals(tour=Tour, stop=int, town=int, at=int)
    cdef void plan(self, uint64_t hand, int near, int exit) except *
    @cython.locals(stop=int)
    cdef int cost_from(self, int square) noexcept
    @cython.locals(tour=Tour, left=int, at=int, stop=int, _=int)
    cdef void itemise(self, int square) noexcept
    @cython.locals(at=int)
    cdef inline int _delay(self, int square, int town) noexcept
    cdef inline int _leg(self, int square, int town, int per_step) noexcept
    @cython.locals(square=int)
    cdef void _time(self, int town) except *
    @cython.locals(atlas=Atlas, row=int, square=int, added=int, done=int, steps=int, index=int, beyond=int)
    cdef void _measure(self, int town) noexcept
