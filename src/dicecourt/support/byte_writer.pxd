cimport cython

from dicecourt.support cimport native

cdef int _ZERO, _COMMA

@cython.final
cdef class ByteWriter:
    cdef bytearray data
    cdef Py_ssize_t length
    cdef int put(self, bytes piece, Py_ssize_t skip=*) except -1
    @cython.locals(length=Py_ssize_t)
    cpdef bytes take(self)
    cdef int number(self, int value) except -1
    @cython.locals(power=int)
    cdef inline int _digits(self, int value) except -1
    cdef int flag(self, bint value) except -1
    cdef int close(self, bytes ending) except -1
    cdef inline int _add(self, int byte) except -1
    cdef inline int _make_room(self, Py_ssize_t more) except -1
    cdef int _grow(self, Py_ssize_t more) except -1

cpdef bytes as_json_item(value)
