cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core cimport native
from dicecourt.core.pen cimport Pen
from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.atlas cimport Atlas
from dicecourt.games.ireland.cards cimport Cards
from dicecourt.games.ireland.engine cimport IrelandState

@cython.locals(atlas=Atlas, square=int)
cdef int write_view(Pen pen, IrelandState state, str decision) except -1
@cython.locals(atlas=Atlas, cards=Cards, seat=int, which=int)
cdef int _seats(Pen pen, IrelandState state) except -1
@cython.locals(atlas=Atlas, cards=Cards, kind=int)
cdef int _pile(Pen pen, IrelandState state) except -1
cdef int _square(Pen pen, Atlas atlas, int square) except -1
cdef int _towns(Pen pen, Atlas atlas, uint64_t towns) except -1
