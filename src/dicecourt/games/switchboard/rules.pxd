cimport cython
from libc.stdint cimport int8_t, int16_t, uint8_t, uint64_t

from dicecourt.core.engine cimport dice
from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.state cimport EngineState, StateCodec
from dicecourt.games.switchboard cimport codes
from dicecourt.support cimport bitsets, native

cdef class Walk

# Cython cannot make a class final if it overrides methods. An inline method is final, and so is called directly.
cdef class SwitchboardState(EngineState):
    cdef readonly bytes colours
    cdef Walk walk
    # A copy takes everything from `token` up to `choices` as one block, so no Python object may lie between them.
    cdef readonly int token[codes.MAX_PLAYERS]
    cdef readonly int finish, step, low_die, high_die, losing_turn, bumped, turnings
    cdef readonly bint again
    cdef readonly int16_t cell[codes.TILES]
    cdef readonly int16_t quarters[codes.TILES]
    cdef readonly int16_t arms[codes.TILES]
    cdef uint8_t tile_at[codes.CELLS]
    cdef uint8_t facing[codes.CELLS]
    cdef uint64_t open_cells[16]
    cdef uint64_t band_placings[16]
    cdef int choice_count, low_tile_placings
    cdef int16_t choices[codes.MAX_CHOICES]
    cdef inline void _allocate(self) noexcept
    @cython.locals(tile=int, side=int)
    cdef inline int _lay_opening(self) except -1

    @cython.locals(tile=int, first=int, second=int)
    cpdef int push(self, int code) except -1
    cdef inline void _begin(self, int step) noexcept
    @cython.locals(colour=int)
    cdef inline int _land(self, int spot) except -1
    @cython.locals(seat=int, spot=int)
    cdef inline void shift_tile(self, int tile, int cell, int quarters) noexcept
    @cython.locals(seat=int)
    cdef inline int _next_turn(self) except -1
    cdef inline int low_tile(self) noexcept
    cdef inline int high_tile(self) noexcept
    @cython.locals(seat=int)
    cpdef int seat_on(self, int spot) noexcept

    @cython.locals(spot=int, quarters=int, code=int)
    cpdef int count_legal(self) except -1
    cdef inline bint _takes_bump(self, int spot) noexcept
    cdef inline void _append(self, int code) noexcept
    @cython.locals(total=int)
    cdef inline int _list_moves(self) except -1
    @cython.locals(count=int, tile=int)
    cpdef int nth_legal(self, int index) except -1
    @cython.locals(index=int, legal=list, tile=int, placing=int)
    cpdef list legal_codes(self)
    @cython.locals(tile=int, index=int)
    cpdef bint allows(self, int code) except -1
    cpdef bint is_held(self) except -1
    @cython.locals(step=int, holder=int)
    cpdef bint force(self, int seat, int code) except -1

    cpdef int colour(self, int spot) noexcept
    @cython.locals(cell=int)
    cdef inline int joined(self, int tile, int side) noexcept
    @cython.locals(tile=int, side=int, packed=uint64_t, arms=int, beyond=int)
    cdef inline uint64_t neighbours(self, int spot) noexcept
    @cython.locals(row=int, tile=int)
    cpdef int entry(self) noexcept
    @cython.locals(tile=int, side=int, crossed=uint64_t, other_arms=int)
    cdef inline int _outer_end(self, int first) noexcept
    @cython.locals(cell=int)
    cdef inline void lift(self, int tile) noexcept
    cdef inline void put(self, int tile, int cell, int quarters) noexcept
    cdef inline void _set_placing(self, int tile, int cell, int quarters) noexcept
    cdef inline void _toggle(self, int cell, int arms) noexcept
    cdef inline void _toggle_facing(self, int cell, int arms) noexcept
    @cython.locals(before=uint64_t, after=uint64_t)
    cdef inline void _flip(self, int cell, int bits) noexcept

    @cython.locals(home=int, facing=int, side=int)
    cpdef int fits(self, int tile, int cell) noexcept
    cdef inline int fits_lifted(self, int tile, int cell) noexcept
    @cython.locals(band=int, cells=uint64_t)
    cdef inline int next_open(self, int cell) noexcept
    @cython.locals(found=list, cell=int, quarters=int)
    cdef inline list placings(self, int tile)
    @cython.locals(home=int, counts=uint64_t, band=int)
    cdef inline int count_placings(self, int tile) except -1
    cdef inline uint64_t _placings_from_arm(self, int cell, int side) noexcept
    @cython.locals(home=int, staying=uint64_t, lost=uint64_t)
    cdef inline uint64_t _gain_in_own_row(self, int tile) noexcept
    cdef inline void _add_around(self, int cell, uint64_t above, uint64_t level, uint64_t below) noexcept
    @cython.locals(home=int, arms=int, above=uint64_t, below=uint64_t, level=uint64_t, band=int, passed=int, total=int, each=int, cells=uint64_t,
                   cell=int, fits=int, skipped=int)
    cdef inline int nth_placing(self, int tile, int index) except -1

    @cython.locals(twin=SwitchboardState)
    cpdef EngineState clone(self)
    cpdef int copy_from(self, EngineState other) except -1
    @cython.locals(index=int)
    cdef inline int _copy(self, SwitchboardState other) except -1
    @cython.locals(seat=int)
    cdef void transfer(self, StateCodec codec) except *
    @cython.locals(lifted=uint64_t, tile=int, placing=int)
    cdef inline int _transfer_tiles(self, StateCodec codec) except -1

