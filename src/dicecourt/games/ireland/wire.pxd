cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport native
from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.cards cimport Cards
from dicecourt.games.ireland.rules.state cimport IrelandState

@cython.locals(atlas=Atlas, square=int)
cdef int write_view(ByteWriter pen, IrelandState state, str decision) except -1
@cython.locals(atlas=Atlas, cards=Cards, seat=int, which=int)
cdef int _seats(ByteWriter pen, IrelandState state) except -1
@cython.locals(atlas=Atlas, cards=Cards, kind=int)
cdef int _pile(ByteWriter pen, IrelandState state) except -1
cdef int _square(ByteWriter pen, Atlas atlas, int square) except -1
cdef int _towns(ByteWriter pen, Atlas atlas, uint64_t towns) except -1
