from libc.stdint cimport int64_t, uint64_t
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState, StateCodec
cimport cython
from dicecourt.core.action cimport Action, Lexicon
from dicecourt.support cimport native
from dicecourt.core.engine cimport constants

cdef class Recorder:
    cpdef note(self, EngineState state, int code)

cdef class Player:
    cdef public bint instant, remote
    cdef public Recorder recorder
    cdef public int64_t deadline
    cpdef void prepare(self) except *
    cpdef void begin(self, EngineState state, int seat, uint64_t seed) except *
    cpdef int pick(self, EngineState state) except -1

cdef class RandomPlayer(Player):
    cdef QuickSource source

cdef class Strategy(Player):
    cdef EngineState scratch
    cdef int decide(self, EngineState masked) except -1

cdef int _CARD, _HIDDEN, _FORFEIT

cdef class SeatRecorder(Recorder):
    cdef readonly int seat
    cdef public double move_time, time_left

cdef class History(SeatRecorder):
    cdef Lexicon lexicon
    cdef tuple names
    cdef bytearray data
    cdef int64_t* entries
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t text_count
    cdef list texts
    cpdef note(self, EngineState state, int code)
    cdef inline int _add(self, int64_t code, int kind, int seat) except -1
    cdef inline int _make_room(self, Py_ssize_t more) except -1
    cpdef bytes dump(self, Py_ssize_t start, Py_ssize_t stop)
    cpdef extend(self, bytes dumped)
    @cython.locals(move_time=int64_t, time_left=int64_t, count=Py_ssize_t, index=Py_ssize_t)
    cdef int transfer(self, StateCodec codec, Py_ssize_t start) except -1
    cpdef tuple events(self, Py_ssize_t count)
    @cython.locals(index=Py_ssize_t, entry=int64_t, found=list)
    cpdef list actions(self, Py_ssize_t count)
    @cython.locals(index=Py_ssize_t, entry=int64_t, kind=int, seat=int)
    cdef list _spell(self, list texts, Py_ssize_t start, Py_ssize_t stop)

@cython.locals(source=QuickSource, events=int, players=list, player=Player, seat=int)
cpdef void play_out(EngineState state, new_player, int last_turn) except *
