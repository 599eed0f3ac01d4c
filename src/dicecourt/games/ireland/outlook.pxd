cimport cython
from libc.stdint cimport int16_t

from dicecourt.games.ireland cimport codes
from dicecourt.games.ireland.rules cimport Atlas, IrelandState
from dicecourt.support cimport bitsets, native

@cython.final
cdef class Outlook:
    cdef Atlas atlas
    cdef IrelandState trial
    cdef int16_t goes_to[codes.MAX_KINDS]
    cdef int16_t sends_to[codes.MAX_KINDS]
    cdef int16_t turns[codes.MAX_KINDS]
    cdef int16_t steps[codes.MAX_KINDS]
    cdef int16_t kept[codes.MAX_KINDS]

    @cython.locals(kind=int)
    cdef void update(self, IrelandState state, int seat, int square) except *
    @cython.locals(each=int)
    cdef int _set_up(self, IrelandState trial, IrelandState state, int seat, int square) except -1
    @cython.locals(seat=int, other=int)
    cdef int _play(self, IrelandState trial, int kind) except -1

@cython.locals(own=int, rivals=int, each=int, cards=int, turns=int)
cdef int _lead(IrelandState state, int seat) except? -1
cdef int try_out(IrelandState trial, IrelandState state, int code) except -1
cdef bint is_about_card(IrelandState state) noexcept
