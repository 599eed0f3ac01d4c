cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native

cdef uint64_t _MULTIPLIER

@cython.final
cdef class CodeTable:
    cdef list texts, codes
    cdef bytearray memory
    cdef uint64_t* slots
    cdef Py_ssize_t mask
    @cython.locals(slot=Py_ssize_t, text=bytes)
    cdef int find(self, const unsigned char* data, Py_ssize_t start, Py_ssize_t end) except -2
    @cython.locals(slot=Py_ssize_t, text=bytes)
    cdef int _place(self, Py_ssize_t index) except -1

@cython.locals(wanted='const unsigned char*', size=Py_ssize_t, index=Py_ssize_t)
cdef bint is_at(const unsigned char* data, Py_ssize_t at, Py_ssize_t end, bytes text) noexcept
@cython.locals(mixed=uint64_t, at=Py_ssize_t)
cdef uint64_t _hash(const unsigned char* data, Py_ssize_t start, Py_ssize_t end) noexcept
