cdef class Action:
    cdef int _code
    cdef str _text
