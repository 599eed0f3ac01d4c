cimport cython
from libc.stdint cimport uint32_t, uint64_t
from dicecourt.core.engine cimport constants, dice
from dicecourt.support cimport native

cdef uint64_t _GOLDEN, _MIX_1, _MIX_2, _WORD_VALUES
cdef int _MAX_TRIES

cdef class RandomSource:
    cpdef uint32_t word(self, int stream) except? 0
    @cython.locals(wide_bound=uint64_t, product=uint64_t, low=uint32_t, _=int)
    cpdef int below(self, int stream, int bound) except -1
    @cython.locals(outcome=int)
    cdef int two_dice(self, int seat) except -1

cdef class QuickSource(RandomSource):
    cdef public uint64_t counter
    @cython.locals(mixed=uint64_t)
    cpdef uint32_t word(self, int stream) except? 0
    @cython.locals(twin=QuickSource)
    cdef QuickSource copy(self)

cdef class SeededSource(RandomSource):
    cdef uint32_t key[4]
    cdef uint64_t words_used[constants.STREAMS]
    cdef uint32_t blocks[constants.STREAMS * 16]
    cdef uint32_t start[16]
    cdef uint32_t mixed[16]
    @cython.locals(stream=int)
    cdef void restart(self, uint64_t low, uint64_t high) noexcept
    @cython.locals(used=uint64_t)
    cpdef uint32_t word(self, int stream) except? 0
    @cython.locals(start='uint32_t*', mixed='uint32_t*', index=int)
    cdef void _fill_block(self, int stream, uint64_t counter) noexcept
    @cython.locals(words='uint32_t*')
    cdef inline void _quarter_round(self, int a, int b, int c, int d) noexcept


cdef uint32_t _rotated(uint32_t word, int bits) noexcept

cdef class StreamSource(QuickSource):
    cdef SeededSource seeded
    cdef int _take(self, SeededSource original) except -1
    cpdef uint32_t word(self, int stream) except? 0
    cdef QuickSource copy(self)
