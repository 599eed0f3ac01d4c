cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine.network cimport NetworkJudge
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.measures cimport Journey, Measures
from dicecourt.games.ireland.players cimport GreedyPlayer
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
    @cython.locals(position=IrelandState)
    cpdef uint64_t key_of(self, EngineState state) except? 0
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
