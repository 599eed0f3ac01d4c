cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t

from dicecourt.support cimport native
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.routes cimport Routes

cdef int64_t _ENDLESS

@cython.final
cdef class Ruler:
    cdef Atlas atlas
    cdef int16_t steps[codes.MAX_SQUARES]
    cdef int16_t queue[codes.MAX_SQUARES]
    @cython.locals(atlas=Atlas, square=int, reached=int, done=int, index=int, beyond=int, is_open=bint)
    cdef void measure(self, int start, Routes routes, int closed) noexcept

@cython.locals(others=uint64_t, farthest=int)
cdef uint64_t nearest(Atlas atlas, uint64_t towns, int most, int near) noexcept


@cython.final
cdef class Tour:
    cdef bytearray memory
    cdef int64_t* rest
    cdef int count, first
    cdef int stop[codes.MAX_STOPS]
    cdef int64_t leg[codes.MAX_STOPS * codes.MAX_STOPS]
    cdef int64_t start[codes.MAX_STOPS]

    @cython.locals(others=uint64_t)
    cdef uint64_t choose(self, Atlas atlas, uint64_t towns, int most, int near, int exit) noexcept
    @cython.locals(at=int, then=int)
    cdef void solve_in_steps(self, Atlas atlas) noexcept
    @cython.locals(count=int, left=int, at=int, best=int64_t, others=int, then=int)
    cdef void solve(self) noexcept
    cdef int64_t after(self, int at, int left) noexcept
    @cython.locals(best=int64_t, at=int)
    cdef int64_t cheapest(self, int left) noexcept
    @cython.locals(at=int)
    cdef int64_t steps_from(self, Atlas atlas, int square, int left) noexcept
    cdef int everything(self) noexcept

@cython.locals(ruler=Ruler, square=int)
cpdef list steps_from(Atlas atlas, int start, Routes blocks)
@cython.locals(tour=Tour, ruler=Ruler, at=int, then=int, left=int)
cpdef tuple shortest_tour(Atlas atlas, int start, uint64_t towns, int exit, Routes blocks)
