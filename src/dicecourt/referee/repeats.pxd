cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine cimport constants
from dicecourt.support cimport native
from dicecourt.transcripts.record cimport GameRecord

cdef uint64_t _MULTIPLIER, _SLOTS

@cython.locals(digest=uint64_t, index=Py_ssize_t, seat=int, code=int)
cpdef digest_of(GameRecord record)
cdef uint64_t _mixed(uint64_t digest, uint64_t word) noexcept

cdef class RepeatFinder:
    cdef bytearray memory
    cdef uint64_t* slots
    cdef list files
    cdef Py_ssize_t most_games, games, repeats
    @cython.locals(digest=uint64_t, slot=uint64_t)
    cpdef note(self, list marks)
