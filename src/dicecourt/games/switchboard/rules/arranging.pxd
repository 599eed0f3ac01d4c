cimport cython

from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.state cimport SwitchboardState

@cython.locals(tile=int)
cpdef lay_tiles(SwitchboardState state, list cells, list quarters)
@cython.locals(seat=int)
cpdef set_tokens(SwitchboardState state, list tokens, int losing_turn)
cpdef set_turn(SwitchboardState state, int step, int low_die, int high_die, int bumped, bint again)
