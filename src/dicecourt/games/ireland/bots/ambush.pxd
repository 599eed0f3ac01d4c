cimport cython
from libc.stdint cimport int64_t, uint64_t

from dicecourt.support cimport native
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.games.ireland.tours cimport Ruler, Tour

cdef int _GUESSES, _BLOCK_STEPS
cdef double _LATER_LEG

@cython.final
cdef class Ambush:
    cdef Atlas atlas
    cdef Ruler ruler
    cdef Tour tour
    cdef QuickSource source
    cdef list delays
    cdef double worth[codes.MAX_SQUARES]
    cdef double delay[codes.MAX_PLAYERS * codes.MAX_SQUARES]
    cdef double belief[codes.MAX_PLAYERS]
    cdef double steps_left[codes.MAX_PLAYERS]
    cdef double steps_if_sent[codes.MAX_PLAYERS * codes.MAX_KINDS]
    cdef double threat[codes.MAX_PLAYERS]
    cdef int anchor[codes.MAX_PLAYERS]
    cdef int last_seen[codes.MAX_PLAYERS]
    cdef int last_size[codes.MAX_PLAYERS]

    @cython.locals(seat=int)
    cdef void begin(self, uint64_t seed) noexcept
    @cython.locals(seat=int, token=int, size=int)
    cdef void watch(self, IrelandState state) noexcept
    @cython.locals(atlas=Atlas, me=int, seat=int, red=int, square=int, total=double, closeness=double, weight=double,
                   kind=int, _=int)
    cdef void survey(self, IrelandState state) except *
    @cython.locals(atlas=Atlas, tour=Tour, here=int, left=int, weight=double, steps=int64_t, unplanned=int,
                   wasted=int64_t, delays=bytearray, red=int, kind=int, _=int)
    cdef void _follow(self, IrelandState state, int seat) except *
    @cython.locals(delays=bytearray, atlas=Atlas, red=int, square=int, detour=int)
    cdef bytearray _delays_to(self, int town)
