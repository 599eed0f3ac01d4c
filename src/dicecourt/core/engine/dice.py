"""A throw of two dice as a number below THROWS. The build inlines this module."""

TOTAL_ONLY = 64  # + the total, for a throw whose dice were not noted
THROWS = 128


def throw_of(first: int, second: int) -> int:
    return first * 8 + second


def first_die(throw: int) -> int:
    return throw >> 3 & 7


def second_die(throw: int) -> int:
    return throw & 7


def is_total_only(throw: int) -> bool:
    return throw >= TOTAL_ONLY


def total_of(throw: int) -> int:
    return throw - TOTAL_ONLY if throw >= TOTAL_ONLY else first_die(throw) + second_die(throw)


def is_two_dice(throw: int) -> bool:
    return 0 <= throw < TOTAL_ONLY and 1 <= first_die(throw) <= 6 and 1 <= second_die(throw) <= 6


def shows_six(throw: int) -> bool:
    return throw < TOTAL_ONLY and (first_die(throw) == 6 or second_die(throw) == 6)


def is_total(throw: int) -> bool:
    return TOTAL_ONLY + 2 <= throw <= TOTAL_ONLY + 12


def ways_to_throw(total: int) -> int:
    """Return how many of the 36 throws have this total."""
    return total - 1 if total <= 7 else 13 - total
