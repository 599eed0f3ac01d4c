from dicecourt.core cimport state as states
from dicecourt.core.luck cimport QuickLuck
from dicecourt.core.state cimport State

cdef class View:
    cdef State _masked
    cdef object _legal
