"""Events are integer codes inside the engine. These are their printable faces, made on demand and kept."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dicecourt.core.errors import RuleError
from dicecourt.core.pen import as_json_item

if TYPE_CHECKING:
    from dicecourt.core.game import Game


class Action:
    """One event. `str(action)` is the event as a transcript writes it, and `verb` its first word."""

    def __init__(self, code: int, text: str) -> None:
        self._code = code
        self._text = text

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
        return isinstance(other, Action) and self._code == other.code and self._text == str(other)

    def __hash__(self) -> int:
        return self._code  # not the text's, so that a set of actions has one order whatever PYTHONHASHSEED is

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._code, self._text)


class Lexicon:
    """A game's events by code and by clean text. Those that name a player are made afresh each time."""

    def __init__(self, game: "Game") -> None:
        self.game = game
        self.actions: list[Action | None] = [None] * game.code_count()
        self.spelt: list[bytes | None] = [None] * game.code_count()
        self.in_json: list[bytes | None] = []  # only a program needs these
        self.by_text: dict[str, int] = {}

    def action(self, code: int, names: tuple[str, ...]) -> Action:
        action = self.actions[code]
        if action is None:
            action = self.game.action_class(code, self.game.spell(code, names))
            if not self.game.names_player(code):
                self.actions[code] = action
        return action

    def encoded(self, code: int, names: tuple[str, ...]) -> bytes:
        """The event's text as it follows another on a line, separator included."""
        text = self.spelt[code]
        if text is None:
            text = ((" " if self.game.is_card(code) else "; ") + self.game.spell(code, names)).encode()
            if not self.game.names_player(code):
                self.spelt[code] = text
        return text

    def is_card(self, code: int, names: tuple[str, ...]) -> bool:
        """The game's `is_card`, without a call into Python."""
        return self.encoded(code, names)[0] == 32

    def json_item(self, code: int, names: tuple[str, ...]) -> bytes:
        """The event's text as a JSON string, and then a comma."""
        if not self.in_json:
            self.in_json = [None] * len(self.actions)
        item = self.in_json[code]
        if item is None:
            item = as_json_item(self.game.spell(code, names))
            if not self.game.names_player(code):
                self.in_json[code] = item
        return item

    def code_of(self, answer: object, names: tuple[str, ...]) -> int:
        """The code of an action, or of its exact text; -1 for anything else."""
        if isinstance(answer, Action):
            action = answer
            if 0 <= action._code < len(self.actions) and self.actions[action._code] is action:
                return action._code
            answer = action._text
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
        return event[0] if self.remember(text, event, names) else -1

    def remember(self, text: str, event: Sequence[int], names: tuple[str, ...]) -> bool:
        """Is `text` the clean spelling of this one-code event? If so it is found at once from now on."""
        if len(event) != 1 or self.game.spell(event[0], names) != text:
            return False
        if not self.game.names_player(event[0]):
            self.by_text[text] = event[0]
        return True
