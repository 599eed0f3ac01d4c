cimport cython
from libc.stdint cimport int64_t, uint64_t

from dicecourt.core cimport state as states
from dicecourt.games.ireland cimport tours
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.games.ireland.tours cimport Tour
from dicecourt.support cimport bitsets, native


cdef int _TOURED


@cython.final
cdef class _Solved:
    cdef Atlas atlas
    cdef uint64_t towns
    cdef int exit
    cdef Tour tour


@cython.final
cdef class Estimator:
    cdef list solved

    @cython.locals(position=IrelandState, seat=int, odds=list, total=double, each=double)
    cpdef tuple estimate(self, state)
    @cython.locals(atlas=Atlas, hand=uint64_t, exit=int, start=int, towns=uint64_t, solved=_Solved, steps=int64_t)
    cdef double _odds(self, IrelandState state, int seat) except -1
