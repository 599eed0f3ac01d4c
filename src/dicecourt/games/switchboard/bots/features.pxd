cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native
from dicecourt.games.switchboard.bots.footprint cimport Footprint
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules cimport paths
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.games.switchboard.rules.layout cimport Layout
from dicecourt.games.switchboard.rules.paths cimport Reach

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
    @cython.locals(key=uint64_t, entry=int, seat=int)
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
    @cython.locals(seat=int, losing=int, rolls=int, placed=int, is_due=bint)
    cdef void _order_turns(self, SwitchboardState state) noexcept
    @cython.locals(layout=Layout, reach=Reach, token=int, moving=int, green=int, not_red=int, bumping=int,
                   bumping_leader=int, total=int, index=int, spot=int, totals=int, colour=int, ways=int, other=int,
                   winning=int, now=int, later=int)
    cdef void _add_moves(self, SwitchboardState state, int seat) noexcept
    @cython.locals(row=int, reached=int, done=int, loose=int, tile=int, arms=int, side=int, neighbour=int, cell=int)
    cdef void _spread(self, Layout layout, int network, int start) noexcept
    @cython.locals(layout=Layout, spot=int, hops=int, company=int, other=int)
    cdef void _add_networks(self, SwitchboardState state, int seat) noexcept
    @cython.locals(count=int, index=int, end=int)
    cdef int _count_open(self, Layout layout, int network, int within) noexcept
    @cython.locals(gap=int, rough_gap=int, length=int, mine=int, near=int, theirs=int, far=int, tiles=int, way=int,
                   straight=int, angled=int)
    cdef void _add_gap(self, Layout layout, bint is_apart, bint is_next) noexcept
