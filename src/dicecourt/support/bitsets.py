"""Sets of numbers below 64, each held in one word. The build inlines this module."""

from dicecourt.support import native

Bits = int


def only(member: int) -> Bits:
    return native.bit(member)


def all_below(count: int) -> Bits:
    return native.bit(count) - 1


def has(members: Bits, member: int) -> bool:
    return members >> member & 1 == 1


def plus(members: Bits, member: int) -> Bits:
    return members | native.bit(member)


def minus(members: Bits, member: int) -> Bits:
    return members & ~native.bit(member)


def union(one: Bits, other: Bits) -> Bits:
    return one | other


def common(one: Bits, other: Bits) -> Bits:
    return one & other


def without(one: Bits, other: Bits) -> Bits:
    return one & ~other


def size(members: Bits) -> int:
    return native.count_bits(members)


def first(members: Bits) -> int:
    return native.lowest_bit(members)


def after_first(members: Bits) -> Bits:
    return members & (members - 1)
