cimport cython
from dicecourt.core.state cimport Legal
from dicecourt.support cimport native
from dicecourt.core cimport view as views
from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.player cimport Player
from dicecourt.core.engine.state cimport EngineState

cdef object _getrandbits


@cython.locals(index=Py_ssize_t, count=Py_ssize_t, legal=Legal)
cdef _choice(rng, seq)


cdef class _Choosing:
    pass

cdef class PythonPlayer(Player):
    cdef readonly object bot, visit
    cdef object game, instance, choose, reword
    cdef views.ViewContext context
    cdef views.ViewMaker view_maker
    cdef readonly dict parameters
    cdef bint has_end_hook
    cdef inline _call(self, method, argument)

@cython.locals(code=int)
cpdef int checked_code(EngineState state, answer) except -1
