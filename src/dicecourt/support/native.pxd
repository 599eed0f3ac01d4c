from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t

cdef enum:
    COMPILED = 1

# These are declared here and not cimported, since Cython would parse its own long .pxd files again for every module.
cdef extern from "Python.h":
    enum: PyBUF_WRITABLE
    int PyObject_GetBuffer(object memory, Py_buffer* view, int flags) except -1
    void PyBuffer_Release(Py_buffer* view)
    bytearray PyByteArray_FromStringAndSize(char* data, Py_ssize_t size)
    tuple PyTuple_New(Py_ssize_t size)
    void PyTuple_SET_ITEM(object items, Py_ssize_t index, object item)
    void Py_INCREF(object thing)

cdef extern from "<string.h>" nogil:
    void* memmem(const void* data, size_t size, const void* text, size_t length)
    void* memcpy(void* target, const void* source, size_t size)

cdef extern from "<errno.h>" nogil:
    enum: EINTR, EPIPE
    int errno

cdef extern from "<time.h>" nogil:
    enum: CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID
    struct timespec:
        long tv_sec, tv_nsec
    int clock_gettime(int clock, timespec* now)

cdef extern from "<unistd.h>" nogil:
    Py_ssize_t read(int file, void* data, size_t size)
    Py_ssize_t write(int file, const void* data, size_t size)

cdef extern from *:
    int check_signals "PyErr_CheckSignals" () except -1
    Py_ssize_t holders "Py_REFCNT" (object thing) noexcept
    int lowest_bit "__builtin_ctzll" (uint64_t word) noexcept
    int count_bits "__builtin_popcountll" (uint64_t word) noexcept
    int _leading_zeros "__builtin_clzll" (uint64_t word) noexcept

cdef extern from "<poll.h>" nogil:
    enum: POLLIN
    struct pollfd:
        int fd
        short events
    int poll(pollfd* pipes, int count, int milliseconds)

cdef inline uint64_t bit(int index) noexcept:
    return (<uint64_t>1) << index

cdef inline int highest_bit(uint64_t word) noexcept:
    return 63 - _leading_zeros(word)


cdef inline uint32_t wrap32(uint64_t number) noexcept:
    return <uint32_t>number

cdef inline uint64_t wrap64(uint64_t number) noexcept:
    return number

cdef inline int64_t whole(double number) noexcept:
    return <int64_t>(number + 0.5)

cdef inline int64_t nanoseconds() noexcept:
    cdef timespec now
    clock_gettime(CLOCK_MONOTONIC, &now)
    return <int64_t>now.tv_sec * 1000000000 + now.tv_nsec

cdef inline int64_t cpu_nanoseconds() noexcept:
    cdef timespec used
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used)
    return <int64_t>used.tv_sec * 1000000000 + used.tv_nsec

cdef inline int64_t* integers(memory) except NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(memory, &view, PyBUF_WRITABLE)
    cdef int64_t* address = <int64_t*>view.buf
    PyBuffer_Release(&view)
    return address

cdef inline uint64_t* words(memory) except NULL:
    return <uint64_t*>integers(memory)

cdef inline int* small_integers(memory) except NULL:
    return <int*>integers(memory)

cdef inline int insert(int16_t* values, int count, int value) noexcept:
    cdef int place = count, index
    while place and values[place - 1] >= value:
        place -= 1
        if values[place] == value:
            return count
    for index in range(place, count):
        values[index], value = value, values[index]
    values[count] = value
    return count + 1

cdef inline list zero_floats(int count):
    return [0.0] * count

cdef inline list zeros(int count):
    return [0] * count

cdef inline void copy_fields(target, source, void* first, void* after) noexcept:
    memcpy(first, <char*><void*>source + (<char*>first - <char*><void*>target), <char*>after - <char*>first)

cdef inline Py_ssize_t copy_bytes(bytearray buffer, Py_ssize_t at, bytes piece, Py_ssize_t skip) except -1:
    memcpy(<char*>buffer + at, <const char*>piece + skip, len(piece) - skip)
    return len(piece) - skip

cdef inline bytes first_bytes(bytearray buffer, Py_ssize_t count):
    return (<char*>buffer)[:count]

cdef inline Py_ssize_t send(int pipe, bytes data) except -1:
    cdef Py_ssize_t count = write(pipe, <const char*>data, len(data))
    return count if count >= 0 else len(data) if errno == EPIPE else 0

cdef inline bytes receive(int pipe, int milliseconds):
    cdef char[1024] data
    cdef pollfd news
    cdef Py_ssize_t count = -1
    news.fd, news.events = pipe, POLLIN
    with nogil:
        if milliseconds < 0 or poll(&news, 1, milliseconds) > 0:
            count = read(pipe, data, 1024)
    return data[:count] if count >= 0 else None if errno == EINTR or milliseconds >= 0 else b""

cdef inline bytearray new_buffer(Py_ssize_t size):
    return PyByteArray_FromStringAndSize(NULL, size)


cdef inline tuple new_tuple(Py_ssize_t size):
    return PyTuple_New(size)


cdef inline tuple filled(tuple items, Py_ssize_t index, item):
    Py_INCREF(item)
    PyTuple_SET_ITEM(items, index, item)
    return items


