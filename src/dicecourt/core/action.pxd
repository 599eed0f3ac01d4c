cimport cython
from dicecourt.support cimport native

cdef class Action:
    cdef int _code
    cdef str _text

cpdef int code_in(Action action) noexcept

cdef int _ZERO, _COMMA

@cython.final
cdef class ByteWriter:
    cdef bytearray data
    cdef Py_ssize_t length
    cdef int put(self, bytes piece, Py_ssize_t skip=*) except -1
    @cython.locals(length=Py_ssize_t)
    cpdef bytes take(self)
    cdef int number(self, int value) except -1
    @cython.locals(power=int)
    cdef inline int _digits(self, int value) except -1
    cdef int flag(self, bint value) except -1
    cdef int close(self, bytes ending) except -1
    cdef inline int _add(self, int byte) except -1
    cdef inline int _make_room(self, Py_ssize_t more) except -1
    cdef int _grow(self, Py_ssize_t more) except -1

cpdef bytes as_json_item(value)

cdef class Lexicon:
    cdef readonly object game, fingerprint
    cdef list actions, log_texts, json_texts
    cdef bytearray kinds
    cdef dict named_texts, by_text
    cdef int first_secret
    @cython.locals(action=Action)
    cpdef Action action(self, int code, tuple names)
    @cython.locals(action=Action)
    cdef Action _new_action(self, int code, tuple names)
    cdef int write(self, ByteWriter writer, int code, tuple names, bint follows_event) except -1
    @cython.locals(item=bytes)
    cdef int write_json(self, ByteWriter writer, int code, tuple names) except -1
    cdef inline bint is_card(self, int code) except -1
    cdef inline int as_seen_by(self, int seat, int code) except -1
    @cython.locals(text=bytes)
    cdef inline bytes _log_text(self, int code, tuple names)
    cdef bytes _spell(self, int code, tuple names)
    @cython.locals(action=Action, code=int)
    cpdef int code_of(self, answer, tuple names) except -2
