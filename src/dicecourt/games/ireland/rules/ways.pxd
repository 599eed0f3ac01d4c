cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas


@cython.final
cdef class Ways:
    cdef uint64_t* steps
    cdef int within[codes.MAX_STEPS + 1]
    cdef object memory


@cython.locals(square=int, index=int, beyond=int, earlier=int)
cdef int _extend(Atlas atlas, list steps, int last) except -1
