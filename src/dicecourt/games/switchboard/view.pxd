from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.core.view cimport View
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules cimport paths
from dicecourt.games.switchboard cimport wire
from dicecourt.games.switchboard.rules.state cimport SwitchboardState

cdef _spot_or_none(int spot)

cdef class SwitchboardView(View):
    cdef inline SwitchboardState _position(self)
    cdef inline _faces(self)
    cdef inline int _token(self, seat) except -2
