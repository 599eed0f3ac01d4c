cimport cython

from dicecourt.support cimport native
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout

@cython.final
cdef class Footprint:
    cdef bytes colours
    cdef int count
    cdef int cells[codes.FOOTPRINT]
    cdef int contents[codes.FOOTPRINT]

    cdef void begin(self, Layout layout) noexcept
    cdef void add(self, Layout layout, int cell) noexcept
    @cython.locals(index=int)
    cdef bint fits(self, Layout layout) noexcept
    @cython.locals(tile=int)
    cdef inline int _content(self, Layout layout, int cell) noexcept
