"""NumPy's memory as plain arrays. Compiled modules get the twins in buffers.pxd. The caller keeps the array alive."""

from collections.abc import MutableSequence
from typing import Any, cast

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
