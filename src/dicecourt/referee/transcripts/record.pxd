cimport cython
from libc.stdint cimport int64_t, uint64_t
from dicecourt.core.engine cimport constants
from dicecourt.core.engine.state cimport EngineState
from dicecourt.support cimport native
from dicecourt.core.action cimport ByteWriter
from dicecourt.core.engine.player cimport Recorder

cdef int _LINE_SHIFT, _SEAT_SHIFT, _LOWEST_CODE
cdef int64_t _LINE_UNIT

@cython.final
cdef class GameRecord:
    cdef public object game, seed, result
    cdef public tuple names
    cdef public int64_t first_line, result_line
    cdef public int max_turns
    cdef public bint plays_on
    cdef public EngineState start
    cdef readonly Py_ssize_t count
    cdef readonly bint has_gaps
    cdef readonly dict notes
    cdef readonly set standing, unwritten
    cdef public dict refusals
    cdef bytearray memory
    cdef int64_t* entries

    @cython.locals(offset=int64_t, holder=int64_t)
    cdef int _add(self, int seat, int code, int64_t line) except -1
    cdef int seat_at(self, Py_ssize_t index) noexcept
    cpdef int code_at(self, Py_ssize_t index) noexcept
    cdef int64_t line_at(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t end_of(self, Py_ssize_t index) noexcept
    @cython.locals(at=Py_ssize_t)
    cpdef event_at(self, Py_ssize_t index)
    @cython.locals(digest=uint64_t, index=Py_ssize_t, code=int)
    cpdef uint64_t digest(self, uint64_t salt, dict roll_groups) except? 0

cdef class LogWriter(Recorder):
    cdef ByteWriter buffer
    cdef list line_starts
    cdef int seat, turns
    cpdef note(self, EngineState state, int code)
    @cython.locals(is_card=bint, starts_line=bint)
    cdef inline int _write(self, EngineState state, int code) except -1
