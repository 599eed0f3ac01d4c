"""A position as one line of text: the game's name, then fields of the form `key=value`.

In a value, `/` separates the seats, `+` separates the items of a list, and `-` stands for none. The fields that all
games share are read and written here, and each game adds its own.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, TypeVar, cast
from urllib.parse import quote

from dicecourt.core.action import Spelling
from dicecourt.core.engine.constants import MAX_SEATS, NOBODY
from dicecourt.core.engine.state import EngineState
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import counted, fold, listing, quoted, suggestion

Item = TypeVar("Item")
NONE = "-"
VERSION = 1
MAX_CHARACTERS = 60_000  # so that a position fits on a line of a transcript
MAX_TURNS = 999_999_999


class PositionError(DicecourtError, ValueError):
    def __str__(self) -> str:
        return f"this position is refused: {self.args[0]}"


class NoPositions(DicecourtError):
    """A plugin's state cannot be written as text."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise PositionError(otherwise)


def spell_list(items: Iterable[object]) -> str:
    return "+".join(map(str, items))


def spell_seats(values: Iterable[object]) -> str:
    """Return one value for each seat, or an empty text if no seat has any."""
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
    """The fields of a position that have not been read yet. Each is taken once, and `finish` refuses any left over."""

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
        """Return a list of seats, as a set of bits."""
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
        """Return a list for each seat."""
        none: list[Item] = []
        return [list(items) for items in self.each_seat(key, lambda text: _items(text, read), none)]

    def finish(self) -> None:
        if self.left:
            key = next(iter(self.left))
            raise PositionError(f"the field {quoted(key)} has no place here{suggestion(key, self.asked)}")


def _items(text: str, read: Callable[[str], Item]) -> list[Item]:
    return [] if text == NONE else [read(item) for item in text.split("+")]


# The fields that all games share.


class _Game(Spelling, Protocol):
    board: object

    @property
    def changed_options(self) -> dict[str, int | str]: ...
    def _lacks_cards(self, state: EngineState) -> bool: ...
    def _position_fields(self, state: EngineState) -> dict[str, object]: ...


def position_of(state: EngineState) -> str:
    """Return the position as one line of text."""
    game = cast(_Game, state.lexicon.game)
    if game._lacks_cards(state):
        raise DicecourtError("a position needs everyone's cards; take a state from view.sample(rng)")
    fields = {
        "board": _board_of(game),
        "options": spell_list(_options_of(game)),
        "players": state.players != 2 and state.players,
        "turns": state.turns,
        "seat": state.seat if 0 <= state.seat < state.players else 0,
        "winner": state.over and ("none" if state.winner == NOBODY else str(state.winner)),
        **game._position_fields(state),
    }
    words = [f"{key}={'yes' if value is True else value}" for key, value in fields.items() if value]
    text = " ".join([f"{quote(game.name, safe='')}/{VERSION}", *words])
    if len(text) > MAX_CHARACTERS:
        raise NoPositions(f"this position is over the limit of {MAX_CHARACTERS:,} characters")
    return text


def fields_in(text: str, game: _Game) -> Fields:
    """Check that the text is of this game, board and options, and return the fields that are left to read."""
    if not isinstance(text, str):
        raise TypeError(f"a position is text, not a {type(text).__name__}")
    require(len(text) <= MAX_CHARACTERS, f"it is over the limit of {MAX_CHARACTERS:,} characters")
    first, *words = text.split() or [""]
    name, slash, version = first.rpartition("/")
    own_name = quote(game.name, safe="")
    require(slash, f"it must start with {own_name}/{VERSION}, not {quoted(first)}")
    require(fold(name) == fold(own_name), f"it is of the game {quoted(name)}, not of {game.name}")
    require(version == str(VERSION), f"this release reads positions of version {VERSION}, not {quoted(version)}")
    fields = Fields(words)
    own_board = _board_of(game)
    own_options = _options_of(game)
    board = fields.take("board", str, own_board)
    require(board == own_board, f"it is on the board whose hash is {quoted(board)}, not on this one ({own_board})")
    options = fields.items("options", str)
    stated = spell_list(options) or "the defaults"
    own = spell_list(own_options) or "the defaults"
    require(sorted(options) == sorted(map(fold, own_options)), f"its options are {stated[:200]}, and the game's {own}")
    fields.players = fields.number("players", 2, MAX_SEATS, 2)
    return fields


def set_progress(state: EngineState, fields: Fields, turns: int) -> None:
    """Give a new state the position's seat, turns and winner."""
    over = "winner" in fields.left
    winners = {"none": NOBODY} | {str(seat): seat for seat in range(state.players)}
    winner = fields.choice("winner", winners, NOBODY)
    seat = fields.seat("seat", 0)
    is_in_time = not state.max_turns or turns < state.max_turns + over
    require(is_in_time, f"{turns} turns have ended, and the game is drawn at {state.max_turns} (max-turns)")
    state.set_progress(seat, NOBODY, turns, over, winner)


def _board_of(game: _Game) -> str:
    return "" if game.board is None else game.board_hash


def _options_of(game: _Game) -> list[str]:
    return [f"{quote(key)}:{quote(str(value), safe='')}" for key, value in sorted(game.changed_options.items())]
