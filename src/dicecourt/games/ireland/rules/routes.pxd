cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t

from dicecourt.support cimport native
from dicecourt.core.engine.state_codec cimport StateCodec
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.ways cimport Ways

@cython.final
cdef class Routes:
    cdef Atlas atlas
    cdef Ways ways
    cdef readonly int block_count
    cdef readonly int16_t block[codes.MAX_BLOCKS]
    cdef int16_t block_was[codes.MAX_BLOCKS]
    cdef int16_t room[codes.MAX_CHOICES]
    cdef uint8_t blocked[codes.MAX_SQUARES]
    cdef bytearray memory
    cdef int64_t* goes_on
    cdef int64_t* last_steps
    cdef uint64_t stops, sure_towns, passed
    cdef int origin, count, routes, room_for, liftable, entered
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
    @cython.locals(is_same=bint)
    cpdef int plan(self, int origin, int count, uint64_t stops, bint blocks_bar, bint first_step_is_free) except -1
    @cython.locals(steps=Py_ssize_t)
    cdef inline int _prepare(self, int origin, int count) except -1
    @cython.locals(steps='uint64_t*', goes_on='int64_t*', last_steps='int64_t*', found=int64_t, counted_out=int64_t,
                   stops=uint64_t, first_barred=int64_t, number=int64_t, square=int, before=int64_t, is_barred=int64_t,
                   is_last=int64_t, last=int64_t)
    cdef void _find_last_steps(self) noexcept
    cdef inline int _end_of(self, int route) noexcept
    @cython.locals(count=int, route=int)
    cdef int list_ends(self, int16_t* ends, int verb) noexcept
    @cython.locals(route=int)
    cdef int trace(self, int end, int lifted, uint64_t towns) except -1
    @cython.locals(route=int)
    cdef list routes_to(self, int end, bint is_stop)
    cdef int _plan_as_onlooker(self, int end, bint is_stop) except -1
    @cython.locals(number=int, towns=uint64_t, entered=int, end=int, square=int, block=int)
    cdef inline void _follow(self, int route, int lifted) noexcept

    @cython.locals(twin=Routes)
    cpdef Routes copy(self)
    cdef void copy_from(self, Routes other) noexcept
    @cython.locals(square=int, block=int)
    cdef void transfer(self, StateCodec codec) except *
