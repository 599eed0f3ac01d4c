cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine.evaluation cimport Judge
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland.bots.expert cimport ExpertPlayer
from dicecourt.games.ireland.judge.hunches cimport Hunches
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.support cimport native

cdef int _DEALS, _FIRST_DEALS, _MOST_CANDIDATES

cdef class MasterPlayer(ExpertPlayer):
    cdef Judge judge
    cdef Hunches hunches
    cdef IrelandState trial
    cdef int guessed_in
    cdef double total[codes.MAX_SQUARES]

    @cython.locals(opening=IrelandState)
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    @cython.locals(state=IrelandState, candidates=list, ranked=list, code=int, done=int, deals=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(ranked=list, code=int, nearest=int, seat=int)
    cdef list _nearest_to_rivals(self, IrelandState state, list candidates)
    @cython.locals(trial=IrelandState, total=double, index=int)
    cdef double _chances_after(self, IrelandState state, int code, int first, int last) except? -1
