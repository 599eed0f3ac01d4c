cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native

@cython.final
cdef class StateCodec:
    cdef bytearray data
    cdef bint is_reading
    cdef Py_ssize_t position
    @cython.locals(rest=uint64_t, index=Py_ssize_t)
    cdef uint64_t bits(self, uint64_t word) except? 1234567
    @cython.locals(above=int)
    cdef int number(self, int value) except? -2
    cdef bint flag(self, bint value) except -1
    cdef rest(self, value)
    cdef bytes written(self)
