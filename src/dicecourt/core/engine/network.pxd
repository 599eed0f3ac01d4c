cimport cython
from libc.stdint cimport int16_t, uint64_t

from dicecourt.core.engine cimport constants, evaluation
from dicecourt.core.engine.evaluation cimport EngineJudge
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native

cdef class NetworkJudge(EngineJudge):
    cdef bytes data
    cdef const int16_t* weights
    cdef int row_count, described, measured, inputs, row
    cdef bint only_measures
    cdef int16_t values[constants.MAX_SEATS * constants.MAX_MEASURES]
    cdef int16_t knots[constants.MAX_SEATS * constants.MAX_MEASURES]
    cdef int rows[2 * constants.MAX_MEASURES]
    cdef int16_t shares[2 * constants.MAX_MEASURES]
    cdef int outputs[constants.MAX_SEATS * 64]
    cdef int pooled[32]
    cdef uint64_t cached_keys[constants.CACHED_POSITIONS]
    cdef double cached_chances[constants.CACHED_POSITIONS * constants.MAX_SEATS]
    cdef int turns_away[constants.MAX_SEATS]

    cdef bint describe(self, EngineState state) except -1
    cpdef uint64_t key_of(self, EngineState state) except? 0
    cdef void add(self, int count, int most) noexcept
    @cython.locals(value=int)
    cdef void blend(self, int amount, int low, int step, int knots) noexcept
    cdef inline void _note(self, int value, int knots) noexcept
    cdef int end_seat(self) except -1
    cdef bint measure(self, EngineState state, bint only_measures) except -1
    @cython.locals(players=int, rival_share=int, unit=int, seat=int, best=double, strength=int, rivals=int, level=int,
                   total=double, odds=double, _=int)
    cdef void _combine_seats(self) noexcept
    @cython.locals(key=uint64_t, slot=int, at=int, seat=int)
    cdef bint run_network(self, EngineState state) except -1
    cpdef bytes measures(self, EngineState state)
