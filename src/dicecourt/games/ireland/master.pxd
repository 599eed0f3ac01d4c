cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine cimport evaluation
from dicecourt.core.engine.evaluation cimport EngineJudge
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.outlook cimport Outlook
from dicecourt.games.ireland.players cimport ExpertPlayer, GreedyPlayer
from dicecourt.games.ireland.rules cimport Atlas, IrelandState
from dicecourt.games.ireland.tours cimport QuickForecast, TourPlanner
from dicecourt.support cimport bitsets, native

cdef int _MEASURES, _DRAWING, _LIFTING, _WAITING

cdef class RaceJudge(EngineJudge):
    cdef Atlas atlas
    cdef QuickForecast forecast
    cdef GreedyPlayer greedy
    cdef Outlook outlook
    cdef IrelandState scratch
    cdef double urgency
    cdef double weight[24]
    cdef double measure[codes.MAX_PLAYERS * 12]

    @cython.locals(position=IrelandState, seat=int, index=int, best=double, total=double, strength=double, weight=double)
    cpdef void weigh(self, EngineState state) except *
    cdef IrelandState _after_moving(self, IrelandState state)
    @cython.locals(step=int)
    cdef bint _owes_move(self, IrelandState state) noexcept
    @cython.locals(forecast=QuickForecast, nearest=double, step=int, has_moved=bint, next_seat=int, seat=int, at=int,
                   square=int, place=int, turns=double, is_lifting=bint, draws=bint, unplanned=int)
    cdef void _measure_all(self, IrelandState state) except *
    @cython.locals(forecast=QuickForecast, hand=uint64_t, entry=int, exit=int, backwards=int)
    cdef int _plan(self, IrelandState state, int seat) except -1
    @cython.locals(here=int, total=int, count=int, kind=int, copies=int)
    cdef int _setback(self, IrelandState state, int square) except? -1
    @cython.locals(position=IrelandState, is_moving=bint, best=int, best_cost=int, index=int, code=int, cost=int)
    cpdef int reply(self, EngineState state) except -1
    @cython.locals(atlas=Atlas, here=int, square=int, cost=int, block=int, at=int)
    cdef int _cost_after(self, IrelandState state, int code) except? -1

cdef int _DEALS, _FIRST_DEALS, _MAX_CANDIDATES

cdef class MasterPlayer(ExpertPlayer):
    cdef EngineJudge judge
    cdef HandGuesser guesser
    cdef IrelandState trial
    cdef int guessed_in
    cdef double total[codes.MAX_SQUARES + 1]

    @cython.locals(opening=IrelandState)
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    @cython.locals(state=IrelandState, candidates=list, ranked=list, code=int, done=int, deals=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(ranked=list, code=int, nearest=int, seat=int)
    cdef list _nearest_to_rivals(self, IrelandState state, list candidates)
    @cython.locals(trial=IrelandState, total=double, index=int)
    cdef double _chances_after(self, IrelandState state, int code, int first, int last) except? -1

cdef int _slot(int code) noexcept

cdef int _GUESSES, _STRETCHES
cdef double _DOUBT

cdef class HandGuesser:
    cdef Atlas atlas
    cdef TourPlanner tour
    cdef QuickSource source
    cdef int guesses, count
    cdef int marks[codes.MAX_PLAYERS]
    cdef int square[codes.MAX_PLAYERS * 16]
    cdef uint64_t returned[codes.MAX_PLAYERS * 16]
    cdef uint64_t hand[codes.MAX_GUESSES]
    cdef int entry[codes.MAX_GUESSES]
    cdef int exit[codes.MAX_GUESSES]
    cdef int chosen[codes.MAX_GUESSES]
    cdef double belief[codes.MAX_GUESSES]

    @cython.locals(seat=int)
    cpdef void begin(self, uint64_t seed) noexcept
    @cython.locals(seat=int, token=int, first=int, last=int, has_landed=bint, at=int)
    cpdef void watch(self, IrelandState state) except *
    @cython.locals(at=int)
    cdef void _start_stretch(self, int seat, int square, uint64_t returned) noexcept
    @cython.locals(each=int, index=int, rival=int, seat=int, at=int, total=double)
    cpdef void guess(self, IrelandState state) except *
    @cython.locals(rival=int, seat=int, at=int)
    cpdef void deal(self, IrelandState state, int index) noexcept
    cdef double _likelihood(self, IrelandState state, int seat) except -1
    @cython.locals(tour=TourPlanner, progress=int, towns=uint64_t, mark=int, at=int, left=int, stop=int, steps=int)
    cdef int _progress(self, IrelandState state, int seat) noexcept
