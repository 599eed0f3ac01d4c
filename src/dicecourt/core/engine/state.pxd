cimport cython
from dicecourt.core.engine cimport constants
from dicecourt.core.action cimport Lexicon
from dicecourt.core.engine.random_source cimport QuickSource, RandomSource, SeededSource, StreamSource
from dicecourt.support cimport native
from libc.stdint cimport uint64_t
from libc.stdint cimport uint32_t

@cython.final
cdef class StateCodec:
    cdef bytearray data
    cdef bint is_reading
    cdef Py_ssize_t position, size
    cdef int restart(self, bytes written, Py_ssize_t position) except -1
    @cython.locals(rest=uint64_t, index=Py_ssize_t)
    cdef uint64_t bits(self, uint64_t word) except? 1234567
    @cython.locals(above=int)
    cdef int number(self, int value) except? -2
    cdef bint flag(self, bint value) except -1
    cdef rest(self, value)
    cdef bytes written(self)

@cython.locals(result=StreamSource, seeded=SeededSource, index=int, stream=int, used=uint64_t)
cdef StreamSource _transfer_source(QuickSource source, StateCodec codec)

cdef class EngineState:
    cdef readonly Lexicon lexicon
    cdef readonly tuple names
    cdef readonly int players, max_turns, seat, previous_seat, turns, winner
    cdef readonly bint over, chance, setting_up, is_masked
    cdef public QuickSource source
    cdef public bint settles_on_demand, was_hidden
    cdef bint is_only_refereed
    cdef public bint holds_turn
    cdef public int changer
    cdef readonly uint64_t more_turns_owed

    cpdef list legal_codes(self)
    cpdef int count_legal(self) except -1
    cpdef int nth_legal(self, int index) except -1
    cpdef bint allows(self, int code) except -1
    cpdef bint offers(self, int code) except -1
    cpdef int draw(self, RandomSource source) except -1
    cpdef int push(self, int code) except -1
    cpdef EngineState clone(self)
    cpdef int copy_from(self, EngineState other) except -1
    cdef void transfer(self, StateCodec codec) except *
    cpdef bint owes_event(self) except -1
    cpdef bint give_way(self, int seat) except -1
    cpdef bint force(self, int seat, int code) except -1
    cpdef bint is_held(self) except -1
    cpdef int hide(self) except -1
    cpdef void redeal(self, RandomSource source) except *
    cdef int seat_after(self, int seat) noexcept
    cdef int miss_turn(self, int owing, int seat) noexcept
    cpdef int turns_owed_in(self, int owing, int seat) noexcept
    cdef int with_turns_owed(self, int owing, int seat, int turns) noexcept
    cdef void end_turn(self, int next_seat) noexcept
    cdef void win(self, int seat) noexcept
    cpdef void set_progress(self, int seat, int previous_seat, int turns, bint over, int winner) noexcept
    cdef int copy_basics(self, EngineState other) except -1
    @cython.locals(seat=int)
    cpdef tuple scores(self)
    cdef QuickSource own_source(self)
    cpdef int settle(self) except -1
    @cython.locals(twin=EngineState)
    cpdef EngineState masked(self)
    cdef int become_masked(self, EngineState other) except -1
    @cython.locals(codec=StateCodec)
    cpdef bytes dump(self)
    cpdef void load(self, bytes dumped) except *
    cdef void transfer_all(self, StateCodec codec) except *

cdef class _Odometer(RandomSource):
    cdef list numbers, bounds
    cdef int used
    cpdef uint32_t word(self, int stream) except? 0
    cpdef int below(self, int stream, int bound) except -1
    cdef bint advance(self) except -1

@cython.locals(odometer=_Odometer, scratch=EngineState)
cpdef list weighted_outcomes(EngineState state)
