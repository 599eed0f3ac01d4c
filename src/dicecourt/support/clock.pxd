cimport cython
from libc.stdint cimport int64_t

from dicecourt.support cimport native

cdef object _followed
cdef int64_t* _shared

@cython.locals(ceiling=int64_t, time=int64_t)
cdef int64_t _read(int64_t* shared) noexcept
cpdef int64_t now() noexcept
