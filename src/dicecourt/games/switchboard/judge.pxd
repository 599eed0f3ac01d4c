cimport cython
from libc.stdint cimport int64_t, uint64_t

from dicecourt.core.engine cimport dice
from dicecourt.core.engine.network cimport NetworkJudge
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.switchboard cimport codes
from dicecourt.games.switchboard.measures cimport Group, Measures
from dicecourt.games.switchboard.rules cimport SwitchboardState
from dicecourt.support cimport bitsets, native

cdef int _QUICK, _CAREFUL, _MUCH, _REPLY
cdef double _CLOSE

cdef class SwitchboardJudge(NetworkJudge):
    cdef Measures measurer
    cdef Group goal, own, rivals
    cdef SwitchboardState line
    cdef bint has_line
    cdef int glance_width, seat, width, kept, room, shift_count
    cdef uint64_t on_goal, on_own, on_rivals
    cdef int actions[4]
    cdef int endings[4 * (codes.SHORTLIST + 1)]
    cdef double worth[codes.SHORTLIST + 1]
    cdef double best_chances[codes.MAX_PLAYERS]
    cdef int openings[3 * codes.MAX_CHOICES]
    cdef double opening_worth[codes.MAX_CHOICES]
    cdef int64_t shifts[codes.MAX_SHIFTS + 1]

    @cython.locals(position=SwitchboardState)
    cdef bint describe(self, EngineState state) except -1
    @cython.locals(position=SwitchboardState, key=uint64_t, seat=int, first=int, placings=uint64_t, tile=int)
    cpdef uint64_t key_of(self, EngineState state) except? 0
    cpdef bytes measures(self, EngineState state)
    cpdef void weigh(self, EngineState state) except *
    cpdef void glance(self, EngineState state) except *
    cpdef int reply(self, EngineState state) except -1
    @cython.locals(at=int)
    cpdef list ending(self, int place)
    @cython.locals(count=int, opening=int, seat=int)
    cpdef void search(self, SwitchboardState state, int width, int room) except *
    @cython.locals(line=SwitchboardState, is_bumping=bint, bumps=list, index=int)
    cdef void _open(self, SwitchboardState state, int opening, int move) except *
    @cython.locals(index=int)
    cdef SwitchboardState _follow(self, SwitchboardState state)
    @cython.locals(index=int)
    cdef int _weigh_opening(self, int opening) except -1
    @cython.locals(worth=double, place=int, index=int)
    cdef void _weigh_ending(self) except *
    @cython.locals(opening=int, line=SwitchboardState, promise=int, near=uint64_t, is_sharp=bint, index=int, code=int)
    cdef int _weigh_shifts(self, SwitchboardState state, int openings) except -1
    @cython.locals(index=int)
    cdef SwitchboardState _follow_opening(self, SwitchboardState state, int opening)
    @cython.locals(seat=int, spot=int, away=uint64_t)
    cdef void _spread(self, SwitchboardState state, int lifted) noexcept
    cdef inline int _hops_to_goal(self, Group group, SwitchboardState state) noexcept
    @cython.locals(near=uint64_t, tile=int, is_near=bint)
    cdef inline uint64_t _near_tiles(self) noexcept
    @cython.locals(is_laden=bint, may_leave=bint, cell=int, interest=int, fits=int, shapes=int, quarters=int, arms=int,
                   gain=int, code=int)
    cdef void _list_shifts(self, SwitchboardState state, int tile, uint64_t near, int opening, int promise) noexcept
    @cython.locals(goal=int, own=int, rivals=int, sides=int, neighbour=int)
    cdef inline int _interest(self, SwitchboardState state, int cell, uint64_t near) noexcept
    @cython.locals(goal=int, own=int, rivals=int, closeness=int, other=int, neighbour=int)
    cdef inline int _gain(self, SwitchboardState state, int tile, int cell, int joins) noexcept
    @cython.locals(shift=int64_t, place=int)
    cdef inline void _offer(self, int promise, int opening, int code) noexcept

cdef int _promise(int hops) noexcept

cdef class ChampionPlayer(Strategy):
    cdef SwitchboardJudge judge
    cdef int width, shortlist
    @cython.locals(state=SwitchboardState, judge=SwitchboardJudge, best=int, best_worth=double,
                   endings=list, worths=list, place=int, after=SwitchboardState, code=int, worth=double)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(rolled=SwitchboardState, weighted=double, low=int, high=int)
    cdef double _after_next_turn(self, SwitchboardState state, int seat) except -1
