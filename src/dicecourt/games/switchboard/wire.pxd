cimport cython

from dicecourt.core.pen cimport Pen
from dicecourt.games.switchboard cimport codes
from dicecourt.games.switchboard.engine cimport SwitchboardState
from dicecourt.games.switchboard.layout cimport Layout

cdef list _CELLS, _SPOTS

@cython.locals(layout=Layout, seat=int, tile=int)
cdef int write_view(Pen pen, SwitchboardState state, str decision, list faces) except -1
cdef int _spot(Pen pen, int spot) except -1
