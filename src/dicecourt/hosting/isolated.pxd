cimport cython
from dicecourt.support cimport native
from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.player cimport Player
from dicecourt.core.engine.state cimport EngineState
from libc.stdint cimport int64_t
from dicecourt.hosting.remote cimport RemotePlayer

@cython.locals(data=bytes, more=bytes)
cdef tuple _receive(int requests)
@cython.locals(size=Py_ssize_t, start=Py_ssize_t)
cdef _catch_up(History history, EngineState state, bytes question)
@cython.locals(player=Player, state=EngineState, writer=ByteWriter)
cdef _serve(int requests, int replies)

cdef class IsolatedPlayer(RemotePlayer):
    cdef History _history
    cdef Py_ssize_t _sent
    cdef bint _wants_end
    cdef bytes _question(self, EngineState masked)
    cdef _exchange(self, bint is_state, bytes request, int64_t deadline)
