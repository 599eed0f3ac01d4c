cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport bitsets, native
from dicecourt.core.engine cimport dice as throws
from dicecourt.core.view cimport View
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland cimport tours
from dicecourt.games.ireland.rules.state cimport IrelandState

cdef dict _DECISIONS


cdef class IrelandView(View):
    cdef inline IrelandState _position(self)
    cdef inline _engine(self)
    cdef inline _name(self, int square)
    @cython.locals(found=list)
    cdef inline tuple _towns(self, uint64_t towns)
    cdef inline int _seats(self) noexcept
    cdef inline _once_entered(self, int seat, int port)
    cdef inline int _square(self, name) except -1
