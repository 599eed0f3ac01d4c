cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from dicecourt.core.engine cimport constants
from dicecourt.support cimport bitsets, native
from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.state cimport StateCodec
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas

@cython.locals(_=int)
cdef int nth_town(uint64_t towns, int index) noexcept

@cython.final
cdef class Cards:
    cdef Atlas atlas
    cdef int players, pile_top, open_seats, asked
    cdef readonly int unseen_count, pile_count, kept_count
    cdef readonly uint64_t hand[codes.MAX_PLAYERS]
    cdef readonly uint64_t returned[codes.MAX_PLAYERS]
    cdef readonly uint64_t visited[codes.MAX_PLAYERS]
    cdef readonly int16_t hand_size[codes.MAX_PLAYERS]
    cdef readonly int16_t keeping[codes.MAX_PLAYERS]
    cdef readonly int16_t entry[codes.MAX_PLAYERS]
    cdef readonly int16_t exit[codes.MAX_PLAYERS]
    cdef readonly int16_t unseen[codes.MAX_KINDS]
    cdef uint8_t pile[codes.MAX_CARDS]
    cdef uint8_t kept[codes.MAX_CARDS]
    cdef uint8_t keeper[codes.MAX_CARDS]

    cdef void _allocate(self) noexcept
    @cython.locals(towns=uint64_t, seat=int)
    cpdef uint64_t towns_in_deck(self) noexcept
    @cython.locals(copies=int, seat=int)
    cdef int copies_in_deck(self, int port) noexcept
    cdef int pick_town(self, RandomSource source, uint64_t towns) except -1
    @cython.locals(ports=uint64_t, in_deck=int, seat=int, index=int)
    cdef int pick_port(self, RandomSource source) except -1
    cdef void deal_town(self, int seat, int town) noexcept
    cdef void deal_port(self, int seat, int port) noexcept
    cdef void hand_back(self, int seat, int town) noexcept
    cdef void note_visits(self, int seat, uint64_t towns) noexcept
    cpdef uint64_t stops(self, int seat) noexcept
    cdef bint could_be_top(self, int kind) noexcept
    @cython.locals(index=int, kind=int)
    cdef int pick_chance(self, RandomSource source) except -1
    cdef void take(self, int kind, int seat) noexcept
    @cython.locals(oldest=int, index=int)
    cdef void play_kept(self, int seat) noexcept
    cdef void _put_under(self, int kind) noexcept
    @cython.locals(index=int)
    cpdef list known_pile(self)
    @cython.locals(index=int)
    cpdef list kept_by(self, int seat)
    cdef void hide(self, int seat, bint entered) noexcept
    @cython.locals(seat=int, card=int, dealt=bint)
    cdef void redeal(self, RandomSource source) except *
    @cython.locals(towns=uint64_t, other=int, taken=int)
    cdef bint _deal_hidden(self, RandomSource source, int seat) except -1
    @cython.locals(twin=Cards)
    cdef Cards copy(self)
    @cython.locals(index=int)
    cdef void copy_from(self, Cards other) noexcept
    @cython.locals(seat=int, index=int)
    cdef void transfer(self, StateCodec codec) except *
