cimport cython

from dicecourt.core.engine cimport dice
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.games.switchboard.bots.evaluation cimport Evaluation
from dicecourt.games.switchboard.bots.greedy cimport GreedyPlayer

cdef class ExpertPlayer(Strategy):
    cdef Evaluation evaluation
    cdef GreedyPlayer shifter
    cdef SwitchboardState trial, reply
    cdef int width, seat

    @cython.locals(state=SwitchboardState, ranked=list, best=int, best_chance=double, looked=int, last=double,
                   minus_chance=double, code=int, chance=double)
    cdef int decide(self, EngineState masked) except -1
    cdef double _chance(self, SwitchboardState state, int seat) noexcept
    @cython.locals(trial=SwitchboardState)
    cdef double _first_look(self, SwitchboardState state, int code) except -1
    @cython.locals(after=SwitchboardState, best=double, code=int)
    cdef double _best_chance(self, SwitchboardState state) except -1
    @cython.locals(trial=SwitchboardState, reply=SwitchboardState, weighted=double, low=int, high=int)
    cdef double _second_look(self, SwitchboardState state, int code) except -1
