cimport cython
from libc.stdint cimport int64_t
from dicecourt.support cimport clock, native
from dicecourt.core.engine.player cimport Player

cdef int _WATCH_MILLISECONDS
cdef int64_t _SLOW_NANOSECONDS, _MEASURE_NANOSECONDS, _RECOUNT_NANOSECONDS

@cython.final
cdef class Channel:
    cdef readonly object process, peak_memory
    cdef readonly bint is_open
    cdef public double lingering
    cdef public bint tells_stack
    cdef object _pipes, _news, _room, _memory, _inherited, _weighed
    cdef int _to, _from
    cdef bytes _unsent
    cdef list _processes
    cdef dict _cpu
    cdef int64_t _measured_at, _weighed_at, _listed_at

    @cython.locals(unsent=bytes, sent=Py_ssize_t)
    cpdef tell(self, bytes message)
    cpdef bytes ask(self, bytes message, int64_t deadline)
    @cython.locals(start=int64_t, now=int64_t, heard=bytes, data=bytes, end=Py_ssize_t)
    cdef bytes _ask(self, bytes message, int64_t deadline)

cdef class RemotePlayer(Player):
    cdef readonly Channel channel
    cdef readonly object settings, entry
    cdef public object trial_start
