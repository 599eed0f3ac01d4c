cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.support cimport native
from dicecourt.core.engine.state_codec cimport StateCodec
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.ways cimport Ways

cdef uint64_t _towns_on(Ways ways, int way) noexcept
cdef uint64_t _signs_on(Ways ways, int way) noexcept
cdef int _last_of(Ways ways, int way) noexcept
cdef int _square_on(Ways ways, int way, int step) noexcept

@cython.final
cdef class Routes:
    cdef Atlas atlas
    cdef Ways ways
    cdef readonly int block_count
    cdef readonly int16_t block[codes.MAX_BLOCKS]
    cdef int16_t block_was[codes.MAX_BLOCKS]
    cdef int16_t room[codes.MAX_CHOICES]
    cdef uint8_t blocked[codes.MAX_SQUARES]
    cdef uint64_t block_signs, stops, sure_towns, passed
    cdef int liftable, entered
    cdef bint blocks_bar, first_step_is_free

    cdef void _allocate(self) noexcept
    cpdef bint has_block(self, int square) noexcept
    @cython.locals(block=int)
    cpdef list blocked_squares(self)
    @cython.locals(blocks=int, index=int)
    cpdef bint next_to_block(self, int square) noexcept
    cdef void put_block(self, int block, int square) noexcept
    @cython.locals(taken=int, block=int)
    cdef int take_block(self, int square) noexcept
    @cython.locals(index=int)
    cpdef int plan(self, int origin, int steps, uint64_t stops, bint blocks_bar, bint first_step_is_free) except -1
    @cython.locals(barring=uint64_t)
    cdef inline int _end_of(self, int way, uint64_t stops) noexcept
    @cython.locals(behind=int, let_through=int, step=int, square=int, is_barred=bint)
    cdef int _end_among_obstacles(self, int way, uint64_t stops) noexcept
    @cython.locals(count=int, way=int, end=int)
    cdef int list_ends(self, int16_t* ends, int verb) noexcept
    @cython.locals(way=int)
    cpdef bint can_end_on(self, int square) noexcept
    @cython.locals(known_stops=uint64_t, way=int, may_lift=bint)
    cdef void trace(self, int end, bint is_stop, int lifted, uint64_t towns) noexcept
    @cython.locals(towns=uint64_t, entered=int, step=int, square=int, block=int)
    cdef inline void _walk(self, int way, int end, int lifted) noexcept
    cdef inline void _follow(self, int way, int end, int lifted) noexcept
    @cython.locals(known_stops=uint64_t, way=int)
    cdef list routes_to(self, int end, bint is_stop)
    @cython.locals(twin=Routes)
    cpdef Routes copy(self)
    cdef void copy_from(self, Routes other) noexcept
    @cython.locals(square=int, block=int)
    cdef void transfer(self, StateCodec codec) except *
