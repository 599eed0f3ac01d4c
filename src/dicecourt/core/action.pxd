cdef class Action:
    cdef int _code
    cdef str _text

cpdef int code_in(Action action) noexcept
