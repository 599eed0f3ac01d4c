from dicecourt.core.engine.player cimport Player
from dicecourt.entrants.hosting.channel cimport Channel

cdef class RemotePlayer(Player):
    cdef readonly Channel channel
    cdef readonly object settings, entry
    cdef public object seen_to_need
