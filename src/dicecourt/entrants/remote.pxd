from dicecourt.core.player cimport Player
from dicecourt.entrants.channel cimport Channel

cdef class RemotePlayer(Player):
    cdef readonly Channel channel
    cdef readonly object roster, entry
