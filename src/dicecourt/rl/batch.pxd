cimport cython
from libc.stdint cimport int64_t, uint64_t

from dicecourt.core.engine cimport constants
from dicecourt.core.engine.evaluation cimport Encoder
from dicecourt.core.engine.player cimport Player, Recorder
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native

cdef int _MAX_STARTS

@cython.final
cdef class LearnerGame:
    cdef EngineState opening
    cdef readonly EngineState state
    cdef list players, recorders, codes
    cdef int fixed_seat, seat, chosen
    cdef QuickSource source
    cdef uint64_t first_counter
    @cython.locals(_=int, seat=int)
    cdef void start(self) except *
    @cython.locals(other=int, player=Player)
    cdef int _seat_players(self, int seat, uint64_t counter) except -1
    @cython.locals(code=int, player=Player)
    cpdef follow(self, int seat, uint64_t first_counter, list codes, uint64_t counter)
    @cython.locals(recorder=Recorder)
    cdef int push(self, int code) except -1
    @cython.locals(state=EngineState, events=int, player=Player)
    cdef void play_on(self) except *

@cython.final
cdef class GameBatch:
    cdef Encoder encoder
    cdef readonly list games
    @cython.locals(row=Py_ssize_t, game=LearnerGame)
    cpdef reset(self, rows, seeds)
    @cython.locals(row=Py_ssize_t, game=LearnerGame, indices='int64_t*')
    cpdef Py_ssize_t choose(self, actions) except -2
    @cython.locals(row=Py_ssize_t, game=LearnerGame, reward='float*', won='char*', drawn='char*')
    cpdef step(self, rewards, terminated, truncated)
    @cython.locals(row=Py_ssize_t, game=LearnerGame, values='float*', flags='char*', seat='int64_t*', encoder=Encoder)
    cpdef observe(self, observations, masks, seats)
