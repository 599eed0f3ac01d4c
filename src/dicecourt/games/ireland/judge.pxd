cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine.network cimport NetworkJudge
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.master cimport HandGuesser
from dicecourt.games.ireland.measures cimport Journey, Measures
from dicecourt.games.ireland.players cimport GreedyPlayer, Survey
from dicecourt.games.ireland.rules cimport Atlas, IrelandState
from dicecourt.support cimport native

cdef int _DETOUR, _DETOUR_FOR_GAIN, _CARD_DEPTH, _TOWNS_TRIED

cdef class IrelandJudge(NetworkJudge):
    cdef Atlas atlas
    cdef Measures measurer
    cdef GreedyPlayer greedy
    cdef list trials
    cdef bint is_careful
    cdef int best_code
    cdef double found[codes.SEARCH_DEPTH * codes.MAX_PLAYERS]

    @cython.locals(position=IrelandState)
    cdef bint describe(self, EngineState state) except -1
    cpdef void weigh(self, EngineState state) except *
    cpdef void glance(self, EngineState state) except *
    @cython.locals(position=IrelandState)
    cpdef int reply(self, EngineState state) except -1
    @cython.locals(seat=int)
    cdef int _search(self, IrelandState state, int depth) except -1
    @cython.locals(trial=IrelandState)
    cdef IrelandState _trial(self, IrelandState state, int depth)
    @cython.locals(at=int, seat=int, kind=int, trial=IrelandState)
    cdef int _average_cards(self, IrelandState state, int depth) except -1
    @cython.locals(at=int, count=int, seat=int, index=int, trial=IrelandState)
    cdef int _average_towns(self, IrelandState state, int depth) except -1
    cdef int _finish_card(self, IrelandState trial) except -1
    @cython.locals(at=int, best=int, best_chance=double, code=int, trial=IrelandState, seat=int)
    cdef int _choose(self, IrelandState state, int depth, bint may_clear) except -1
    cdef int _move_with_block_in_hand(self, IrelandState trial, int depth) except -1
    @cython.locals(legal=list, code=int, journey=Journey, here=int, quickest=int, worthy=list, end=int, may_gain=bint,
                   allowed=int)
    cdef list _worth_trying(self, IrelandState state, bint may_clear)

@cython.locals(here=int, clears=list, square=int)
cdef list clears_for_throw(IrelandState state)

cdef class ChampionPlayer(Strategy):
    cdef Atlas atlas
    cdef bytes weights
    cdef IrelandJudge judge
    cdef HandGuesser guesser
    cdef Survey survey
    cdef IrelandState trial
    cdef int guesses, deals, blocks, guessed_in, surveyed_in

    @cython.locals(opening=IrelandState)
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    @cython.locals(state=IrelandState, plans=list, totals=dict, is_about_blocks=bint, done=int, deals=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(plans=list, clears=list, code=int, square=int)
    cdef list _plans(self, IrelandState state)
    @cython.locals(free=list, square=int)
    cdef list _best_blocks(self, IrelandState state, int count)
    @cython.locals(ranked=list, square=int)
    cdef list _by_worth(self, IrelandState state, list squares)
    @cython.locals(trial=IrelandState, total=double, index=int, code=int)
    cdef double _chances_after(self, IrelandState state, tuple plan, int first, int last) except? -1

@cython.locals(moment=int, seat=int)
cdef int _moment(IrelandState state) noexcept
