from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer

cdef inline char* flags(array) except NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE)
    cdef char* address = <char*>view.buf
    PyBuffer_Release(&view)
    return address

cdef inline float* floats(array) except NULL:
    return <float*>flags(array)

cdef inline float* floats_from(float* values, Py_ssize_t start) noexcept:
    return values + start

cdef inline char* flags_from(char* values, Py_ssize_t start) noexcept:
    return values + start
