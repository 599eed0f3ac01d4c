cimport cython

from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.core.state cimport State
from dicecourt.core.view cimport View
from dicecourt.entrants.hosting.feed cimport Feed
from dicecourt.entrants.hosting.remote cimport RemotePlayer

cdef class ProgramPlayer(RemotePlayer):
    cdef object _board
    cdef Feed _feed
    cdef ByteWriter _writer
    @cython.locals(writer=ByteWriter, view=View, code=int)
    cdef bytes _question(self, State state)
