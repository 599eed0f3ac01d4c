cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.support cimport native
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout

cdef uint8_t _WAYS[2048]

cdef int ways_to_throw(int totals) noexcept

@cython.final
cdef class Reach:
    cdef int count, most
    cdef int16_t totals[codes.SPOTS]
    cdef int16_t spots[codes.SPOTS]
    cdef uint8_t used[codes.SPOTS]
    @cython.locals(index=int, entry=int)
    cdef void explore(self, Layout layout, int start, int most) noexcept
    @cython.locals(onward=uint64_t)
    cdef void _walk(self, Layout layout, int spot, int steps) noexcept

@cython.locals(reach=Reach, spot=int)
cpdef list moves_with(Layout layout, int start, int total)
@cython.locals(reach=Reach)
cpdef int winning_throws(Layout layout, int start) except -1
@cython.locals(behind=int, steps=int, seen=set, edge=list, spots=list, spot=int, onward=uint64_t, beyond=int)
cpdef int steps_to_finish(Layout layout, int start) except -1
