cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.support cimport bitsets, native
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas


@cython.final
cdef class Ways:
    cdef uint64_t* sets
    cdef int* first_way
    cdef int* end
    cdef uint64_t* towns_passed
    cdef Py_ssize_t words, size
    cdef tuple memory
    cdef int16_t rows[codes.MAX_SQUARES + 1]

    @cython.locals(steps=int, end=int, count=int, step=int, square=int)
    cdef int _add(self, Atlas atlas, int way, tuple path, int before, bint first_step_is_free) except -1
    cdef inline void _put(self, int row, int which, int way) noexcept


@cython.locals(index=int)
cdef int _extend(Atlas atlas, int origin, int square, tuple path, list paths) except -1
