cimport cython
from dicecourt.support cimport native
from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.player cimport Player
from dicecourt.core.engine.state cimport EngineState, StateCodec
from libc.stdint cimport int64_t
from dicecourt.entrants.hosting.remote cimport RemotePlayer

@cython.locals(data=bytes, more=bytes)
cdef bytes _receive(int requests)
cdef _catch_up(History history, EngineState state, StateCodec codec, bytes question)
@cython.locals(state=EngineState, writer=ByteWriter, codec=StateCodec, history=History, request=bytes)
@cython.locals(code=int, is_metered=bint, before=int64_t, bots_cpu=int64_t)
cdef _serve(int requests, int replies, Player player, game)

cdef class IsolatedPlayer(RemotePlayer):
    cdef History _history
    cdef Py_ssize_t _sent
    cdef bint _wants_end
    cdef EngineState _masked
    cdef StateCodec _codec
    @cython.locals(codec=StateCodec, byte=int)
    cdef bytes _question(self, EngineState masked)
    cdef _exchange(self, bytes request, int64_t deadline)

cdef class ForkedPlayer(IsolatedPlayer):
    pass
