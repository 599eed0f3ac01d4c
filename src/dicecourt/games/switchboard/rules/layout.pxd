cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.support cimport native
from dicecourt.core.engine.state cimport StateCodec
from dicecourt.games.switchboard.rules cimport codes

cdef uint8_t _FITS[512]
cdef uint64_t _LANES[32]
cdef uint8_t _LANE[16]
cdef uint8_t _BITS_IN[16]
cdef uint8_t _BARE_TABLE[codes.CELLS]

@cython.final
cdef class Layout:
    cdef readonly bytes colours
    cdef readonly int finish
    cdef readonly int16_t cell[codes.TILES]
    cdef readonly int16_t quarters[codes.TILES]
    cdef readonly int16_t arms[codes.TILES]
    cdef uint8_t tile_at[codes.CELLS]
    cdef uint8_t facing[codes.CELLS]
    cdef uint64_t open_cells[16]
    cdef uint64_t offered[16]

    cdef void _allocate(self) noexcept
    @cython.locals(twin=Layout)
    cpdef Layout copy(self)
    cdef void copy_from(self, Layout other) noexcept
    @cython.locals(lifted=uint64_t, tile=int, placing=int)
    cdef void transfer(self, StateCodec codec) except *
    @cython.locals(side=int, tile=int)
    cpdef int colour(self, int spot) noexcept
    @cython.locals(cell=int)
    cpdef int joined(self, int tile, int side) noexcept
    @cython.locals(tile=int, side=int, packed=uint64_t, arms=int, beyond=int)
    cdef uint64_t neighbours(self, int spot) noexcept
    @cython.locals(row=int, tile=int)
    cpdef int entry(self) noexcept
    @cython.locals(tile=int, side=int, crossed=uint64_t, other_arms=int)
    cdef int _outer_end(self, int first) noexcept
    @cython.locals(cell=int)
    cdef void lift(self, int tile) noexcept
    cdef void put(self, int tile, int cell, int quarters) noexcept
    cdef inline void _place(self, int tile, int cell, int quarters) noexcept
    cdef void _toggle(self, int cell, int arms) noexcept
    @cython.locals(before=uint64_t, after=uint64_t)
    cdef inline void _flip(self, int cell, int bits) noexcept
    @cython.locals(home=int, facing=int, side=int)
    cpdef int fits(self, int tile, int cell) noexcept
    @cython.locals(home=int, arms=int, lanes=uint64_t, band=int)
    cdef int count_placings(self, int tile) noexcept
    cdef inline uint64_t _lost(self, int cell, int side) noexcept
    @cython.locals(band=int, cells=uint64_t)
    cdef int next_open(self, int cell) noexcept
    cdef inline int fits_lifted(self, int tile, int cell) noexcept
    @cython.locals(home=int, arms=int, staying=uint64_t, band=int, passed=int, total=int, each=int, cells=uint64_t,
                   cell=int, fits=int, skipped=int)
    cdef int nth_placing(self, int tile, int index) noexcept
    @cython.locals(found=list, cell=int, quarters=int)
    cdef list placings(self, int tile)
