cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas

@cython.final
cdef class Ways:
    cdef uint64_t* rows
    cdef int steps, count
    cdef uint64_t towns, signs
    cdef object memory
    @cython.locals(step=int, square=int)
    cdef void _write(self, Atlas atlas, int row, int end, list squares) except *

@cython.locals(square=int, index=int)
cdef void _extend(Atlas atlas, list path, int steps, list found) except *
