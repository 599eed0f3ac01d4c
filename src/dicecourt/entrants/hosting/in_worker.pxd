cimport cython

from dicecourt.core cimport view as views
from dicecourt.core.engine.player cimport History
from dicecourt.core.engine.player cimport Player
from dicecourt.core.engine.state cimport EngineState

cdef class PythonPlayer(Player):
    cdef object game, bot, instance, choose, entry, scope
    cdef set neighbours
    cdef views.ViewContext context
    cdef views.ViewMaker view_maker
    cdef dict parameters
    cdef bint has_end_hook
    cdef inline _call(self, method, argument)

@cython.locals(code=int)
cpdef int checked_code(EngineState state, answer) except -1
