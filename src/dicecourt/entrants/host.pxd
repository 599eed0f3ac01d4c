cimport cython

from dicecourt.core cimport native
from dicecourt.core.pen cimport Pen
from dicecourt.core.player cimport Player
from dicecourt.core.state cimport State

@cython.locals(data=bytes, more=bytes)
cdef tuple _receive(int requests)
@cython.locals(player=Player, state=State, pen=Pen)
cdef _serve(int requests, int replies)
