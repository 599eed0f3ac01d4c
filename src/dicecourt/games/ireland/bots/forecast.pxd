cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.support cimport native
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.routes cimport Routes
from dicecourt.games.ireland.tours cimport Ruler, Tour

cdef int _SWEEPS, _DRAWING

@cython.final
cdef class Forecast:
    cdef Atlas atlas
    cdef Ruler ruler
    cdef Tour tour
    cdef Routes routes
    cdef uint64_t hand
    cdef int exit
    cdef int turns[(codes.PLANNED + 1) * 3 * codes.MAX_SQUARES]
    cdef int16_t ends[codes.MAX_SQUARES * 2 * 13 * (codes.KEPT_ENDS + 1)]
    cdef int16_t found[codes.MAX_SQUARES]
    cdef int16_t order[codes.MAX_SQUARES]

    @cython.locals(blocks_moved=bint, square=int, tour=Tour, stop=int, at=int)
    cpdef void update(self, Routes routes, uint64_t hand, int near, int exit) except *
    @cython.locals(stop=int)
    cpdef int turns_from(self, int square, int waits) noexcept
    @cython.locals(routes=Routes, square=int, is_free=int, total=int, at=int, index=int)
    cdef void _list_ends(self) except *
    @cython.locals(atlas=Atlas, town=int, row=int, index=int, square=int, turns=int, waits=int, _=int)
    cdef void _iterate(self, int stop) noexcept
    @cython.locals(atlas=Atlas, clear_way=int, plain_way=int, weighted=int, total=int, passes=bint, at=int, best=int,
                   index=int, end=int)
    cdef int _after_throw(self, int row, int town, int square, bint is_free, int by_waiting) noexcept
    @cython.locals(steps=int, index=int, beyond=int, is_open=bint)
    cdef int _clear_way(self, int square, bint first_step_is_free) noexcept
