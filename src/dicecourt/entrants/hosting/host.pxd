cimport cython

from dicecourt.support cimport native
from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.player cimport Player
from dicecourt.core.engine.state cimport EngineState

@cython.locals(data=bytes, more=bytes)
cdef tuple _receive(int requests)
@cython.locals(size=Py_ssize_t, start=Py_ssize_t)
cdef _catch_up(History history, EngineState state, bytes question)
@cython.locals(player=Player, state=EngineState, writer=ByteWriter)
cdef _serve(int requests, int replies)
