cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine cimport dice
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.state cimport IrelandState

cpdef set_player(IrelandState state, int seat, int token, int waited, list returned, uint64_t visited)
cpdef set_blocks(IrelandState state, list squares)
@cython.locals(seat=int)
cpdef set_chance_cards(IrelandState state, list pile, list kept)
cpdef set_turn(IrelandState state, int step, int throw, int card, int owing)
@cython.locals(block=int)
cpdef list lifted_blocks(IrelandState state)
