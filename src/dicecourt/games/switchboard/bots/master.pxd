cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine cimport dice
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.switchboard.bots.evaluation cimport Evaluation
from dicecourt.games.switchboard.rules cimport codes
from dicecourt.games.switchboard.rules.layout cimport Layout
from dicecourt.games.switchboard.rules.state cimport SwitchboardState
from dicecourt.support cimport native

cdef class MasterPlayer(Strategy):
    cdef Evaluation evaluation
    cdef SwitchboardState line, reply, trial
    cdef int width, hops, seat, best_code
    cdef double margin, best_chance
    cdef bint favoured

    @cython.locals(state=SwitchboardState, ranked=list, contenders=list, best=int, best_chance=double, code=int,
                   chance=double)
    cdef int decide(self, EngineState masked) except -1
    cdef list _contenders(self, list ranked)
    cdef double _chance(self, SwitchboardState state, int seat) except -1
    cdef double _play_turn(self, SwitchboardState state, int code) except -1
    @cython.locals(weighted=double, low=int, high=int)
    cdef double _after_next_turn(self, SwitchboardState state) except -1
    @cython.locals(index=int)
    cdef int _finish_turn(self, SwitchboardState state) except -1
    @cython.locals(chance=double)
    cdef int _try(self, SwitchboardState state, int code) except -1
    @cython.locals(layout=Layout, near=uint64_t, has_left=bint, cell=int)
    cdef int _try_shifts(self, SwitchboardState state, int tile) except -1
    @cython.locals(layout=Layout, sides=int, shapes=int, side=int, neighbour=int, fits=int, quarters=int, arms=int)
    cdef bint _try_cell(self, SwitchboardState state, int tile, int cell, uint64_t near, bint has_left) except -1
    @cython.locals(near=uint64_t, seat=int, spot=int, _=int)
    cdef uint64_t _near_tiles(self, SwitchboardState state) noexcept

@cython.locals(grown=uint64_t, tile=int, side=int)
cdef uint64_t _with_joined(Layout layout, uint64_t tiles) noexcept
