cimport cython

from dicecourt.core.player cimport Strategy
from dicecourt.core.state cimport State
from dicecourt.games.ireland cimport codes, engine
from dicecourt.games.ireland cimport routes as roads
from dicecourt.games.ireland.ambush cimport Ambush
from dicecourt.games.ireland.atlas cimport Atlas
from dicecourt.games.ireland.cards cimport Cards
from dicecourt.games.ireland.engine cimport IrelandState
from dicecourt.games.ireland.forecast cimport Forecast

cdef int _KEPT_CARD, _SENDING, _LIFTING, _STEP, _WORTH_CLEARING, _NEVER

cdef class ExpertPlayer(Strategy):
    cdef Atlas atlas
    cdef Forecast forecast
    cdef Ambush ambush
    cdef int surveyed_in

    @cython.locals(state=IrelandState)
    cdef int decide(self, State view) except -1
    @cython.locals(seat=int, here=int, best=int, best_cost=int, block=int, square=int, cost=int)
    cdef int _best_move(self, IrelandState state) except -1
    @cython.locals(best=int, best_cost=int, index=int, code=int, cost=int)
    cdef int _cheapest_action(self, IrelandState state) except -1
    @cython.locals(here=int, square=int, cost=int, block=int, at=int)
    cdef int _cost(self, IrelandState state, int code) noexcept
    @cython.locals(cards=Cards, gain=int, loss=int, kind=int, cost=int)
    cdef int _cost_of_drawing(self, IrelandState state, int turns) noexcept
    @cython.locals(effect=int, argument=int)
    cdef int _cost_of_card(self, Atlas atlas, int kind, int turns) noexcept
    @cython.locals(one=int, other=int, from_other=int)
    cdef int _best_entry(self, IrelandState state) except -1
    @cython.locals(ambush=Ambush, best=int, best_harm=double, seat=int, harm=double)
    cdef int _best_send(self, IrelandState state) except -1
    @cython.locals(worth=double, crowd=double, block=int, other=int)
    cdef double _worth(self, IrelandState state, int square) noexcept
    @cython.locals(best=int, best_worth=double, index=int, worth=double)
    cdef int _best_block(self, IrelandState state) except -1
    @cython.locals(nearest=double, gain=double, idlest=int, seat=int, block=int, red=int)
    cdef int _last_ditch(self, IrelandState state) except -1
