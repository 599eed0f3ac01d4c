cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.support cimport bitsets, native
from dicecourt.core.engine.state cimport StateCodec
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
    cdef uint64_t* legal
    cdef uint64_t stops, sure_towns
    cdef int origin, count, room_for, liftable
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
    @cython.locals(is_free=bint, word=int)
    cdef inline int _find_legal(self, int count) except -1
    @cython.locals(atlas=Atlas, ways=Ways)
    cdef Ways _new_ways(self, bint first_step_is_free)
    @cython.locals(cut_off=uint64_t, ended=uint64_t, stops=uint64_t, row=int, block=int)
    cdef inline uint64_t _legal_ways(self, int word) noexcept
    cdef inline int _row_of(self, int square) noexcept
    cdef inline uint64_t _word(self, int row, int which, int word) noexcept
    cdef inline int _first_way_to(self, int end) noexcept
    cdef inline int _after_ways_to(self, int end) noexcept
    cdef inline bint _is_legal(self, int way) noexcept
    @cython.locals(count=int, previous=int, word=int, ways=uint64_t, end=int)
    cdef int list_ends(self, int16_t* ends, int verb) noexcept
    @cython.locals(first=int, after=int, way=int, entered=int)
    cdef int trace(self, int end, int lifted, uint64_t towns) except -1
    @cython.locals(way=int)
    cdef list routes_to(self, int end, bint is_stop)
    cdef int _plan_as_onlooker(self, int end, bint is_stop) except -1
    @cython.locals(entered=int, block=int, cut_off=uint64_t)
    cdef inline int _blocks_entered(self, int way) noexcept

    @cython.locals(twin=Routes)
    cpdef Routes copy(self)
    cdef void copy_from(self, Routes other) noexcept
    @cython.locals(square=int, block=int)
    cdef void transfer(self, StateCodec codec) except *
