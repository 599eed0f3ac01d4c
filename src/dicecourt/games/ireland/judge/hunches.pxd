cimport cython
from libc.stdint cimport uint64_t

from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.games.ireland.tours cimport Tour
from dicecourt.support cimport bitsets, native
from dicecourt.core.engine cimport evaluation

cdef int _GUESSES, _STRETCHES
cdef double _DOUBT

@cython.final
cdef class Hunches:
    cdef Atlas atlas
    cdef Tour tour
    cdef QuickSource source
    cdef int count
    cdef uint64_t landings
    cdef int marks[codes.MAX_PLAYERS]
    cdef int square[codes.MAX_PLAYERS * 16]
    cdef uint64_t returned[codes.MAX_PLAYERS * 16]
    cdef uint64_t hand[1500]
    cdef int entry[1500]
    cdef int exit[1500]
    cdef int chosen[1500]
    cdef double belief[1500]

    @cython.locals(seat=int)
    cdef void begin(self, uint64_t seed) noexcept
    @cython.locals(seat=int, token=int, first=int, last=int, has_landed=bint, at=int)
    cdef void watch(self, IrelandState state) noexcept
    @cython.locals(at=int)
    cdef void _start_stretch(self, int seat, int square, uint64_t returned) noexcept
    @cython.locals(each=int, index=int, rival=int, seat=int, at=int, total=double)
    cdef void guess(self, IrelandState state) except *
    @cython.locals(rival=int, seat=int, at=int)
    cdef void deal(self, IrelandState state, int index) noexcept
    @cython.locals(tour=Tour, progress=int, towns=uint64_t, mark=int, at=int, left=int, stop=int, steps=int)
    cdef int _progress(self, IrelandState state, int seat) noexcept
