cimport cython

from dicecourt.core.engine cimport constants
from dicecourt.core.engine.player cimport Player
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native

@cython.locals(source=QuickSource, events=int, players=list, player=Player, seat=int)
cpdef void play_out(EngineState state, new_player, int last_turn) except *
