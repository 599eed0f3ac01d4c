cimport cython

from dicecourt.core.player cimport Player
from dicecourt.core.state cimport State

cdef tuple _receive(read)
@cython.locals(player=Player, state=State)
cdef _serve(read, replies)
