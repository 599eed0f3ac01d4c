cimport cython

@cython.locals(value=double, _=int)
cdef double exponential(double power) noexcept
