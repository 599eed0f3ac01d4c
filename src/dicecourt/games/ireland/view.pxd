cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.core.engine cimport dice as throws
from dicecourt.core.engine.evaluation cimport Encoder
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.view cimport View
from dicecourt.games.ireland cimport codes, tours
from dicecourt.games.ireland.rules cimport Atlas, IrelandState
from dicecourt.support cimport bitsets, native

cdef dict _DECISIONS, _DECISION_INDEX, _CARD_DECISIONS


cdef class IrelandView(View):
    cdef inline IrelandState _position(self)
    cdef inline _game(self)
    cdef inline _name(self, int square)
    @cython.locals(found=list)
    cdef inline tuple _towns(self, uint64_t towns)
    cdef inline int _seats(self) noexcept
    cdef inline _once_entered(self, int seat, int port)
    cdef inline int _square(self, name) except -1
    @cython.locals(square=int)
    cdef inline int _town(self, name) except -1
    @cython.locals(hand=uint64_t)
    cdef int _assume(self, IrelandState state, hands, exits) except -1

@cython.locals(seat=int)
cdef int _check_hands_are_whole(IrelandState state) except -1
cdef double _share(int part, int whole) noexcept

cdef class IrelandEncoder(Encoder):
    cdef Atlas atlas
    cdef int players, hand_at, seats_at, seat_size, turn_at, chance_at
    cdef int16_t nearest[codes.MAX_SQUARES]

    @cython.locals(verb=int, argument=int, squares=int)
    cpdef int index_of(self, EngineState state, int code) except -1
    @cython.locals(position=IrelandState, choice=int)
    cdef int mark_legal(self, EngineState state, char* out) except -1
    @cython.locals(position=IrelandState, choice=int)
    cpdef int code_at(self, EngineState state, int index) except -2
    @cython.locals(position=IrelandState, squares=int, block=int, square=int, place=int, other=int, at=int)
    cdef int observe(self, EngineState state, int seat, float* out) except -1
    @cython.locals(seat=int)
    cdef uint64_t _with_card(self, uint64_t digest, IrelandState state) noexcept
    @cython.locals(atlas=Atlas, stops=uint64_t, squares=int, square=int, row=int)
    cdef void _write_nearness(self, IrelandState state, int seat, float* out) noexcept
    cdef void _write_towns(self, uint64_t towns, float* out) noexcept
    @cython.locals(towns=int, has_entered=bint, at=int)
    cdef void _write_seat(self, IrelandState state, int seat, bint is_own, float* out) noexcept
    @cython.locals(decision=int)
    cdef void _write_turn(self, IrelandState state, int seat, float* out) noexcept
    @cython.locals(kinds=int, kind=int)
    cdef void _write_chance(self, IrelandState state, float* out) noexcept
    @cython.locals(position=IrelandState, blocks=uint64_t, block=int, digest=uint64_t, seat=int)
    cdef uint64_t digest(self, EngineState state) except? 0
