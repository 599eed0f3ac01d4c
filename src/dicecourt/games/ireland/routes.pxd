cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.core cimport native
from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.atlas cimport Atlas

cpdef bint passes_blocks(int total) noexcept
cpdef bint is_in(uint64_t towns, int square) noexcept

@cython.final
@cython.no_gc
cdef class Routes:
    cdef Atlas atlas
    cdef readonly int block_count
    cdef readonly int16_t block[codes.MAX_BLOCKS]
    cdef int16_t block_was[codes.MAX_BLOCKS]
    cdef uint8_t marks[codes.MAX_SQUARES]
    cdef readonly uint64_t ends[codes.SQUARE_WORDS]
    cdef int origin, barring, first_barring, end, lifted, liftable
    cdef uint64_t stops, sure_towns
    cdef bint ends_early

    cdef void _allocate(self) except *
    cpdef bint has_block(self, int square) noexcept
    @cython.locals(index=int)
    cpdef bint next_to_block(self, int square) noexcept
    cdef void put_block(self, int block, int square) noexcept
    @cython.locals(block=int)
    cdef int take_block(self, int square) noexcept
    cpdef void plan(self, int origin, uint64_t stops, bint blocks_bar, bint first_step_is_free) noexcept
    @cython.locals(word=int, index=int, beyond=int)
    cpdef void find_ends(self, int steps) noexcept
    @cython.locals(atlas=Atlas, index=int, beyond=int)
    cdef void _enter(self, int square, int behind, int steps_left) noexcept
    cdef void _end_on(self, int square) noexcept
    @cython.locals(town=int, may_lift=bint, block=int)
    cdef void trace(self, int end, int steps, bint ends_early, int lifted, uint64_t towns) noexcept
    @cython.locals(distance=int)
    cdef bint _is_between(self, int square, int steps) noexcept
    @cython.locals(index=int, beyond=int, in_reach=bint)
    cdef void _trace_from(self, int square, int steps_left, uint64_t towns, int barring) noexcept
    @cython.locals(entered=int, block=int, square=int)
    cdef void _note_blocks_on_route(self) noexcept
    @cython.locals(twin=Routes)
    cpdef Routes copy(self)
    cdef void copy_from(self, Routes other) noexcept
    @cython.locals(square=int, block=int)
    cdef void load(self, tuple dumped) except *