cdef inline uint64_t mixed(uint64_t digest, uint64_t word) noexcept:
    digest = (digest ^ word) * 0x9E3779B97F4A7C15ULL
    return digest ^ digest >> 32

cdef extern from *:
    """
    static inline uint64_t dicecourt_word_of(const unsigned char* data, Py_ssize_t start, Py_ssize_t length, int index) {
        static const int64_t masks[8] = {-1, -1, -1, -1, 0, 0, 0, 0};
        uint64_t word, mask;
        memcpy(&word, data + start + 8 * index, 8);
        memcpy(&mask, (const char*)masks + 32 - length + 8 * index, 8);
        return word & mask;
    }

    static inline Py_ssize_t dicecourt_find_in_line(const unsigned char* data, Py_ssize_t at, int byte) {
    #ifdef __SSE2__
        typedef char Bytes __attribute__((vector_size(16), aligned(1), may_alias));
        for (;; at += 32) {  /* 32 bytes hold nearly every event, so this branch is predicted */
            Bytes low = *(const Bytes*)(data + at), high = *(const Bytes*)(data + at + 16);
            unsigned found = __builtin_ia32_pmovmskb128((low == (char)byte) | (low == 10))
                | (unsigned)__builtin_ia32_pmovmskb128((high == (char)byte) | (high == 10)) << 16;
            if (found) return at + __builtin_ctz(found);
        }
    #else
        while (data[at] != byte && data[at] != 10) at++;
        return at;
    #endif
    }

    #define dicecourt_is_at(data, at, text) (memcmp((data) + (at), text, strlen(text)) == 0)
    """
    uint64_t word_of "dicecourt_word_of" (const unsigned char* data, Py_ssize_t start, Py_ssize_t length, int index) noexcept
    Py_ssize_t find_in_line "dicecourt_find_in_line" (const unsigned char* data, Py_ssize_t at, int byte) noexcept
    bint is_at "dicecourt_is_at" (const unsigned char* data, Py_ssize_t at, const char* text) noexcept

cdef inline Py_ssize_t find_after(const unsigned char* data, bytes text, Py_ssize_t at, Py_ssize_t end) noexcept:
    cdef const unsigned char* found = <const unsigned char*>memmem(data + at, end - at, <const char*>text, len(text))
    return found - data + len(text) if found else -1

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

cdef inline const int16_t* shorts(bytes data) noexcept:
    return <const int16_t*><const char*>data

cdef inline bytes bytes_of_shorts(const int16_t* values, int count):
    return (<const char*>values)[:2 * count]

cdef extern from *:
    """
    #include <stdint.h>
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    __attribute__((target_clones("avx2", "default"), optimize("O3", "no-loop-unroll-and-jam")))
    #endif
    static void dicecourt_two_layers(
        const int16_t* weights, const int* rows, const int16_t* shares, int count, int* outputs, int first
    ) {
        int16_t units[128];
        for (int unit = 0; unit < 128; unit++) units[unit] = weights[64 * 128 + unit];
        for (int input = 0; input < count; input++) {
            const int16_t *row = weights + 128 * rows[input], share = shares[input];
            for (int unit = 0; unit < 128; unit++) units[unit] += (int16_t)(((row[unit] * share >> 14) + 1) >> 1);
        }
        for (int unit = 0; unit < 128; unit++) units[unit] = units[unit] < 0 ? 0 : units[unit] > 4096 ? 4096 : units[unit];
        for (int output = 0; output < 64; output += 4) {
            const int16_t* row = weights + 128 * output;
            int a = 0, b = 0, c = 0, d = 0;
            for (int unit = 0; unit < 128; unit++) {
                a += units[unit] * row[unit], b += units[unit] * row[128 + unit];
                c += units[unit] * row[256 + unit], d += units[unit] * row[384 + unit];
            }
            int* four = outputs + first + output;
            four[0] = a >> 10, four[1] = b >> 10, four[2] = c >> 10, four[3] = d >> 10;
        }
    }
    """
    void two_layers "dicecourt_two_layers" (
        const int16_t* weights, const int* rows, const int16_t* shares, int count, int* outputs, int first
    ) noexcept

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    __attribute__((target_clones("avx2", "default"), optimize("O3", "no-loop-unroll-and-jam", "fp-contract=off")))
    #endif
    static void dicecourt_hidden_layer(const double* weights, const double* values, int first, int inputs, double* out) {
        double units[32];
        int used[inputs + 1], count = 0;
        for (int input = 0; input < inputs; input++) used[count] = input, count += values[first + input] != 0;
        for (int unit = 0; unit < 32; unit++) units[unit] = weights[inputs * 32 + unit];
        for (int index = 0; index < count; index++) {
            const double *row = weights + 32 * used[index], value = values[first + used[index]];
            for (int unit = 0; unit < 32; unit++) units[unit] += value * row[unit];
        }
        for (int unit = 0; unit < 32; unit++) out[unit] = units[unit];
    }
    """
    void hidden_layer "dicecourt_hidden_layer" (
        const double* weights, const double* values, int first, int inputs, double* out
    ) noexcept
