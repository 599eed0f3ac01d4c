cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine cimport dice
from dicecourt.core.engine.player cimport Strategy
from dicecourt.core.engine.state cimport EngineState
from dicecourt.games.switchboard cimport codes
from dicecourt.games.switchboard.evaluation cimport Evaluation
from dicecourt.games.switchboard.rules cimport SwitchboardState
from dicecourt.support cimport native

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
    @cython.locals(finish=int, place=int, row=int, start=int, reached=int, gap=int, tile=int, done=int, joins=int,
                   neighbour=int)
    cdef void _survey(self, SwitchboardState state, int lifted) noexcept
    cdef int _weight(self, int seat) noexcept
    @cython.locals(score=int, seat=int)
    cdef int _score_position(self) noexcept
    @cython.locals(tile=int, gap=int)
    cdef int _worth_of_spot(self, SwitchboardState state, int spot) noexcept
    @cython.locals(colour=int, score=int)
    cdef int _score_move(self, SwitchboardState state, int spot) noexcept
    @cython.locals(tile=int)
    cdef int _score_turn(self, SwitchboardState state, int quarters) noexcept
    @cython.locals(best=int, best_score=int, which=int, tile=int, cell=int, fits=int, scored=int,
                   quarters=int, joins=int, score=int)
    cdef int _best_shift(self, SwitchboardState state) noexcept
    @cython.locals(finish=int, finish_cell=int, to_finish=int, score=int, seat=int, to_token=int, gap=int, hops=int)
    cdef int _score_placing(self, SwitchboardState state, int tile, int cell, int joins) noexcept
    @cython.locals(hops=int, neighbour=int)
    cdef int _hops_to_placed(self, SwitchboardState state, int place, int tile, int cell, int joins) noexcept

cdef class ExpertPlayer(Strategy):
    cdef Evaluation evaluation
    cdef GreedyPlayer shifter
    cdef SwitchboardState trial, reply
    cdef int width, seat

    @cython.locals(state=SwitchboardState, ranked=list, best=int, best_chance=double, looked=int, last=double,
                   minus_chance=double, code=int, chance=double)
    cdef int decide(self, EngineState masked) except -1
    cdef double _chance(self, SwitchboardState state, int seat) noexcept
    @cython.locals(trial=SwitchboardState)
    cdef double _first_look(self, SwitchboardState state, int code) except -1
    @cython.locals(after=SwitchboardState, best=double, code=int)
    cdef double _best_chance(self, SwitchboardState state) except -1
    @cython.locals(trial=SwitchboardState, reply=SwitchboardState, weighted=double, low=int, high=int)
    cdef double _second_look(self, SwitchboardState state, int code) except -1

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
    @cython.locals(near=uint64_t, has_left=bint, cell=int)
    cdef int _try_shifts(self, SwitchboardState state, int tile) except -1
    @cython.locals(sides=int, shapes=int, side=int, neighbour=int, fits=int, quarters=int, arms=int)
    cdef bint _try_cell(self, SwitchboardState state, int tile, int cell, uint64_t near, bint has_left) except -1
    @cython.locals(near=uint64_t, seat=int, spot=int, _=int)
    cdef uint64_t _near_tiles(self, SwitchboardState state) noexcept

@cython.locals(grown=uint64_t, tile=int, side=int)
cdef uint64_t _with_joined(SwitchboardState state, uint64_t tiles) noexcept
