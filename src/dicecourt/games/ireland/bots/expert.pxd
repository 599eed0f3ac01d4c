cimport cython
from libc.stdint cimport uint64_t

from dicecourt.support cimport bitsets
from dicecourt.core.engine cimport evaluation
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.bots.ambush cimport Ambush
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.games.ireland.rules.cards cimport Cards
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.games.ireland.bots.forecast cimport Forecast

cdef double _KEPT_CARD, _LIFTING, _WORTH_CLEARING, _STEP, _STOP

cdef class ExpertPlayer(Strategy):
    cdef Atlas atlas
    cdef Forecast forecast
    cdef Ambush ambush
    cdef int surveyed_in

    @cython.locals(opening=IrelandState)
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    @cython.locals(state=IrelandState, is_moving=bint)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(one=int, other=int, from_other=int)
    cdef int _best_entry(self, IrelandState state) except -1
    @cython.locals(seat=int, here=int, best=int, best_chance=double, block=int, square=int, chance=double)
    cdef int _best_move(self, IrelandState state) except -1
    @cython.locals(best=int, best_chance=double, index=int, code=int, chance=double)
    cdef int _best_without_clearing(self, IrelandState state) except -1
    cdef double _turns_from(self, int square, int waits) noexcept
    @cython.locals(atlas=Atlas, here=int, square=int, waits=int, block=int, at=int)
    cdef double _chance_after(self, IrelandState state, int code, double cost) noexcept
    @cython.locals(atlas=Atlas, cards=Cards, total=double, count=int, kind=int, effect=int, argument=int, after=double,
                   copies=int)
    cdef double _chance_on_blue(self, IrelandState state, double turns, double cost) noexcept
    @cython.locals(sent=int, odds_against=double, seat=int, steps=double, theirs=double, scale=double)
    cdef double _chance(self, IrelandState state, double turns, int send_card) noexcept
    @cython.locals(ambush=Ambush, best=int, best_harm=double, seat=int, harm=double)
    cdef int _best_to_send(self, IrelandState state, int card) noexcept
    @cython.locals(best=int, best_worth=double, index=int, worth=double)
    cdef int _best_block(self, IrelandState state) except -1
    @cython.locals(nearest=double, gain=double, idlest=int, seat=int, block=int, red=int)
    cdef int _last_ditch(self, IrelandState state) except -1
