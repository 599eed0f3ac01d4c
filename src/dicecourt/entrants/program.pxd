from dicecourt.core.state cimport State
from dicecourt.entrants.feed cimport Feed
from dicecourt.entrants.remote cimport RemotePlayer

cdef class ProgramPlayer(RemotePlayer):
    cdef object _board
    cdef Feed _feed

cdef bytes _line(message)
