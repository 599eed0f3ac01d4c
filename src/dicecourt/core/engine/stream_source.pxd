cimport cython
from libc.stdint cimport uint32_t, uint64_t

from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport QuickSource, SeededSource
from dicecourt.core.engine.state_codec cimport StateCodec

cdef class StreamSource(QuickSource):
    cdef SeededSource seeded
    cdef int _take(self, SeededSource original) except -1
    cpdef uint32_t word(self, int stream) except? 0
    cdef QuickSource copy(self)

@cython.locals(result=StreamSource, seeded=SeededSource, index=int, stream=int, used=uint64_t)
cpdef StreamSource transferred(QuickSource source, StateCodec codec)
