cimport cython
from libc.stdint cimport int8_t, int16_t, uint64_t

from dicecourt.core.engine cimport dice, evaluation
from dicecourt.core.engine.network cimport NetworkJudge
from dicecourt.games.switchboard cimport codes, rules
from dicecourt.games.switchboard.rules cimport Reach, SwitchboardState, Walk
from dicecourt.support cimport bitsets, native

@cython.final
cdef class Group:
    cdef int size, loose_count
    cdef int16_t hops[codes.TILES]
    cdef int16_t tiles[codes.TILES + 1]
    cdef int16_t loose[4 * codes.TILES + 1]
    @cython.locals(tile=int, size=int, loose=int, done=int, seen=uint64_t, cell=int, arms=int, neighbour=int)
    cdef void spread(self, SwitchboardState state, uint64_t starts) noexcept

cdef int _cell_ahead(SwitchboardState state, int arm) noexcept
cdef bint _is_wall(SwitchboardState state, int cell, int side) noexcept
cdef uint64_t _throws_naming(int tile) noexcept

@cython.final
cdef class Measures:
    cdef bint is_brief
    cdef Reach to_finish, reach, to_gap
    cdef Walk walk
    cdef Group goal, own
    cdef int moving, green, not_red, bumping
    cdef int docked[2]
    cdef int best[codes.MAX_STEPS + 1]
    cdef int goal_arms[10]
    cdef int own_arms[10]

    @cython.locals(is_due=bint, first=int, seat=int, spot=int)
    cdef int describe(self, SwitchboardState state, NetworkJudge judge) except -1
    @cython.locals(index=int, arm=int, is_shut=int)
    cdef void _count_arms(self, SwitchboardState state, Group group, int* counts) noexcept
    @cython.locals(reach=Reach, token=int, finish_total=int, moving=int, green=int, not_red=int, green_in_range=int,
                   in_range=int, fetched=int, tried=int, choosing=int, nearby=int, rides=uint64_t, index=int, spot=int, totals=int, colour=int,
                   tile=int, near=int, fetched_here=int, winning=int, later=int, total=int, ways=int, landing=int)
    cdef void _add_moves(self, SwitchboardState state, int seat, NetworkJudge judge) noexcept
    @cython.locals(ways=int, visit=int, cell=int, arms=int)
    cdef int _ways_by_fetching(self, SwitchboardState state, Walk walk) noexcept
    @cython.locals(reach=Reach, staying=int, total=int, index=int, spot=int, ways=int, totals=int)
    cdef void _find_best(self, int token, int16_t* totals_from, int further) noexcept
    @cython.locals(bumping=int, bumping_threat=int, bumping_next=int, threat=int, company=int, nearest=int, other=int,
                   spot=int, ways=int)
    cdef void _add_rivals(self, SwitchboardState state, int seat, NetworkJudge judge) noexcept
    @cython.locals(token=int, hops=int, cuts=uint64_t, shared=uint64_t, near=int, index=int, tile=int)
    cdef void _add_groups(self, SwitchboardState state, int seat, NetworkJudge judge) noexcept
    @cython.locals(green=int, red=int, green_centres=int, red_centres=int, forks=int, rideable=int, low=int, span=int,
                   index=int, tile=int, side=int, arms=int)
    cdef void _add_prospects(self, SwitchboardState state, NetworkJudge judge) noexcept
    @cython.locals(gap=int, shut_gap=int, length=int, bridges=int, near_arm=int, far_arm=int, is_apart=bint, mine=int,
                   near=int, near_cell=int, theirs=int, far=int, far_cell=int, tiles=int, way=int, is_straight=bint,
                   bridged=int, throws=uint64_t, tile=int, fits=int)
    cdef void _add_gap(self, SwitchboardState state, int seat, NetworkJudge judge) noexcept
    @cython.locals(index=int, arm=int, totals=int)
    cdef void _find_docks(self, SwitchboardState state) noexcept
    @cython.locals(reach=Reach, finish_tile=int, riding=int, riding_green=int, fetched_green=int, fetched_safely=int,
                   tried=int, later_green=int, ridden=uint64_t, total=int, index=int, spot=int, totals=int, tile=int,
                   colour=int, ways=int)
    cdef void _add_landings(self, SwitchboardState state, NetworkJudge judge) noexcept
    @cython.locals(rival=int, ways=int, later=int, spot=int, cutting=uint64_t, answers=int, helpless=int,
                   second_tries=int, on_green=int, on_red=int, total=int)
    cdef void _add_defence(self, SwitchboardState state, int seat, NetworkJudge judge) noexcept
    @cython.locals(throws=uint64_t, hops=int, side=int, neighbour=int)
    cdef uint64_t _throws_cutting(self, SwitchboardState state, int tile) noexcept
    @cython.locals(straight_joins=int, corner_joins=int, straight_ends=int, corner_ends=int, index=int, arm=int,
                   cell=int, ahead=int, left=int, right=int, facing=int)
    cdef void _add_cells_ahead(self, SwitchboardState state, Group group, NetworkJudge judge) noexcept
