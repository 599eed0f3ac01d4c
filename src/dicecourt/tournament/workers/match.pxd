cimport cython
from libc.stdint cimport int64_t, uint64_t
from dicecourt.core.engine cimport constants
from dicecourt.support cimport bitsets, clock, native
from dicecourt.core.engine.player cimport SeatRecorder
from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.player cimport Player, Recorder
from dicecourt.core.engine.state cimport EngineState
from dicecourt.tournament.workers cimport heartbeat as slot

cdef int64_t _SLOW, _THOUGHT, _THREAD_START, _REMOTE_GRACE

@cython.final
cdef class Match:
    cdef object memory, limits
    cdef int64_t* heartbeat
    cdef int64_t move_time, game_time, load_time, cpu_before
    cdef readonly int64_t decisions
    cdef readonly int seat
    cdef readonly int begun
    cdef int stood_in
    cdef double told_move_time, told_game_time
    cdef list unannounced_forfeits
    cdef int64_t spent[constants.MAX_SEATS]
    cdef int64_t longest[constants.MAX_SEATS]
    cdef int64_t cpu[constants.MAX_SEATS]
    cdef int64_t timed[constants.MAX_SEATS]
    cdef int64_t asked[constants.MAX_SEATS]
    cdef int64_t setting_up[constants.MAX_SEATS]
    cdef int64_t starting[constants.MAX_SEATS]

    @cython.locals(seat=int)
    cpdef void reset(self, int64_t game) except *
    @cython.locals(seat=int, code=int, recorder=Recorder, recorders=list)
    cpdef void play(self, EngineState state, RandomSource random_source, list players, list seeds, Recorder log_writer) except *
    @cython.locals(start=int64_t)
    cpdef void begin(self, Player player, EngineState state, int seat, uint64_t seed) except *
    @cython.locals(seat=int, code=int, start=int64_t, took=int64_t, is_metered=bint)
    cpdef int ask(self, Player player, EngineState state) except -1
    @cython.locals(before=int64_t)
    cdef int64_t _cpu_of_call(self, int64_t took, bint is_metered) noexcept
    @cython.locals(recorder=SeatRecorder, used=double)
    cdef int _tell_clocks(self, Player player, int seat) except -1
    @cython.locals(start=int64_t)
    cpdef show_end(self, Player player, EngineState masked, tuple scores)
    @cython.locals(start=int64_t, left=int64_t)
    cdef int64_t _start_clock(self, Player player, int seat) noexcept
    @cython.locals(now=int64_t)
    cdef int64_t _time_since(self, Player player, int64_t start) except? -1
    @cython.locals(seat=int, totals=list)
    cpdef add_thinking(self, tuple table, dict clocks)
