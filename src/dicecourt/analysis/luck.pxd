cimport cython
from libc.stdint cimport uint64_t
from dicecourt.core.engine cimport constants
from dicecourt.core.engine.evaluation cimport EngineJudge
from dicecourt.core.engine.player cimport Player, Recorder
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.core.engine.state cimport EngineState

cdef int _SAMPLED_DEALS, _MAX_DEAL_EVENTS
cdef double _MISTAKE

cdef class LuckMeter(Recorder):
    cdef readonly EngineJudge judge
    cdef readonly list total, expected
    cdef dict roll_groups
    cdef list roll_odds, usual_deal
    cdef EngineState scratch
    cdef QuickSource source
    cdef Recorder follower
    cdef Player plain
    cdef readonly list plainness
    cdef int replier
    cdef bint searches
    cdef double by_judge, by_plain
    @cython.locals(seat=int)
    cpdef note(self, EngineState state, int code)
    cpdef list measure(self, EngineState state, int code)
    @cython.locals(seat=int)
    cdef int _expect_styles(self) except -1
    @cython.locals(seat=int, came=int, outcome=int, weight=double, whole=double, mean=list, values=list, actual=list,
                   is_plain=bint, other=double)
    cdef list _measure_play(self, EngineState state, int code)
    @cython.locals(real=double, evidence=double)
    cdef void _compare_replies(self, EngineState state) except *
    @cython.locals(scratch=EngineState)
    cdef list _value_after(self, EngineState state, int outcome, bint is_plain)
    cdef list _odds(self, EngineState state, int code)
    cdef list _measure_deal(self, EngineState state, int code)
    @cython.locals(seat=int, events=int, _=int)
    cdef list _sample_deals(self, EngineState state)
    cdef bint _is_dealing(self) except -1
    cdef int _play(self, EngineState state, int code) except -1
    @cython.locals(seat=int)
    cdef list _value(self)
