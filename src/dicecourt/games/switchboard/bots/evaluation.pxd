cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core cimport state as states
from dicecourt.core.engine cimport evaluation
from dicecourt.support cimport native
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.games.switchboard.bots.features cimport Features

@cython.final
cdef class Evaluation:
    cdef readonly Features features
    cdef uint64_t judged
    cdef double weights[(codes.FEATURES + 2) * codes.HIDDEN]
    cdef double units[codes.HIDDEN]
    cdef double chance[codes.MAX_PLAYERS]

    cpdef tuple estimate(self, state)
    @cython.locals(seat=int)
    cpdef tuple chances(self, SwitchboardState state)
    @cython.locals(total=double, seat=int)
    cdef void judge(self, SwitchboardState state) noexcept
    @cython.locals(unit=int, feature=int, value=double, strength=double)
    cdef double _strength(self, int seat) noexcept
