cimport cython

from dicecourt.core cimport floats, native
from dicecourt.games.switchboard cimport codes
from dicecourt.games.switchboard.engine cimport SwitchboardState
from dicecourt.games.switchboard.features cimport Features

@cython.final
cdef class Evaluation:
    cdef readonly Features features
    cdef double weights[(codes.FEATURES + 2) * codes.HIDDEN]
    cdef double units[codes.HIDDEN]
    cdef double chance[codes.MAX_PLAYERS]

    @cython.locals(seat=int)
    cpdef list chances(self, SwitchboardState state)
    @cython.locals(total=double, seat=int)
    cdef void judge(self, SwitchboardState state) noexcept
    @cython.locals(unit=int, feature=int, value=double, strength=double)
    cdef double _strength(self, int seat) noexcept
