cimport cython

from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout

cdef tuple _NAMES

@cython.final
cdef class Faces:
    cdef dict _made
    @cython.locals(tile=int)
    cpdef dict tiles(self, Layout layout)
    @cython.locals(tile=int)
    cpdef dict json(self, Layout layout)
    @cython.locals(face=tuple)
    cdef tuple _face(self, Layout layout, int tile)

@cython.locals(side=int)
cdef tuple _face_of(Layout layout, int tile)
