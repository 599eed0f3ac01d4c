cimport cython

from dicecourt.core.pen cimport Pen
from dicecourt.core.state cimport State
from dicecourt.core.view cimport View
from dicecourt.entrants.feed cimport Feed
from dicecourt.entrants.remote cimport RemotePlayer

cdef class ProgramPlayer(RemotePlayer):
    cdef object _board
    cdef Feed _feed
    cdef Pen _pen
    @cython.locals(pen=Pen, view=View, code=int)
    cdef bytes _question(self, State state)
