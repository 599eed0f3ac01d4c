cimport cython

from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout
from dicecourt.games.switchboard.rules.state cimport SwitchboardState

cdef tuple _NAMES

@cython.final
cdef class Faces:
    cdef dict _made
    cdef tuple _last
    @cython.locals(tile=int, tiles=dict)
    cpdef dict tiles_of(self, SwitchboardState state)
    @cython.locals(tile=int)
    cpdef dict json(self, Layout layout)
    @cython.locals(face=tuple)
    cdef tuple _face(self, Layout layout, int tile)

@cython.locals(side=int)
cdef tuple _face_of(Layout layout, int tile)
