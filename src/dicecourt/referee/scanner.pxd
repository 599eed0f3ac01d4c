cimport cython
from libc.stdint cimport int64_t, uint64_t
from dicecourt.core.engine cimport constants
from dicecourt.core.engine.random_source cimport SeededSource
from dicecourt.core.engine.state cimport EngineState
from dicecourt.referee cimport repeats
from dicecourt.referee cimport replayer
from dicecourt.support cimport native

cdef uint64_t _ODD, _OTHER_ODD
cdef int _NEWLINE, _SPACE, _QUOTE, _SEMICOLON, _BRACE, _ZERO, _NINE, _MAX_BYTES

@cython.locals(data='const unsigned char*', size=Py_ssize_t, at=Py_ssize_t, lines=Py_ssize_t, games=Py_ssize_t, first=int)
cpdef tuple count_lines_and_games(bytes text, bint is_json)

@cython.final
cdef class CodeTable:
    cdef dict codes
    cdef tuple memory
    cdef int* slots
    cdef uint64_t* words
    cdef Py_ssize_t mask, used
    cdef int shift

    @cython.locals(length=Py_ssize_t, first=uint64_t, second=uint64_t, third=uint64_t, fourth=uint64_t, slot=Py_ssize_t,
                   at=Py_ssize_t, differs=uint64_t)
    cdef inline int find(self, const unsigned char* data, Py_ssize_t start, Py_ssize_t end) except -2
    cdef int _find_long(self, bytes text) except -2
    @cython.locals(slot=Py_ssize_t, at=Py_ssize_t, word=int, padded=bytes)
    cdef int _place(self, bytes text, int code) except -1

cdef uint64_t _hash(uint64_t first, uint64_t second, uint64_t third, uint64_t fourth) noexcept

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
    cdef object memory
    cdef int* groups
    cdef int grouped

    @cython.locals(head=int, tail=int)
    cdef inline int code_of(self, const unsigned char* data, Py_ssize_t start, Py_ssize_t end) except -2

@cython.final
cdef class Template:
    cdef readonly object record
    cdef readonly dict headers
    cdef readonly bint is_seeded, is_unfinished
    cdef readonly int winner
    cdef Vocabulary vocabulary
    cdef CodeTable seats, naming_events
    cdef EngineState opening
    cdef uint64_t salt

@cython.locals(index=Py_ssize_t, template=Template, given='uint64_t*', words='uint64_t*', count=Py_ssize_t)
cpdef bytearray seeded_places(list templates, bytearray rows)

@cython.final
cdef class Scanner:
    cdef object rulebook
    cdef dict known, vocabularies
    cdef bytes text
    cdef const unsigned char* data
    cdef Py_ssize_t size
    cdef bint is_json, is_seeded, turns_by_line
    cdef Template template
    cdef Vocabulary vocabulary
    cdef EngineState state
    cdef SeededSource source
    cdef bytearray memory
    cdef uint64_t* row_words
    cdef uint64_t seed[4]
    cdef uint64_t digest
    cdef int64_t number, lines, game_events, decisions
    cdef readonly int64_t line, events, seeded, unfinished
    cdef readonly list templates

    @cython.locals(end=Py_ssize_t)
    cpdef Py_ssize_t scan(self, bytes text, Py_ssize_t at, int64_t line, bint is_json) except -1
    @cython.locals(at=Py_ssize_t, template=Template, low=uint64_t, high=uint64_t, row=Py_ssize_t, words='uint64_t*')
    cdef Py_ssize_t _game(self, Py_ssize_t start) except -2
    @cython.locals(data='const unsigned char*', ending=bytes, number=bytes, seed=bytes, key=bytes, limit=Py_ssize_t,
                   end=Py_ssize_t, at=Py_ssize_t, seed_at=Py_ssize_t, number_at=Py_ssize_t)
    cdef Py_ssize_t _heading(self, Py_ssize_t start) except -2
    @cython.locals(data='const unsigned char*', at=Py_ssize_t, limb=int, carry=uint64_t, scale=uint64_t,
                   is_plain=bint)
    cdef Py_ssize_t _digits(self, Py_ssize_t start) noexcept
    @cython.locals(template=Template)
    cdef bint _find_template(self, bytes key) except -1
    @cython.locals(data='const unsigned char*', line_start=Py_ssize_t, start=Py_ssize_t, seat=int, is_first=bint)
    cdef Py_ssize_t _text_turns(self, Py_ssize_t at) except -2
    @cython.locals(data='const unsigned char*', line_start=Py_ssize_t, start=Py_ssize_t, seat=int, is_first=bint)
    cdef Py_ssize_t _json_turns(self, Py_ssize_t at) except -2
    @cython.locals(code=int)
    cdef inline bint _event(self, Py_ssize_t start, Py_ssize_t end, int seat, bint is_first) except -1
    @cython.locals(code=int, deal=DealVerb, is_legal=bint)
    cdef bint _rare_event(self, Py_ssize_t start, Py_ssize_t end, int seat, bint is_first) except -1
    @cython.locals(cards=int, card=int, at=Py_ssize_t, code=int)
    cdef bint _deal(self, DealVerb deal, Py_ssize_t start, Py_ssize_t end, int seat, bint is_first) except -1
    @cython.locals(state=EngineState, turns=int)
    cdef inline bint _play(self, int seat, int code, bint is_first) except -1
    cdef inline bint _play_card(self, int code) except -1
    cdef inline bint _push(self, int seat, int code) except -1
    cdef bint _has_stated_result(self) except -1
