from dicecourt.core.player cimport Recorder
from dicecourt.core.state cimport State

cdef class Feed(Recorder):
    cdef int seat
    cdef list events
