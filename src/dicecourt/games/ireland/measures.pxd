cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.core.engine cimport dice, evaluation
from dicecourt.core.engine.network cimport NetworkJudge
from dicecourt.games.ireland cimport codes, tours
from dicecourt.games.ireland.outlook cimport Outlook
from dicecourt.games.ireland.rules cimport Atlas, IrelandState, Ways
from dicecourt.games.ireland.tours cimport Detours, QuickForecast, TourPlanner
from dicecourt.support cimport bitsets, native

cdef int _UNPLANNED, _WAITING, _LAST_THROWS, _FORESEEN

@cython.final
cdef class Journey:
    cdef Atlas atlas
    cdef QuickForecast forecast
    cdef Detours detours
    cdef TourPlanner tour
    cdef Outlook outlook
    cdef uint64_t towns, hand, layout
    cdef int exit, start, waited, time, progress, stuck, arrivals, blue_gain, blue_free, lifts, next_delay, later_delay
    cdef int to_block, to_second_block, blocks, blues, near_blues, near_reds, reds, steps, first_leg, last_leg
    cdef int exposure, first_exposure, last_exposure
    cdef int head_start
    cdef int time_after[13]
    cdef int unfinished[6]
    cdef int setback[codes.MAX_KINDS]
    cdef int way_back[codes.MAX_KINDS]
    cdef int16_t ends[codes.MAX_SQUARES]

    @cython.locals(towns=uint64_t)
    cdef int plan(self, uint64_t hand, int near, int exit) except -1
    @cython.locals(forecast=QuickForecast, hand=uint64_t, start=int, exit=int, backwards=int, here=int, kind=int,
                   square=int, is_as_before=bint, town=int, waited=int, throws=int, finished=int)
    cdef void follow(self, IrelandState state, int seat) except *
    @cython.locals(town=int)
    cdef int _town_in_reach(self, uint64_t hand, int square) noexcept
    cdef inline int unfinished_after(self, int throws) noexcept
    @cython.locals(atlas=Atlas, stops=uint64_t, has_waited=bint, may_wait=bint, total=int, passes=bint, ways=Ways,
                   best=int, best_blue=int, best_end=int, count=int, index=int, end=int, cost=int, throws=int, block=int,
                   square=int, through=int)
    cdef int _try_throws(self, IrelandState state, int here) except -1
    @cython.locals(forecast=QuickForecast, square=int, steps=int, leg=int, colour=int)
    cdef int _walk(self) except -1
    @cython.locals(share=int, total=int, margin=int)
    cdef int share_within(self, int time, int spread) noexcept

@cython.final
cdef class Measures:
    cdef Atlas atlas
    cdef QuickForecast forecast
    cdef list journeys
    cdef int placer
    cdef int odds[2 * codes.MAX_KINDS]
    cdef int arrival[codes.MAX_PLAYERS]
    cdef int closer[codes.MAX_PLAYERS]
    cdef int sent[2 * codes.MAX_PLAYERS]

    @cython.locals(step=int, is_due=bint, first=int, seat=int, journey=Journey, wait=int, later=int)
    cdef int describe(self, IrelandState state, NetworkJudge judge) except -1
    @cython.locals(key=uint64_t, seat=int, block=int, kind=int, place=int)
    cdef uint64_t key_of(self, IrelandState state) noexcept
    @cython.locals(unseen=int, unseen_share=int, kind=int, draw=int)
    cdef void _count_cards(self, IrelandState state) noexcept
    @cython.locals(total=int, kind=int)
    cdef int _mean(self, int* times, int16_t* towns, int later) noexcept
    @cython.locals(own=int, first=int, second=int, other=int, is_mover=bint, is_lifting=bint)
    cdef void _add_race(self, IrelandState state, int seat, NetworkJudge judge) noexcept
    cdef void _add_journey(self, Journey journey, NetworkJudge judge) noexcept
    @cython.locals(atlas=Atlas, cards=Outlook, step=int, draws=bint, later=int, kept=int, turns=int, forward=int, carried=int,
                   sending=int, harm=int, kind=int, odds=int, other=int, setback=int, gain=int, shortcut=int, worst=int)
    cdef void _add_cards(self, IrelandState state, int seat, Journey journey, NetworkJudge judge) noexcept
    @cython.locals(own=int, rival=int, other=int, time_allowed=int)
    cdef void _add_finish(self, IrelandState state, int seat, Journey journey, NetworkJudge judge) noexcept
    @cython.locals(total=int, throws=int, chance=int, other=int, rival=Journey, lag=int, rounds=int)
    cdef int _chance_of_sprint(self, IrelandState state, int seat, Journey journey, NetworkJudge judge) noexcept
