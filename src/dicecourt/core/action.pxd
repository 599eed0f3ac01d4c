cimport cython

cdef class Action:
    cdef int _code
    cdef str _text

@cython.final
cdef class Lexicon:
    cdef readonly object game
    cdef list actions, spelt, in_json
    cdef dict by_text
    @cython.locals(action=Action)
    cpdef Action action(self, int code, tuple names)
    cdef bytes encoded(self, int code, tuple names)
    cdef bint is_card(self, int code, tuple names) except -1
    cdef bytes json_item(self, int code, tuple names)
    @cython.locals(action=Action)
    cpdef int code_of(self, answer, tuple names) except -2
