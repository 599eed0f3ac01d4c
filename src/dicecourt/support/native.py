"""The few primitives that C and Python spell differently. Compiled modules use the versions in native.pxd."""

import os
import select
import sys
import time
from array import array
from collections.abc import MutableSequence, Sequence
from typing import Any, cast

COMPILED = False


def bit(index: int) -> int:
    return 1 << index


def lowest_bit(word: int) -> int:
    return (word & -word).bit_length() - 1


def highest_bit(word: int) -> int:
    return word.bit_length() - 1


def count_bits(word: int) -> int:
    return word.bit_count()


def wrap32(number: int) -> int:
    return number & 0xFFFFFFFF


def wrap64(number: int) -> int:
    return number & 0xFFFFFFFFFFFFFFFF


def whole(number: float) -> int:
    """Return the nearest whole number to one that is not negative."""
    return int(number + 0.5)


def check_signals() -> int:
    """Let a compiled loop be interrupted, and return 0."""
    return 0


def holders(thing: object) -> int:
    """Return an object's reference count. It can be compared only with another from the same line of code."""
    return sys.getrefcount(thing)


def nanoseconds() -> int:
    """Read a clock that every process on the machine shares."""
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC)


def cpu_nanoseconds() -> int:
    return time.process_time_ns()


def integers(memory: Any) -> MutableSequence[int]:
    """View a writable buffer as 64-bit integers. The caller keeps the buffer alive."""
    return cast("MutableSequence[int]", memoryview(memory).cast("B").cast("q"))


def words(memory: Any) -> MutableSequence[int]:
    """View a writable buffer as unsigned 64-bit integers."""
    return cast("MutableSequence[int]", memoryview(memory).cast("B").cast("Q"))


def small_integers(memory: Any) -> MutableSequence[int]:
    """View a writable buffer as 32-bit integers."""
    return cast("MutableSequence[int]", memoryview(memory).cast("B").cast("i"))


def insert(values: MutableSequence[int], count: int, value: int) -> int:
    """Add a value to the first `count` of an array, which are sorted and distinct. Return the new count."""
    merged = sorted({*values[:count], value})
    values[: len(merged)] = merged
    return len(merged)


def zeros(count: int) -> list[int]:
    """Return the list that stands in for a C array."""
    return [0] * count


def zero_floats(count: int) -> list[float]:
    return [0.0] * count


def copy_fields(target: object, source: object, first: object, after: object) -> None:
    """Copy an object's numbers and arrays. In C they must lie together, from its array `first` up to `after`."""
    vars(target).update({name: value[:] if type(value) is list else value for name, value in vars(source).items()})


def copy_bytes(buffer: bytearray, at: int, piece: bytes, skip: int) -> int:
    """Copy all but the first `skip` bytes of a piece into a buffer that has room. Return how many there were."""
    buffer[at : at + len(piece) - skip] = piece[skip:]
    return len(piece) - skip


def first_bytes(buffer: bytearray, count: int) -> bytes:
    return bytes(buffer[:count])


def send(pipe: int, data: bytes) -> int:
    """Write to a pipe, and return how many bytes it took. A pipe that nobody reads takes them all."""
    try:
        return os.write(pipe, data)
    except BlockingIOError:
        return 0
    except BrokenPipeError:
        return len(data)


def receive(pipe: int, milliseconds: int) -> bytes | None:
    """Read up to 1 KiB, which is empty at the pipe's end. Return None if nothing comes in time.

    A negative time is no limit.
    """
    news = select.poll()
    news.register(pipe, select.POLLIN)
    return os.read(pipe, 1024) if news.poll(milliseconds) else None


def new_buffer(size: int) -> bytearray:
    """Return a buffer whose contents are undefined."""
    return bytearray(size)


def new_tuple(size: int) -> tuple[Any, ...]:
    """Return a tuple whose items must each be set once with `filled`. That is twice as quick as converting a list."""
    return (None,) * size


def filled(items: tuple[Any, ...], index: int, item: object) -> tuple[Any, ...]:
    return (*items[:index], item, *items[index + 1 :])


def mixed(digest: int, word: int) -> int:
    """Take one step of a 64-bit hash."""
    digest = wrap64((digest ^ word) * 0x9E3779B97F4A7C15)
    return digest ^ digest >> 32


# The next four scan text, which must go on with newlines for 32 bytes past whatever they are asked about.


def word_of(data: bytes, start: int, length: int, index: int) -> int:
    """Return one of the four words of a text of at most 32 bytes, filled up with zeros."""
    return int.from_bytes(data[start : start + length][8 * index : 8 * index + 8], "little")


def find_in_line(data: bytes, at: int, byte: int) -> int:
    """Return the first index from `at` on of this byte or of a newline."""
    while data[at] != byte and data[at] != 10:
        at += 1
    return at


def find_after(data: bytes, text: bytes, at: int, end: int) -> int:
    """Return the index just after the first `text` in `data[at:end]`, or -1."""
    found = data.find(text, at, end)
    return found + len(text) if found >= 0 else -1


def is_at(data: bytes, at: int, text: bytes) -> bool:
    return data.startswith(text, at)


Floats = MutableSequence[float]
Flags = MutableSequence[int]


def floats(array: Any) -> Floats:
    """Return the values of a contiguous float32 array."""
    return cast("Floats", memoryview(array).cast("B").cast("f"))


def flags(array: Any) -> Flags:
    """Return the values of a contiguous array of int8 or bool."""
    return cast("Flags", memoryview(array).cast("B"))


def floats_from(values: Floats, start: int) -> Floats:
    return values[start:]


def flags_from(values: Flags, start: int) -> Flags:
    return values[start:]


def shorts(data: bytes) -> Sequence[int]:
    """View bytes as 16-bit integers. The caller keeps them alive."""
    return memoryview(data).cast("h")


def bytes_of_shorts(values: list[int], count: int) -> bytes:
    return array("h", values[:count]).tobytes()


def two_layers(
    weights: Sequence[int], rows: list[int], shares: list[int], count: int, outputs: list[int], first: int
) -> None:
    """Compute a network, as core/engine/network.py lays it out. This fills 64 `outputs` from `first` on."""
    import numpy

    matrix = numpy.asarray(weights).reshape(-1, 128)
    terms = ((matrix[rows[:count]] * numpy.array(shares[:count], int)[:, None] >> 14) + 1) >> 1
    units = (matrix[64] + terms.sum(0)).astype(numpy.int16).clip(0, 4096)
    outputs[first : first + 64] = (matrix[:64] @ units.astype(int) >> 10).tolist()


def hidden_layer(weights: Sequence[float], values: Sequence[float], first: int, inputs: int, out: list[float]) -> None:
    """Fill 32 units from so many values. `weights` has a row for each value, and then a row of biases."""
    out[:] = weights[32 * inputs : 32 * inputs + 32]
    for index, value in enumerate(values[first : first + inputs]):
        if value:
            row = weights[32 * index : 32 * index + 32]
            out[:] = [unit + value * weight for unit, weight in zip(out, row, strict=True)]
