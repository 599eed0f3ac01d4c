cimport cython

from dicecourt.support cimport native
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.games.switchboard.rules.layout cimport Layout

cdef int _worth(int hops, int gap) noexcept

cdef class GreedyPlayer(Strategy):
    cdef int seat, goal
    cdef int place[codes.MAX_PLAYERS + 1]
    cdef int gap[codes.MAX_PLAYERS]
    cdef int hops[(codes.MAX_PLAYERS + 1) * codes.TILES]
    cdef int queue[codes.TILES]

    @cython.locals(state=SwitchboardState, best=int, best_score=int, index=int, code=int, score=int)
    cdef int decide(self, EngineState masked) except -1
    @cython.locals(seat=int, spot=int)
    cdef void _locate(self, SwitchboardState state) noexcept
    @cython.locals(finish=int, place=int, row=int, start=int, reached=int, gap=int, tile=int, done=int, side=int,
                   neighbour=int)
    cdef void _survey(self, Layout layout, int lifted) noexcept
    cdef int _weight(self, int seat) noexcept
    @cython.locals(score=int, seat=int)
    cdef int _score_position(self) noexcept
    @cython.locals(tile=int, gap=int)
    cdef int _worth_of_spot(self, Layout layout, int spot) noexcept
    @cython.locals(colour=int, score=int)
    cdef int _score_move(self, SwitchboardState state, int spot) noexcept
    @cython.locals(tile=int)
    cdef int _score_turn(self, SwitchboardState state, int quarters) noexcept
    @cython.locals(layout=Layout, best=int, best_score=int, which=int, tile=int, cell=int, fits=int, scored=int,
                   quarters=int, joins=int, score=int)
    cdef int _best_shift(self, SwitchboardState state) noexcept
    @cython.locals(finish=int, finish_cell=int, to_finish=int, score=int, seat=int, to_token=int, gap=int, hops=int)
    cdef int _score_placing(self, Layout layout, int tile, int cell, int joins) noexcept
    @cython.locals(hops=int, neighbour=int)
    cdef int _hops_to_placed(self, Layout layout, int place, int tile, int cell, int joins) noexcept
