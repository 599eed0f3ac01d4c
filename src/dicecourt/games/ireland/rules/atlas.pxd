cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.support cimport bitsets, native
from dicecourt.games.ireland.rules cimport codes

@cython.final
cdef class Atlas:
    cdef readonly int hand_size, waits, towns, squares, reds, kinds
    cdef readonly bint hand_size_stated, blocks_anywhere, free_setup
    cdef readonly uint64_t ports, town_cards
    cdef readonly tuple square_names, card_names
    cdef readonly str board_name
    cdef list ways
    cdef Py_ssize_t ways_size
    cdef uint8_t colour[codes.MAX_SQUARES]
    cdef uint8_t degree[codes.MAX_SQUARES]
    cdef int16_t neighbours[codes.MAX_SQUARES * codes.MAX_NEIGHBOURS]
    cdef int16_t distances[codes.MAX_SQUARES * codes.MAX_SQUARES]
    cdef int16_t red_squares[codes.MAX_SQUARES]
    cdef int16_t queue[codes.MAX_SQUARES]
    cdef int16_t card_count[codes.MAX_KINDS]
    cdef readonly int16_t card_effect[codes.MAX_KINDS]
    cdef readonly int16_t card_argument[codes.MAX_KINDS]

    @cython.locals(row=int, square=int, reached=int, done=int, index=int, beyond=int)
    cdef void _measure_from(self, int start) noexcept
    cpdef check_players(self, int players)
    cdef int _check_enough(self, str what, int has, int needs, int players) except -1
    cpdef int distance(self, int start, int end) noexcept
