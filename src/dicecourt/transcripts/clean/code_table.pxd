cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native


cdef uint64_t _MULTIPLIER


@cython.final
cdef class CodeTable:
    cdef dict codes
    cdef tuple memory
    cdef uint64_t* slots
    cdef uint64_t* words
    cdef Py_ssize_t mask, used

    @cython.locals(slot=Py_ssize_t, entry=Py_ssize_t, differs=uint64_t, word=Py_ssize_t)
    cdef int find(self, const unsigned char* data, Py_ssize_t start, Py_ssize_t end) noexcept
    @cython.locals(slot=Py_ssize_t, word=Py_ssize_t)
    cdef int _place(self, bytes text, Py_ssize_t length, int code) except -1


@cython.locals(last=Py_ssize_t, mixed=uint64_t)
cdef uint64_t _hash(const unsigned char* data, Py_ssize_t start, Py_ssize_t end) noexcept
