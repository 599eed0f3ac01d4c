cimport cython
from libc.stdint cimport int64_t, uint64_t
from dicecourt.support cimport native

cdef int _LINE_BITS

cpdef uint64_t with_seed(uint64_t digest, uint64_t low, uint64_t high) noexcept

@cython.final
cdef class RepeatFinder:
    cdef readonly int64_t games
    cdef int64_t _max_games
    cdef list _files
    cdef object _memory
    cdef uint64_t* _words
    cdef Py_ssize_t _slots

    @cython.locals(at=Py_ssize_t)
    cpdef str earlier_place(self, uint64_t digest, str file, uint64_t line)
    @cython.locals(words='uint64_t*', index=Py_ssize_t)
    cpdef list repeats_among(self, bytearray games, str file)
    @cython.locals(slot=Py_ssize_t)
    cdef Py_ssize_t _slot_of(self, uint64_t digest) noexcept
    @cython.locals(old='uint64_t*', old_slots=Py_ssize_t, slot=Py_ssize_t, at=Py_ssize_t)
    cdef int _resize(self, Py_ssize_t slots) except -1
