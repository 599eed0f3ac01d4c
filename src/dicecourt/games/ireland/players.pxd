cimport cython
from libc.stdint cimport int64_t, uint64_t

from dicecourt.core.engine cimport evaluation
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland cimport codes, outlook
from dicecourt.games.ireland.outlook cimport Outlook
from dicecourt.games.ireland.rules cimport Atlas, IrelandState
from dicecourt.games.ireland.tours cimport Detours, Forecast, TourPlanner
from dicecourt.support cimport bitsets, native

cdef int _BLOCK_STEPS, _TURN_STEPS, _PLANNED

cdef class GreedyPlayer(Strategy):
    cdef Atlas atlas
    cdef IrelandState state
    cdef TourPlanner tour
    cdef int exit, left, first
    cdef uint64_t planned
    cdef int way[10]

    @cython.locals(state=IrelandState, here=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(tour=TourPlanner, at=int)
    cdef void _plan(self, uint64_t hand, int here, int exit) noexcept
    cdef inline int _distance(self, int start, int end) noexcept
    @cython.locals(blocks=int, length=int, block=int, square=int)
    cdef inline int _blocks_on_way(self, int start, int end) noexcept
    @cython.locals(blocks=int, best=int, others=int, at=int, cost=int)
    cdef inline int _cost_from(self, int square, int left, int block_steps) noexcept
    @cython.locals(at=int)
    cdef int _cost_after_move(self, int square) noexcept
    @cython.locals(best=int, best_cost=int, staying=int, in_the_way=int, index=int, code=int, verb=int, square=int,
                   cost=int)
    cdef int _best_move(self, IrelandState state, int here) except -1
    @cython.locals(block=int)
    cdef bint _bars_this_throw(self, IrelandState state, int in_the_way, int square) noexcept
    @cython.locals(one=int, other=int, from_other=int)
    cdef int _best_entry(self, IrelandState state) noexcept
    @cython.locals(leader=int, fewest=int, seat=int)
    cdef int _leader(self, IrelandState state) noexcept
    @cython.locals(seat=int, trial=IrelandState, preferred=int, best=int, best_cost=int, index=int, code=int, cost=int)
    cdef int _best_by_trial(self, IrelandState state) except -1
    @cython.locals(legs=int, left=int, best=int, best_cost=int, index=int, square=int, cost=int, seat=int)
    cdef int _best_block(self, IrelandState state, int here) except -1
    @cython.locals(leg=int, start=int, end=int)
    cdef inline bint _near_way(self, int legs, int square) noexcept

cdef double _KEPT_CARD, _LIFTING, _WORTH_CLEARING, _STEP, _STOP

cdef class ExpertPlayer(Strategy):
    cdef Atlas atlas
    cdef Forecast forecast
    cdef Survey survey
    cdef Outlook outlook
    cdef int surveyed_in

    @cython.locals(opening=IrelandState)
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    @cython.locals(state=IrelandState, is_moving=bint)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(one=int, other=int, from_other=int)
    cdef int _best_entry(self, IrelandState state) except -1
    @cython.locals(seat=int, here=int, best=int, best_chance=double, block=int, square=int, chance=double)
    cdef int _best_move(self, IrelandState state) except -1
    @cython.locals(best=int, best_chance=double, index=int, code=int, chance=double)
    cdef int _best_without_clearing(self, IrelandState state) except -1
    cdef double _turns_from(self, int square, int waits) noexcept
    @cython.locals(atlas=Atlas, here=int, square=int, waits=int, block=int, at=int)
    cdef double _chance_after(self, IrelandState state, int code, double cost) except? -1
    @cython.locals(total=double, count=int, kind=int, copies=int, is_sent=bint, sent=int)
    cdef double _chance_on_blue(self, IrelandState state, double turns, double cost) noexcept
    @cython.locals(card=Outlook)
    cdef double _turns_after_card(self, int kind, double turns) noexcept
    @cython.locals(odds_against=double, seat=int, steps=double, theirs=double, scale=double)
    cdef double _chance(self, IrelandState state, double turns, int sent, int card) noexcept
    @cython.locals(survey=Survey, best=int, best_harm=double, seat=int, harm=double)
    cdef int _best_to_send(self, IrelandState state, int card) noexcept
    @cython.locals(seat=int, trial=IrelandState, best=int, best_chance=double, index=int, code=int, verb=int,
                   turns=double, is_sent=bint, chance=double)
    cdef int _best_by_trial(self, IrelandState state) except -1
    @cython.locals(best=int, best_worth=double, index=int, worth=double)
    cdef int _best_block(self, IrelandState state) except -1
    @cython.locals(nearest=double, gain=double, idlest=int, seat=int, block=int, red=int)
    cdef int _clear_or_keep(self, IrelandState state) except -1

cdef int _GUESSES
cdef double _LATER_LEG

@cython.final
cdef class Survey:
    cdef Atlas atlas
    cdef Detours detours
    cdef Outlook outlook
    cdef TourPlanner tour
    cdef QuickSource source
    cdef double worth[codes.MAX_SQUARES]
    cdef double delay[codes.MAX_PLAYERS * codes.MAX_SQUARES]
    cdef double belief[codes.MAX_PLAYERS]
    cdef double steps_left[codes.MAX_PLAYERS]
    cdef double steps_if_sent[codes.MAX_PLAYERS * codes.MAX_KINDS]
    cdef double threat[codes.MAX_PLAYERS]
    cdef int anchor[codes.MAX_PLAYERS]
    cdef int last_seen[codes.MAX_PLAYERS]
    cdef int last_size[codes.MAX_PLAYERS]

    @cython.locals(seat=int)
    cdef void begin(self, uint64_t seed) noexcept
    @cython.locals(seat=int, token=int, size=int)
    cdef void watch(self, IrelandState state) noexcept
    @cython.locals(_=int)
    cdef void update(self, IrelandState state) except *
    @cython.locals(atlas=Atlas, me=int, seat=int, red=int, kind=int)
    cdef void start(self, IrelandState state) except *
    @cython.locals(seat=int)
    cdef void add_deal(self, IrelandState state) except *
    @cython.locals(atlas=Atlas, me=int, seat=int, red=int, square=int, total=double, closeness=double, weight=double,
                   kind=int)
    cdef void finish(self, IrelandState state) noexcept
    @cython.locals(atlas=Atlas, tour=TourPlanner, here=int, left=int, weight=double, steps=int64_t, unplanned=int,
                   wasted=int64_t, table=bytearray, delays="unsigned char*", row=int, red=int, kind=int, _=int)
    cdef void _follow(self, IrelandState state, int seat) except *
