cimport cython

from dicecourt.support cimport native
from dicecourt.core cimport state as states
from dicecourt.core.engine.random_source cimport QuickSource
from dicecourt.support.byte_writer cimport ByteWriter
from dicecourt.core.state cimport Legal, State

cdef class View:
    cdef State _source
    cdef bint _is_masked
    cdef object _legal
    @cython.locals(legal=Legal)
    cdef State _mask(self)
    cpdef _write_json(self, ByteWriter pen)
    cdef _open_json(self, ByteWriter pen)

@cython.locals(view=View, references=Py_ssize_t)
cpdef ask(choose, view_class, State state)
