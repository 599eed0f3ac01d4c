cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t

from dicecourt.core cimport state as states
from dicecourt.core.engine cimport dice
from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.rules cimport Atlas, IrelandState, Ways
from dicecourt.support cimport bitsets, native

cdef int64_t _ENDLESS

@cython.final
cdef class Ruler:
    cdef Atlas atlas
    cdef int16_t steps[codes.MAX_SQUARES]
    cdef int16_t queue[codes.MAX_SQUARES]
    @cython.locals(atlas=Atlas, square=int, reached=int, done=int, index=int, beyond=int)
    cdef void measure(self, int start, uint8_t* blocked, int closed) noexcept
    cdef void measure_in(self, IrelandState state, int start, bint avoids_blocks) noexcept

@cython.locals(others=uint64_t, farthest=int)
cdef uint64_t nearest(Atlas atlas, uint64_t towns, int most, int near) noexcept


@cython.final
cdef class TourPlanner:
    cdef bytearray memory
    cdef int64_t* rest
    cdef int count, first
    cdef int stop[codes.MAX_STOPS]
    cdef int64_t leg[codes.MAX_STOPS * codes.MAX_STOPS]
    cdef int64_t start[codes.MAX_STOPS]

    @cython.locals(others=uint64_t)
    cdef uint64_t choose(self, Atlas atlas, uint64_t towns, int most, int near, int exit) noexcept
    @cython.locals(at=int, then=int)
    cdef void solve_in_steps(self, Atlas atlas) noexcept
    @cython.locals(count=int, left=int, at=int, best=int64_t, others=int, then=int)
    cdef void solve(self) noexcept
    cdef int64_t after(self, int at, int left) noexcept
    @cython.locals(best=int64_t, at=int)
    cdef int64_t cheapest(self, int left) noexcept
    @cython.locals(at=int)
    cdef int64_t steps_from(self, Atlas atlas, int square, int left) noexcept
    cdef int everything(self) noexcept

@cython.locals(ruler=Ruler, square=int)
cpdef list steps_from(IrelandState state, int start, bint avoids_blocks)
@cython.locals(atlas=Atlas, tour=TourPlanner, ruler=Ruler, at=int, then=int, left=int)
cpdef tuple shortest_tour(IrelandState state, int start, uint64_t towns, int exit, bint avoids_blocks)

cdef int _TOURED


@cython.final
cdef class _Solved:
    cdef Atlas atlas
    cdef uint64_t towns
    cdef int exit
    cdef TourPlanner tour


@cython.final
cdef class Estimator:
    cdef list solved

    @cython.locals(position=IrelandState, seat=int, odds=list, total=double, each=double)
    cpdef tuple estimate(self, state)
    @cython.locals(atlas=Atlas, hand=uint64_t, exit=int, start=int, towns=uint64_t, solved=_Solved, steps=int64_t)
    cdef double _odds(self, IrelandState state, int seat) except -1

cdef int _SWEEPS, _DRAWING

@cython.final
cdef class Forecast:
    cdef Atlas atlas
    cdef Ruler ruler
    cdef TourPlanner tour
    cdef uint8_t blocked[codes.MAX_SQUARES]
    cdef int16_t block[codes.MAX_BLOCKS]
    cdef uint64_t hand
    cdef int exit
    cdef int turns[(codes.PLANNED + 1) * 3 * codes.MAX_SQUARES]
    cdef int16_t ends[codes.MAX_SQUARES * 2 * 13 * (codes.KEPT_ENDS + 1)]
    cdef int16_t found[codes.MAX_SQUARES]
    cdef int16_t order[codes.MAX_SQUARES]

    @cython.locals(blocks_moved=bint, square=int, tour=TourPlanner, stop=int, at=int)
    cdef void update(self, uint8_t* blocked, uint64_t hand, int near, int exit) except *
    @cython.locals(stop=int)
    cdef int turns_from(self, int square, int waits) noexcept
    @cython.locals(blocks=int, blocks_bar=bint, ways=Ways, count=int, square=int, is_free=int, total=int, at=int, index=int)
    cdef void _list_ends(self) except *
    @cython.locals(atlas=Atlas, town=int, row=int, index=int, square=int, turns=int, waits=int, _=int)
    cdef void _iterate(self, int stop) noexcept
    @cython.locals(atlas=Atlas, clear_way=int, plain_way=int, weighted=int, total=int, passes=bint, at=int, best=int,
                   index=int, end=int)
    cdef int _after_throw(self, int row, int town, int square, bint is_free, int by_waiting) noexcept
    @cython.locals(steps=int, index=int, beyond=int, is_open=bint)
    cdef int _clear_way(self, int square, bint first_step_is_free) noexcept

cdef int _BLOCK_STEPS, _NEXT_STEP, _LATER_STEP

@cython.final
cdef class QuickForecast:
    cdef Atlas atlas
    cdef TourPlanner tour
    cdef Forecast exact
    cdef int block_count
    cdef uint8_t blocked[codes.MAX_SQUARES]
    cdef int16_t block[codes.MAX_BLOCKS]
    cdef uint64_t timed, measured, filled, layouts
    cdef int order[codes.MAX_STOPS]
    cdef int open_turns, next_delay, later_delay
    cdef int turns[codes.MAX_TOWNS * codes.MAX_SQUARES]
    cdef int16_t steps[codes.MAX_TOWNS * codes.MAX_SQUARES]
    cdef int16_t queue[codes.MAX_SQUARES]
    cdef int16_t queued[codes.MAX_SQUARES]
    cdef int16_t blocks_then[codes.MAX_TOWNS * codes.MAX_BLOCKS]
    cdef uint8_t was_blocked[codes.MAX_SQUARES + 1]
    cdef int16_t wiped[codes.MAX_SQUARES]
    cdef int16_t wiped_steps[codes.MAX_SQUARES]

    @cython.locals(moved=bint, block=int)
    cdef void see_blocks(self, IrelandState state) noexcept
    @cython.locals(tour=TourPlanner, stop=int, town=int, at=int)
    cdef void plan(self, uint64_t hand, int near, int exit) except *
    @cython.locals(stop=int)
    cdef int cost_from(self, int square) noexcept
    @cython.locals(tour=TourPlanner, left=int, at=int, stop=int, leg=int)
    cdef void itemise(self, int square) noexcept
    @cython.locals(best=int, fewest=int, index=int, beyond=int, steps=int)
    cdef int step_towards(self, int square, int town) noexcept
    cdef int steps_to(self, int town, int square) noexcept
    @cython.locals(at=int)
    cdef inline int _delay(self, int square, int town) noexcept
    cdef inline int _leg(self, int square, int town, int per_step) noexcept
    @cython.locals(square=int)
    cdef void _time(self, int town) except *
    @cython.locals(atlas=Atlas, row=int, square=int, added=int, done=int, steps=int, index=int, beyond=int)
    cdef void _measure(self, int town) noexcept
    @cython.locals(atlas=Atlas, row=int, layout=int, count=int, added=int, done=int, index=int, square=int, steps=int,
                   beyond=int)
    cdef int _wipe_behind_moved_blocks(self, int town) noexcept
    cdef inline int _wipe(self, int row, int square, int count) noexcept
    cdef inline int _enqueue(self, int row, int square, int added) noexcept

cdef int _MAX_DETOUR

@cython.final
cdef class Detours:
    cdef Atlas atlas
    cdef Ruler ruler
    cdef int width
    cdef list tables

    @cython.locals(table=bytearray, atlas=Atlas, red=int, square=int, row=int, detour=int)
    cdef bytearray to(self, int town)
    cdef int worst(self, int square, int town) except -1
