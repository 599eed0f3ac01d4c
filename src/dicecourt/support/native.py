"""The few primitives that C and Python spell differently. Compiled modules get the twins in native.pxd."""

import os
import select
import sys
import time
from collections.abc import MutableSequence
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


def check_signals() -> int:
    """Let a compiled loop be interrupted. Returns 0."""
    return 0


def holders(thing: object) -> int:
    """Its reference count, which means something only beside another from the same line of code."""
    return sys.getrefcount(thing)


def nanoseconds() -> int:
    """A clock that every process on the machine shares."""
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC)


def integers(memory: Any) -> MutableSequence[int]:
    """A writable buffer as 64-bit integers. The caller keeps the buffer alive."""
    return cast("MutableSequence[int]", memoryview(memory).cast("B").cast("q"))


def words(memory: Any) -> MutableSequence[int]:
    """The same, without a sign."""
    return cast("MutableSequence[int]", memoryview(memory).cast("B").cast("Q"))


def small_integers(memory: Any) -> MutableSequence[int]:
    """The same, of 32 bits."""
    return cast("MutableSequence[int]", memoryview(memory).cast("B").cast("i"))


def insert(values: MutableSequence[int], count: int, value: int) -> int:
    """Add to the first `count` of an array, which are in order and have no repeats. Returns the new count."""
    merged = sorted({*values[:count], value})
    values[: len(merged)] = merged
    return len(merged)


def zeros(count: int) -> list[int]:
    """What stands in for a C array."""
    return [0] * count


def zero_floats(count: int) -> list[float]:
    return [0.0] * count


def copy_bytes(buffer: bytearray, at: int, piece: bytes, skip: int) -> int:
    """Into room that is there already. Returns how many were copied."""
    buffer[at : at + len(piece) - skip] = piece[skip:]
    return len(piece) - skip


def first_bytes(buffer: bytearray, count: int) -> bytes:
    return bytes(buffer[:count])


def send(pipe: int, data: bytes) -> int:
    """How many bytes the pipe has taken. One that nobody reads takes them all."""
    try:
        return os.write(pipe, data)
    except BlockingIOError:
        return 0
    except BrokenPipeError:
        return len(data)


def receive(pipe: int, milliseconds: int) -> bytes | None:
    """Up to 1 KiB, empty at the pipe's end, or None if nothing comes in time. A time below 0 is no limit."""
    news = select.poll()
    news.register(pipe, select.POLLIN)
    return os.read(pipe, 1024) if news.poll(milliseconds) else None


def new_buffer(size: int) -> bytearray:
    """Its contents are not defined."""
    return bytearray(size)


def new_tuple(size: int) -> tuple[Any, ...]:
    """Every item must then be `filled`, once. It takes half the time of a tuple made from a list."""
    return (None,) * size


def filled(items: tuple[Any, ...], index: int, item: object) -> tuple[Any, ...]:
    return (*items[:index], item, *items[index + 1 :])


def word_at(data: bytes, at: int, end: int) -> int:
    """Up to eight bytes before `end`, as one number. The data must go on for eight bytes past `at`."""
    return int.from_bytes(data[at : min(at + 8, end)], "little")


def find_byte(data: bytes, byte: int, at: int, end: int) -> int:
    """Its first place from `at`, or else `end`."""
    found = data.find(byte, at, end)
    return found if found >= 0 else end


def is_at(data: bytes, at: int, end: int, text: bytes) -> bool:
    """Does `data[at:end]` start with this text?"""
    return data.startswith(text, at, end)


Floats = MutableSequence[float]
Flags = MutableSequence[int]


def floats(array: Any) -> Floats:
    """Of a contiguous float32 array."""
    return cast("Floats", memoryview(array).cast("B").cast("f"))


def flags(array: Any) -> Flags:
    """Of a contiguous array of int8 or bool."""
    return cast("Flags", memoryview(array).cast("B"))


def floats_from(values: Floats, start: int) -> Floats:
    return values[start:]


def flags_from(values: Flags, start: int) -> Flags:
    return values[start:]