@cython.locals(turns=int, quarters=int)
cdef int _turns_that_join(int arms, int facing) noexcept
cdef uint8_t _FITS[512]
cdef uint64_t _COUNTS[32]
cdef uint8_t _COUNT_AT[16]
cdef uint8_t _BITS_IN[16]
cdef uint8_t _EMPTY_TABLE[codes.CELLS]
cdef uint8_t _EMPTY_FACING[codes.CELLS]

@cython.final
cdef class Walk:
    cdef int count, last, first_spot, across
    cdef int8_t tile[codes.MAX_VISITS]
    cdef int8_t steps[codes.MAX_VISITS]
    cdef int8_t onward[codes.MAX_VISITS]
    cdef int16_t before[codes.MAX_VISITS]
    cdef uint64_t crossed[codes.MAX_VISITS]

    @cython.locals(tile=int, side=int, entry=int, visit=int, cell=int, crossed=uint64_t, steps=int, joined=int)
    cdef void start(self, SwitchboardState state, int spot, int limit) noexcept
    @cython.locals(visit=int)
    cdef inline void _visit(self, SwitchboardState state, int tile, int side, int steps, uint64_t crossed, bint is_open) noexcept
    @cython.locals(tile=int, sides=int)
    cdef inline int ends(self, SwitchboardState state, int visit, int more) noexcept
    @cython.locals(tile=int)
    cdef inline int spot_past(self, SwitchboardState state, int visit, int side, int more) noexcept
    @cython.locals(count=int, visit=int, more=int, sides=int)
    cdef int list_moves(self, SwitchboardState state, int spot, int total, int16_t* moves, int verb) noexcept


@cython.final
cdef class Reach:
    cdef int count
    cdef Walk walk
    cdef int16_t totals[codes.SPOTS]
    cdef int16_t spots[codes.SPOTS]

    @cython.locals(index=int, walk=Walk, visit=int, steps=int, more=int, sides=int)
    cdef void explore(self, SwitchboardState state, int start) noexcept
    cdef inline void _note(self, int spot, int steps) noexcept


@cython.locals(reach=Reach, spot=int)
cpdef list moves_with(SwitchboardState state, int start, int total)
@cython.locals(reach=Reach)
cpdef int winning_throws(SwitchboardState state, int start) except -1
@cython.locals(behind=int, steps=int, seen=set, edge=list, spots=list, spot=int, onward=uint64_t, beyond=int)
cpdef int steps_to_finish(SwitchboardState state, int start) except -1
cdef int count_throws(int totals) noexcept
cdef uint8_t _WAYS_TO_LOW[128]
cdef uint8_t _WAYS_TO_HIGH[64]
