cimport cython

from dicecourt.core.engine.evaluation cimport Judge
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.switchboard.bots.evaluation cimport Evaluation
from dicecourt.games.switchboard.bots.greedy cimport GreedyPlayer
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.state cimport SwitchboardState

cdef class SwitchboardJudge(Judge):
    cdef Evaluation evaluation
    cdef GreedyPlayer greedy
    cdef SwitchboardState trial
    @cython.locals(position=SwitchboardState, seat=int)
    cpdef void weigh(self, EngineState state) except *
    cpdef int reply(self, EngineState state) except -1
