from libc.stdint cimport int64_t

from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.state cimport EngineState
from dicecourt.entrants.hosting.remote cimport RemotePlayer

cdef class IsolatedPlayer(RemotePlayer):
    cdef History _history
    cdef Py_ssize_t _sent
    cdef bint _wants_end
    cdef bytes _question(self, EngineState masked)
    cdef _exchange(self, bint is_state, bytes request, int64_t deadline)
