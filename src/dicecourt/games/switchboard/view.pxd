cimport cython
from libc.stdint cimport uint64_t

from dicecourt.core.engine.evaluation cimport Encoder
from dicecourt.core.engine.network cimport NetworkJudge
from dicecourt.core.engine.state cimport EngineState
from dicecourt.core.view cimport View
from dicecourt.games.switchboard cimport codes, rules
from dicecourt.games.switchboard.rules cimport SwitchboardState
from dicecourt.support cimport bitsets, native

cdef class TileCache

cdef tuple _DECISION_NAMES, _SPOT_NAMES


cdef _spot_or_none(int spot)

cdef class SwitchboardView(View):
    cdef inline SwitchboardState _position(self)
    cdef inline TileCache _tile_cache(self)
    cdef inline int _token(self, seat) except -2
    cdef object _as_message(self)
    cdef inline dict _fields_with(self, tiles)

cdef tuple _TILE_NAMES

@cython.final
cdef class TileCache:
    cdef dict _made
    cdef tuple _last
    @cython.locals(tile=int, tiles=dict)
    cpdef dict tiles_of(self, SwitchboardState state)
    @cython.locals(tile=int)
    cpdef dict json(self, SwitchboardState state)
    @cython.locals(described=tuple)
    cdef tuple _tile(self, SwitchboardState state, int tile)

@cython.locals(side=int)
cdef tuple _describe_tile(SwitchboardState state, int tile)

cdef int _PLACES, _MOVES, _BUMPS, _SHIFTS, _PLACINGS
cdef int _DICE, _AGAIN, _CLOCK, _TILES, _PER_TILE, _COLOURS, _NEARNESS, _ENTRY, _SEATS, _PER_SEAT

cdef int _place_of(int spot) noexcept
cdef int _spot_at(int place) noexcept
@cython.locals(joins=int, side=int, anchor=int)
cdef int _placing_index(SwitchboardState state, int tile, int cell, int quarters) noexcept

cdef class SwitchboardEncoder(Encoder):
    cdef NetworkJudge judge
    cdef double scale[codes.MEASURES]
    cdef int queue[codes.SPOTS]
    cdef int steps[codes.SPOTS]
    @cython.locals(position=SwitchboardState, step=int, tile=int, first=int)
    cpdef int index_of(self, EngineState state, int code) except -1
    @cython.locals(position=SwitchboardState, tile=int, placing=int, cell=int, code=int)
    cpdef int code_at(self, EngineState state, int index) except -2
    @cython.locals(position=SwitchboardState, index=int, shifts='char*')
    cdef int mark_legal(self, EngineState state, char* out) except -1
    @cython.locals(cell=int, fits=int)
    cdef void _mark_placings(self, SwitchboardState state, int tile, char* out) noexcept
    @cython.locals(position=SwitchboardState, step=int, tile=int, entry=int, later=int, other=int,
                   at=int, token=int, start=int)
    cdef int observe(self, EngineState state, int seat, float* out) except -1
    @cython.locals(at=int, cell=int, side=int, colour=int)
    cdef void _observe_tile(self, SwitchboardState state, int tile, float* out) noexcept
    @cython.locals(done=int, reached=int, onward=uint64_t, steps=int, spot=int)
    cdef void _observe_nearness(self, SwitchboardState state, float* out) noexcept
    @cython.locals(judge=NetworkJudge, later=int, first=int, index=int)
    cdef int observe_afterstate(self, EngineState state, int seat, float* out) except -1
    @cython.locals(position=SwitchboardState, digest=uint64_t, seat=int, tile=int)
    cdef uint64_t digest(self, EngineState state) except? 0
