cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland cimport codes, judge
from dicecourt.games.ireland.judge cimport IrelandJudge
from dicecourt.games.ireland.master cimport HandGuesser
from dicecourt.games.ireland.players cimport Survey
from dicecourt.games.ireland.rules cimport Atlas, IrelandState
from dicecourt.games.ireland.tours cimport Detours, QuickForecast, TourPlanner
from dicecourt.support cimport bitsets, native

cdef int _MOST_STEPS, _FEW, _PLAYED_TURNS

cdef class HandReader(HandGuesser):
    cdef QuickForecast forecast
    cdef Detours detours
    cdef int own_block
    cdef double by_waste[10]
    cdef double by_delay[10]
    cdef int clues[codes.MAX_PLAYERS]
    cdef int last_token[codes.MAX_PLAYERS]
    cdef uint64_t last_returned[codes.MAX_PLAYERS]
    cdef int last_block[codes.MAX_BLOCKS]
    cdef int clue_square[codes.MAX_PLAYERS * codes.MAX_CLUES]
    cdef int clue_red[codes.MAX_PLAYERS * codes.MAX_CLUES]
    cdef int clue_best[codes.MAX_PLAYERS * codes.MAX_CLUES]
    cdef uint64_t clue_returned[codes.MAX_PLAYERS * codes.MAX_CLUES]
    cdef int16_t steps_before[codes.MAX_PLAYERS * codes.MAX_CLUES * codes.MAX_TOWNS]
    cdef int16_t steps_after[codes.MAX_PLAYERS * codes.MAX_CLUES * codes.MAX_TOWNS]

    @cython.locals(seat=int, block=int)
    cpdef void begin(self, uint64_t seed) noexcept
    @cython.locals(seat=int, start=int, end=int, was_carried=bint, block=int, square=int, placer=int)
    cpdef void watch(self, IrelandState state) except *
    @cython.locals(seat=int)
    cdef int _placer(self, IrelandState state, int block) noexcept
    @cython.locals(clue=int)
    cdef int _new_clue(self, int seat, int square, int red) noexcept
    @cython.locals(clue=int, row=int, town=int, gain=int)
    cdef void _note_move(self, int seat, int start, int end) noexcept
    @cython.locals(red=int)
    cdef void _note_block(self, int seat, int token, int square) noexcept
    @cython.locals(tour=TourPlanner, token=int, towns=uint64_t, likelihood=double, first=int, clue=int, left=int,
                   stop=int, start=int)
    cdef double _likelihood(self, IrelandState state, int seat) except -1
    @cython.locals(tour=TourPlanner, row=int, stop=int, before=int)
    cdef int _waste(self, int clue, int left) noexcept
    @cython.locals(tour=TourPlanner, delay=int)
    cdef int _delay(self, int square, int left, int red) except -1

cdef class ChampionPlayer(Strategy):
    cdef Atlas atlas
    cdef bytes weights
    cdef IrelandJudge judge
    cdef HandReader guesser
    cdef Survey survey
    cdef IrelandState trial
    cdef QuickSource dice
    cdef int guesses, deals, blocks, guessed_in, surveyed_in

    @cython.locals(opening=IrelandState)
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    cpdef void watch(self, IrelandState state) except *
    @cython.locals(state=IrelandState, code=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(plans=list, deals=int, values=dict, ranked=list, close=list)
    cdef tuple _best_move(self, IrelandState state)
    @cython.locals(totals=dict, is_careful=bint, done=int, deals=int)
    cdef tuple _race(self, IrelandState state, list plans, int most_deals)
    @cython.locals(guesses=int)
    cdef int _guess(self, IrelandState state, bint is_about_blocks) except -1
    @cython.locals(plans=list, moves=list, code=int, square=int)
    cdef list _plans(self, IrelandState state)
    @cython.locals(index=int, free=list, ranked=list, square=int)
    cdef list _best_blocks(self, IrelandState state)
    @cython.locals(trial=IrelandState, total=double, index=int)
    cdef double _chances_after(self, IrelandState state, tuple plan, int first, int last, bint careful) except? -1
    @cython.locals(count=int, total=double, index=int, trial=IrelandState, place=int)
    cdef double _chances_a_round_later(self, IrelandState state, tuple plan, uint64_t seed) except? -1
    @cython.locals(trial=IrelandState, code=int)
    cdef IrelandState _after(self, IrelandState state, tuple plan, int deal)

@cython.locals(moment=int, seat=int)
cdef int _moment(IrelandState state) noexcept
