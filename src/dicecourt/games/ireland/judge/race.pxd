cimport cython
from libc.stdint cimport uint64_t

from dicecourt.games.ireland.rules cimport codes
from dicecourt.games.ireland.rules.atlas cimport Atlas
from dicecourt.core.engine.evaluation cimport Judge
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.ireland.bots.greedy cimport GreedyPlayer
from dicecourt.games.ireland.judge.journey cimport Journey
from dicecourt.games.ireland.rules.state cimport IrelandState
from dicecourt.core.engine cimport evaluation
from dicecourt.support cimport bitsets, native

cdef int _MEASURES, _DRAWING, _LIFTING, _WAITING

cdef class RaceJudge(Judge):
    cdef Atlas atlas
    cdef Journey journey
    cdef GreedyPlayer greedy
    cdef IrelandState scratch
    cdef double urgency
    cdef double weight[24]
    cdef double measure[codes.MAX_PLAYERS * 12]

    @cython.locals(position=IrelandState, seat=int, index=int, best=double, total=double, strength=double, weight=double)
    cpdef void weigh(self, EngineState state) except *
    @cython.locals(seat=int, index=int, scale=double)
    cpdef list terms(self, IrelandState state)
    cdef IrelandState _after_moving(self, IrelandState state)
    @cython.locals(step=int)
    cdef bint _owes_move(self, IrelandState state) noexcept
    @cython.locals(journey=Journey, nearest=double, step=int, has_moved=bint, next_seat=int, seat=int, at=int,
                   square=int, place=int, turns=double, is_lifting=bint, draws=bint, unplanned=int)
    cdef void _measure_all(self, IrelandState state) except *
    @cython.locals(journey=Journey, hand=uint64_t, entry=int, exit=int, backwards=int)
    cdef int _plan(self, IrelandState state, int seat) except -1
    @cython.locals(here=int, total=int, count=int, kind=int, copies=int)
    cdef int _setback(self, IrelandState state, int square) noexcept
    @cython.locals(position=IrelandState, is_moving=bint, best=int, best_cost=int, index=int, code=int, cost=int)
    cpdef int reply(self, EngineState state) except -1
    @cython.locals(atlas=Atlas, here=int, square=int, cost=int, block=int, at=int)
    cdef int _cost_after(self, IrelandState state, int code) noexcept
