"""A computed attribute for a base class whose subclasses may already use its name."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class overridable(Generic[Value]):
    """Like a read-only `property`, but an instance's own attribute of that name comes first."""

    def __init__(self, read: Callable[[Any], Value]) -> None:
        self._read = read
        self.__doc__ = read.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        return self if instance is None else self._read(instance)  # type: ignore[return-value]
