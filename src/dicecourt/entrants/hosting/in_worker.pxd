cimport cython

from dicecourt.core cimport view as views
from dicecourt.core.engine.player cimport Player
from dicecourt.core.state cimport State

cdef class PythonPlayer(Player):
    cdef object bot, choose, view_class
    cdef dict parameters

@cython.locals(code=int)
cpdef int checked_code(State state, answer) except -1
