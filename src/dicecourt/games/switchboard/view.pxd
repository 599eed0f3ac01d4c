from dicecourt.core.view cimport View
from dicecourt.games.switchboard.faces cimport Faces
from dicecourt.games.switchboard.rules cimport codes, paths
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.support cimport bitsets, native

cdef tuple _DECISION_BY_64THS, _SPOT_NAMES


cdef _spot_or_none(int spot)

cdef class SwitchboardView(View):
    cdef inline SwitchboardState _position(self)
    cdef inline Faces _faces(self)
    cdef inline int _token(self, seat) except -2
    cdef object _as_message(self)
    cdef inline dict _fields_with(self, tiles)
