cimport cython
from libc.stdint cimport int8_t, int16_t, uint8_t, uint64_t

from dicecourt.support cimport bitsets, native
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout

cdef uint8_t _WAYS_TO_LOW[128]
cdef uint8_t _WAYS_TO_HIGH[64]


cdef int ways_to_throw(int totals) noexcept


@cython.final
cdef class Walk:
    cdef int count, last, first_spot, across
    cdef int8_t tile[codes.MAX_VISITS]
    cdef int8_t steps[codes.MAX_VISITS]
    cdef int8_t onward[codes.MAX_VISITS]
    cdef int16_t before[codes.MAX_VISITS]
    cdef uint64_t crossed[codes.MAX_VISITS]

    @cython.locals(tile=int, side=int, entry=int, visit=int, cell=int, crossed=uint64_t, steps=int, joined=int)
    cdef void start(self, Layout layout, int spot, int most) noexcept
    @cython.locals(visit=int)
    cdef inline void _visit(self, Layout layout, int tile, int side, int steps, uint64_t crossed, bint is_open) noexcept
    @cython.locals(tile=int, sides=int)
    cdef inline int ends(self, Layout layout, int visit, int more) noexcept
    @cython.locals(tile=int)
    cdef inline int spot_past(self, Layout layout, int visit, int side, int more) noexcept
    @cython.locals(count=int, visit=int, more=int, sides=int)
    cdef int list_moves(self, Layout layout, int spot, int total, int16_t* moves, int verb) noexcept


@cython.final
cdef class Reach:
    cdef int count
    cdef Walk walk
    cdef int16_t totals[codes.SPOTS]
    cdef int16_t spots[codes.SPOTS]

    @cython.locals(index=int, walk=Walk, visit=int, steps=int, more=int, sides=int)
    cdef void explore(self, Layout layout, int start) noexcept
    cdef inline void _note(self, int spot, int steps) noexcept


@cython.locals(reach=Reach, spot=int)
cpdef list moves_with(Layout layout, int start, int total)
@cython.locals(reach=Reach)
cpdef int winning_throws(Layout layout, int start) except -1
@cython.locals(behind=int, steps=int, seen=set, edge=list, spots=list, spot=int, onward=uint64_t, beyond=int)
cpdef int steps_to_finish(Layout layout, int start) except -1
