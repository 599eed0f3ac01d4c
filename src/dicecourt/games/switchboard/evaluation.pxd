cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core cimport state as states
from dicecourt.core.engine cimport dice, evaluation
from dicecourt.games.switchboard cimport codes, rules
from dicecourt.games.switchboard.rules cimport Reach, SwitchboardState
from dicecourt.support cimport native

cdef class Features
cdef class Footprint

@cython.final
cdef class Evaluation:
    cdef readonly Features features
    cdef uint64_t last_change
    cdef double weights[(codes.FEATURES + 2) * codes.HIDDEN]
    cdef double units[codes.HIDDEN]
    cdef double chance[codes.MAX_PLAYERS]

    cpdef tuple estimate(self, state)
    @cython.locals(seat=int)
    cpdef tuple chances(self, SwitchboardState state)
    @cython.locals(total=double, seat=int)
    cdef void judge(self, SwitchboardState state) noexcept
    @cython.locals(unit=int, first=int, strength=double)
    cdef double _strength(self, int seat) noexcept

cdef int _NO_GAP, _IN_REACH

@cython.final
cdef class Features:
    cdef Reach to_finish, reach
    cdef Footprint footprint
    cdef int filled, entry
    cdef bint changed
    cdef uint64_t changes, players_key
    cdef public int favourite
    cdef double values[codes.MAX_PLAYERS * codes.FEATURES]
    cdef int hops[2 * codes.TILES]
    cdef int queue[codes.TILES]
    cdef int loose[2 * codes.LOOSE_ARMS]
    cdef int loose_count[2]
    cdef int size[2]
    cdef int turns_away[codes.MAX_PLAYERS]
    cdef int best[13]

    @cython.locals(index=int)
    cpdef list of(self, SwitchboardState state)
    @cython.locals(is_due=bint, first=int, key=uint64_t, entry=int, seat=int)
    cdef void measure(self, SwitchboardState state) noexcept
    @cython.locals(key=uint64_t, seat=int)
    cdef inline uint64_t _players_key(self, SwitchboardState state) noexcept
    @cython.locals(seat=int)
    cdef inline int _entry_in_use(self, SwitchboardState state) noexcept
    @cython.locals(feature=int, seat=int, other=int, rivals=int)
    cdef void _add_rivals(self, int players) noexcept
    @cython.locals(throws=uint64_t, tile=int)
    cdef int _ways_to_cut(self, int hops) noexcept
    cdef inline void _add(self, double value) noexcept
    @cython.locals(reach=Reach, token=int, moving=int, green=int, not_red=int, bumping=int,
                   bumping_leader=int, total=int, index=int, spot=int, totals=int, colour=int, ways=int, other=int,
                   winning=int, now=int, later=int)
    cdef void _add_moves(self, SwitchboardState state, int seat) noexcept
    @cython.locals(row=int, reached=int, done=int, loose=int, tile=int, arms=int, side=int, neighbour=int, cell=int)
    cdef void _spread(self, SwitchboardState state, int group, int start) noexcept
    @cython.locals(spot=int, hops=int, company=int, other=int)
    cdef void _add_groups(self, SwitchboardState state, int seat) noexcept
    @cython.locals(count=int, index=int, end=int)
    cdef int _count_open(self, SwitchboardState state, int group, int within) noexcept
    @cython.locals(gap=int, rough_gap=int, length=int, mine=int, near=int, theirs=int, far=int, tiles=int, way=int,
                   straight=int, angled=int)
    cdef void _add_gap(self, SwitchboardState state, bint is_apart, bint is_next) noexcept

@cython.final
cdef class Footprint:
    cdef bytes colours
    cdef int count
    cdef int cells[codes.FOOTPRINT]
    cdef int contents[codes.FOOTPRINT]

    cdef void begin(self, SwitchboardState state) noexcept
    cdef void add(self, SwitchboardState state, int cell) noexcept
    @cython.locals(index=int)
    cdef bint fits(self, SwitchboardState state) noexcept
    @cython.locals(tile=int)
    cdef inline int _content(self, SwitchboardState state, int cell) noexcept
