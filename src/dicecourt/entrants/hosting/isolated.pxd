from libc.stdint cimport int64_t

from dicecourt.core.engine.state cimport EngineState
from dicecourt.entrants.hosting.remote cimport RemotePlayer

cdef class IsolatedPlayer(RemotePlayer):
    cdef _exchange(self, bint is_state, bytes request, int64_t deadline)
