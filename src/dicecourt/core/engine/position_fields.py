"""The `key=value` fields of a position. `/` parts the seats, `+` the items of a list, and `-` stands for none."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import counted, fold, listing, quoted, suggestion

Item = TypeVar("Item")
NONE = "-"


class PositionError(DicecourtError, ValueError):
    def __str__(self) -> str:
        return f"this position is refused: {self.args[0]}"


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise PositionError(otherwise)


def spell_list(items: Iterable[object]) -> str:
    return "+".join(map(str, items))


def spell_seats(values: Iterable[object]) -> str:
    """Nothing, if no seat has anything."""
    texts = [str(value or "") for value in values]
    return "/".join([text or NONE for text in texts]) if any(texts) else ""


def spell_set(members: int) -> str:
    return spell_list(members_of(members))


def members_of(members: int) -> list[int]:
    return [member for member in range(members.bit_length()) if members >> member & 1]


def set_of(members: Iterable[int]) -> int:
    return sum([1 << member for member in set(members)])


def whole_number(text: str, least: int, most: int) -> int:
    is_in_range = re.fullmatch(r"-?[0-9]{1,10}", text) and least <= int(text) <= most
    require(is_in_range, f"{quoted(text)} is not a whole number from {least} to {most}")
    return int(text)


class Fields:
    """Each is taken once. Any that is left has no place in the position."""

    def __init__(self, words: Iterable[str]) -> None:
        self.left: dict[str, str] = {}
        self.asked: list[str] = []
        self.players = 0
        for word in words:
            key, _, value = word.partition("=")
            key = key if key.startswith(".") else fold(key)
            require(key and value, f"{quoted(word)} is not written KEY=VALUE")
            require(key not in self.left, f"{quoted(key)} is given twice")
            self.left[key] = value

    def take(self, key: str, read: Callable[[str], Item], default: Item) -> Item:
        self.asked.append(key)
        if key not in self.left:
            return default
        try:
            return read(fold(self.left.pop(key)))
        except (PositionError, RuleError) as error:
            cause = error.message if isinstance(error, RuleError) else error.args[0]
            raise PositionError(f"in {key}, {cause}") from None

    def number(self, key: str, least: int, most: int, default: int) -> int:
        return self.take(key, lambda text: whole_number(text, least, most), default)

    def seat(self, key: str, default: int) -> int:
        return self.number(key, 0, self.players - 1, default)

    def choice(self, key: str, choices: Mapping[str, Item], default: Item) -> Item:
        def read(text: str) -> Item:
            require(text in choices, f"{quoted(text)} is not {listing(choices, limit=20)}")
            return choices[text]

        return self.take(key, read, default)

    def flag(self, key: str, default: bool = False) -> bool:
        return self.choice(key, {"yes": True, "no": False}, default)

    def items(self, key: str, read: Callable[[str], Item]) -> list[Item]:
        return self.take(key, lambda text: _items(text, read), [])

    def seats(self, key: str) -> int:
        """A set of them."""
        seats = self.items(key, lambda text: whole_number(text, 0, self.players - 1))
        require(len(set(seats)) == len(seats), f"in {key}, a seat is given twice")
        return set_of(seats)

    def each_seat(self, key: str, read: Callable[[str], Item], none: Item) -> list[Item]:
        def read_all(text: str) -> list[Item]:
            parts = text.split("/")
            require(len(parts) == self.players, f"{counted(len(parts), 'seat')} given, and players is {self.players}")
            return [none if part == NONE else read(part) for part in parts]

        return self.take(key, read_all, [none] * self.players)

    def lists(self, key: str, read: Callable[[str], Item]) -> list[list[Item]]:
        """One for each seat."""
        none: list[Item] = []
        return [list(items) for items in self.each_seat(key, lambda text: _items(text, read), none)]

    def finish(self) -> None:
        for key in self.left:
            raise PositionError(f"the field {quoted(key)} has no place here{suggestion(key, self.asked)}")


def _items(text: str, read: Callable[[str], Item]) -> list[Item]:
    return [] if text == NONE else [read(item) for item in text.split("+")]
