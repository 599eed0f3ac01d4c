"""Events as users see them. The engine knows an event only by its integer code, and a `Lexicon` turns codes into
`Action`s and text, and back.
"""

import warnings
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

import msgspec

from dicecourt.support import native
from dicecourt.support.errors import DicecourtWarning, RuleError

_CALLER = 2 if __file__.endswith(".py") else 1  # a warning's stack level; compiled code has no frame of its own
_ZERO, _COMMA = b"0,"
_MAX_NAMED_TEXTS = 1024


class Action:
    """One event. `str(action)` is the event as a transcript writes it, and `verb` its first word."""

    def __init__(self, code: int, text: str) -> None:
        self._code = code
        self._text = str.__str__(text)

    @property
    def code(self) -> int:
        """The game's own number for this event."""
        return self._code

    @property
    def verb(self) -> str:
        return self._text.partition(" ")[0]

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{self._text}>"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Action):
            return self._code == other.code and self._text == str(other)
        if isinstance(other, str) and self._text == other:
            # The answer stays False: equal things must hash alike, and True would change what existing bots play.
            message = "an action never equals its text: compare str(action), or ask `text in view.legal`"
            warnings.warn(message, DicecourtWarning, stacklevel=_CALLER)
        return False

    # Actions are ordered, so that `max` can settle a tie between (score, action) pairs.

    def __lt__(self, other: "Action") -> bool:
        return (self._code, self._text) < (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __le__(self, other: "Action") -> bool:
        return (self._code, self._text) <= (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __gt__(self, other: "Action") -> bool:
        return (self._code, self._text) > (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __ge__(self, other: "Action") -> bool:
        return (self._code, self._text) >= (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        # The text is left out, so that a set of actions has the same order whatever PYTHONHASHSEED is.
        return self._code

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._code, self._text)


def code_in(action: Action) -> int:
    """Return an action's code, even if a subclass has overridden `code`."""
    return action._code


class ByteWriter:
    """A growing buffer for logs and JSON messages. Each JSON value is followed by a comma, which `close` takes back."""

    def __init__(self) -> None:
        self.data = native.new_buffer(4096)
        self.length = 0

    def put(self, piece: bytes, skip: int = 0) -> None:
        self._make_room(len(piece))
        self.length += native.copy_bytes(self.data, self.length, piece, skip)

    def take(self) -> bytes:
        """Return all that has been written since the last call, and start again."""
        length = self.length
        self.length = 0
        return native.first_bytes(self.data, length)

    def number(self, value: int) -> None:
        """Write a JSON number, or `null` for a negative one."""
        if value < 0:
            self.put(b"null,")
        else:
            self._digits(value)

    def _digits(self, value: int) -> None:
        power = 1
        while value // power >= 10:
            power *= 10
        self._make_room(12)
        while power:
            self._add(_ZERO + value // power % 10)
            power //= 10
        self._add(_COMMA)

    def flag(self, value: bool) -> None:
        self.put(b"true," if value else b"false,")

    def close(self, ending: bytes) -> None:
        """End an array or an object."""
        if self.length and self.data[self.length - 1] == _COMMA:
            self.length -= 1
        self.put(ending)

    def _add(self, byte: int) -> None:
        self.data[self.length] = byte
        self.length += 1

    def _make_room(self, more: int) -> None:
        if self.length + more > len(self.data):
            self._grow(more)

    def _grow(self, more: int) -> None:
        """This is a method of its own so that `_make_room` is small enough to be inlined."""
        self.data += bytes(self.length + more)


def as_json_item(value: object) -> bytes:
    return msgspec.json.encode(value) + b","


class Spelling(Protocol):
    """What a lexicon needs of its game."""

    name: ClassVar[str]
    _first_secret: ClassVar[int]
    options: dict[str, int | str]

    @property
    def action_class(self) -> type[Action]: ...
    @property
    def board_hash(self) -> str: ...
    def code_count(self) -> int: ...
    def spell(self, code: int, names: Sequence[str]) -> str: ...
    def read(self, text: str, names: Sequence[str]) -> Sequence[int]: ...
    def names_player(self, code: int) -> bool: ...
    def is_card(self, code: int) -> bool: ...
    def _as_seen_by(self, seat: int, code: int) -> int: ...


class Lexicon:
    """A cache of one game's actions and their texts, by code.

    An event that names a player is not cached by its code alone, since its text differs from table to table.
    """

    def __init__(self, game: Spelling) -> None:
        self.game = game
        self.fingerprint = f"{game.name}/{game.board_hash}/{sorted(game.options.items())}"
        self.actions: list[Action | None] = [None] * game.code_count()
        self.log_texts: list[bytes | None] = []  # these grow as far as the codes that are asked for
        self.json_texts: list[bytes | None] = []
        self.named_texts: dict[tuple[int, tuple[str, ...]], bytes] = {}  # for events that name a player
        self.kinds = bytearray(len(self.actions))  # 2 for a card, 1 for any other event, or 0 if not yet asked
        self.by_text: dict[str, int] = {}
        self.first_secret = game._first_secret

    def action(self, code: int, names: tuple[str, ...]) -> Action:
        if not 0 <= code < len(self.actions):
            raise ValueError(f"{code} is the code of no event of {self.game.name}")
        action = self.actions[code]
        if action is None:
            action = self._new_action(code, names)
            if action is None:
                raise TypeError("action_class made no action")
        return action

    def _new_action(self, code: int, names: tuple[str, ...]) -> Action:
        action = self.game.action_class(code, self.game.spell(code, names))
        if not self.game.names_player(code):
            self.actions[code] = action
        return action

    def write(self, writer: ByteWriter, code: int, names: tuple[str, ...], follows_event: bool) -> None:
        """Write an event for a log, after the separator that follows another event or the player's name."""
        writer.put(self._log_text(code, names), 0 if follows_event else 1)

    def write_json(self, writer: ByteWriter, code: int, names: tuple[str, ...]) -> None:
        """Write an event as an item of a JSON array, without the opening quote."""
        item = self.json_texts[code] if code < len(self.json_texts) else None
        if item is None:
            item = self._keep(self.json_texts, code, as_json_item(self.game.spell(code, names))[1:])
        writer.put(item)

    def is_card(self, code: int) -> bool:
        """Answer as the game's `is_card` does, but without a call into Python."""
        if not 0 <= code < len(self.kinds):
            raise ValueError(f"{code} is the code of no event of {self.game.name}")
        if not self.kinds[code]:
            self.kinds[code] = 2 if self.game.is_card(code) else 1
        return self.kinds[code] == 2

    def as_seen_by(self, seat: int, code: int) -> int:
        """Return the code that this seat is told for an event. It has a `?` for any card that the seat may not see."""
        return code if code < self.first_secret else self.game._as_seen_by(seat, code)

    def _log_text(self, code: int, names: tuple[str, ...]) -> bytes:
        text = self.log_texts[code] if code < len(self.log_texts) else None
        return text if text is not None else self._spell(code, names)

    def _spell(self, code: int, names: tuple[str, ...]) -> bytes:
        text = self.named_texts.get((code, names))
        if text is None:
            separator = " " if self.game.is_card(code) else "; "
            text = self._keep(self.log_texts, code, (separator + self.game.spell(code, names)).encode())
            if self.game.names_player(code):
                if len(self.named_texts) == _MAX_NAMED_TEXTS:
                    self.named_texts.clear()
                self.named_texts[code, names] = text
        return text

    def _keep(self, texts: list[bytes | None], code: int, text: bytes) -> bytes:
        if not self.game.names_player(code):
            texts += [None] * (code + 1 - len(texts))
            texts[code] = text
        return text

    def code_of(self, answer: object, names: tuple[str, ...]) -> int:
        """Return the code of an action or of its exact text, or -1 for anything else."""
        if isinstance(answer, Action):
            action = answer
            code = code_in(action)
            if 0 <= code < len(self.actions) and self.actions[code] is action:
                return code
            answer = Action.__str__(action)
        if not isinstance(answer, str):
            return -1
        text = str.strip(answer)
        known = self.by_text.get(text)
        return known if known is not None else self._read_exact(text, names)

    def _read_exact(self, text: str, names: tuple[str, ...]) -> int:
        try:
            event = self.game.read(text[:500], names)
        except RuleError:
            return -1
        if len(event) != 1 or self.game.spell(event[0], names) != text:
            return -1
        if not self.game.names_player(event[0]):
            self.by_text[text] = event[0]
        return event[0]
