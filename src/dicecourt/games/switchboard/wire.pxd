cimport cython

from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.games.switchboard.rules.layout cimport Layout

cdef list _CELLS, _SPOTS

@cython.locals(layout=Layout, seat=int, tile=int)
cdef int write_view(ByteWriter pen, SwitchboardState state, str decision, list faces) except -1
cdef int _spot(ByteWriter pen, int spot) except -1
