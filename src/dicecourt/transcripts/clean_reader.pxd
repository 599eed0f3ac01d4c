cimport cython
from libc.stdint cimport int64_t, uint64_t
from dicecourt.support cimport native
from dicecourt.core.engine cimport constants
from dicecourt.transcripts.record cimport GameRecord

cdef uint64_t _MULTIPLIER


@cython.final
cdef class CodeTable:
    cdef dict codes
    cdef tuple memory
    cdef uint64_t* slots
    cdef uint64_t* words
    cdef Py_ssize_t mask, used

    @cython.locals(slot=Py_ssize_t, entry=Py_ssize_t, differs=uint64_t, word=Py_ssize_t)
    cdef int find(self, const unsigned char* data, Py_ssize_t start, Py_ssize_t end) noexcept
    @cython.locals(slot=Py_ssize_t, word=Py_ssize_t)
    cdef int _place(self, bytes text, Py_ssize_t length, int code) except -1


@cython.locals(last=Py_ssize_t, mixed=uint64_t)
cdef uint64_t _hash(const unsigned char* data, Py_ssize_t start, Py_ssize_t end) noexcept

cdef int _NEWLINE, _SPACE, _QUOTE, _SEMICOLON, _ZERO, _NINE, _MAX_BYTES, _MAX_EVENTS

@cython.final
cdef class DealVerb:
    cdef bytes verb
    cdef CodeTable cards
    cdef list codes

@cython.final
cdef class Vocabulary:
    cdef object game
    cdef CodeTable events, heads, tails
    cdef Py_ssize_t head_length
    cdef list deals

    @cython.locals(head=int, tail=int)
    cdef inline int code_of(self, const unsigned char* data, Py_ssize_t start, Py_ssize_t end) noexcept

@cython.final
cdef class Template:
    cdef GameRecord record
    cdef readonly dict headers
    cdef Vocabulary vocabulary
    cdef list names
    cdef CodeTable naming_events

@cython.final
cdef class CleanReader:
    cdef object rulebook, seed
    cdef dict templates, vocabularies
    cdef bytearray key
    cdef bytes text
    cdef const unsigned char* data
    cdef Py_ssize_t size, name_length
    cdef bint is_json
    cdef readonly Template template
    cdef readonly bytes number
    cdef readonly Py_ssize_t end
    cdef readonly int64_t end_line

    cpdef open(self, bytes text, bint is_json)
    @cython.locals(model=GameRecord, record=GameRecord)
    cpdef GameRecord read(self, Py_ssize_t at, int64_t line)
    cdef inline bint _has(self, Py_ssize_t at, bytes text) noexcept
    @cython.locals(data='const unsigned char*', key=bytearray, length=Py_ssize_t, limit=Py_ssize_t, mark=int,
                   ending=bytes, number=bytes, seed=bytes, label=bytes, is_seed=bint)
    cdef Py_ssize_t _heading(self, Py_ssize_t at) except -2
    @cython.locals(at=Py_ssize_t)
    cdef Py_ssize_t _digits(self, Py_ssize_t start, int mark, bint is_seed) except -2
    @cython.locals(template=Template)
    cdef bint _find_template(self, bytes key) except -1
    @cython.locals(data='const unsigned char*', size=Py_ssize_t, limit=Py_ssize_t, start=Py_ssize_t, seat=int,
                   line_end=Py_ssize_t)
    cdef Py_ssize_t _text_turns(self, Py_ssize_t at, GameRecord record) except -2
    @cython.locals(data='const unsigned char*', size=Py_ssize_t, limit=Py_ssize_t, start=Py_ssize_t, seat=int)
    cdef Py_ssize_t _json_turns(self, Py_ssize_t at, GameRecord record) except -2
    @cython.locals(seat=int, name=bytes)
    cdef inline int _seat(self, Py_ssize_t at, int follower) except -2
    @cython.locals(code=int, deal=DealVerb)
    cdef bint _event(self, Py_ssize_t start, Py_ssize_t end, int seat, GameRecord record) except -1
    @cython.locals(cards=int, card=int, at=Py_ssize_t, code=int)
    cdef bint _deal(self, DealVerb deal, Py_ssize_t start, Py_ssize_t end, int seat, GameRecord record) except -1
