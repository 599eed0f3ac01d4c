from dicecourt.core.pen cimport Pen
from dicecourt.core.view cimport View
from dicecourt.games.switchboard cimport codes, paths, wire
from dicecourt.games.switchboard.engine cimport SwitchboardState

cdef _spot_or_none(int spot)

cdef class SwitchboardView(View):
    cdef inline SwitchboardState _position(self)
    cdef inline _faces(self)
    cdef inline int _token(self, seat) except -2
