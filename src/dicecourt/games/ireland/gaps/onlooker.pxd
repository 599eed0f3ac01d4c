cimport cython
from libc.stdint cimport uint64_t

from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.support cimport bitsets

@cython.locals(seat=int)
cpdef forget_hands(IrelandState state)
cpdef list routes_to(IrelandState state, int end, bint is_stop)
cpdef hold(IrelandState state, int town)
cpdef give_ports(IrelandState state, int port)
cpdef keep_only(IrelandState state, int seat, uint64_t towns, int size, list ports)
