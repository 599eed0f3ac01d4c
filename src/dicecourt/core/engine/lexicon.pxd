cimport cython

from dicecourt.core cimport action as actions
from dicecourt.core.action cimport Action
from dicecourt.support.byte_writer cimport ByteWriter

cdef class Lexicon:
    cdef readonly object game, fingerprint
    cdef list actions, spelt, in_json
    cdef dict naming
    cdef readonly dict by_text
    @cython.locals(action=Action)
    cpdef Action action(self, int code, tuple names)
    @cython.locals(action=Action)
    cdef Action _new_action(self, int code, tuple names)
    cdef int write(self, ByteWriter writer, int code, tuple names, bint follows_event) except -1
    @cython.locals(item=bytes)
    cdef int write_json(self, ByteWriter writer, int code, tuple names) except -1
    cdef inline bint is_card(self, int code, tuple names) except -1
    @cython.locals(text=bytes)
    cdef inline bytes _spelt(self, int code, tuple names)
    cdef bytes _spell(self, int code, tuple names)
    @cython.locals(action=Action, code=int)
    cpdef int code_of(self, answer, tuple names) except -2
