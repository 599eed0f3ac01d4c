cimport cython

from dicecourt.core.state cimport Legal
from dicecourt.support cimport native


cdef object _getrandbits


@cython.locals(index=Py_ssize_t, count=Py_ssize_t, legal=Legal)
cdef _choice(rng, seq)


cdef class _Choosing:
    pass
