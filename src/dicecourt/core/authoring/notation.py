"""A game's events as text, and back."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from dicecourt.core.action import Action
from dicecourt.core.engine import constants
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted, unknown

_IRREGULAR_IN_ENGLISH = {"drew": "draw", "drawn": "draw", "sent": "send", "held": "hold"}


class GameNotation:
    """A base of `Game`. The defaults serve a game that lists its `events`."""

    events: ClassVar[Sequence[str]] = ("pass",)  # the text of each code; code 0 is always `pass`
    verb_aliases: ClassVar[Mapping[str, str]] = {}  # other words that may be typed, each with its verb
    action_class: ClassVar[type[Action]] = Action

    def read(self, text: str, names: Sequence[str]) -> Sequence[int]:
        """The codes of one typed event. Raises `RuleError` if it is no event of this game."""
        word, _, rest = fold(text).partition(" ")
        verb = self.verb_forms.get(word)
        if verb is None:
            raise unknown("event", word, self.verbs())
        if verb == "forfeit":
            raise RuleError("G1", "a forfeit is no action", word)
        if verb != "pass":
            return self.parse(verb, rest, names)
        if rest:
            raise RuleError("G1", f"nothing follows pass, but here {quoted(rest)} does", rest)
        return (constants.PASS,)

    @cached_property
    def verb_forms(self) -> dict[str, str]:
        """Each way to type a verb (`rolls`, `rolled`, `drew`), with the verb."""
        verbs = [*self.verbs(), "pass", "forfeit"]
        forms = {form: verb for form, verb in {**_IRREGULAR_IN_ENGLISH, **self.verb_aliases}.items() if verb in verbs}
        for verb in verbs:
            stem = verb.removesuffix("e")
            forms |= dict.fromkeys([verb + ("es" if verb.endswith("s") else "s"), stem + "ed", stem + "ing"], verb)
        return forms | {verb: verb for verb in verbs}

    # What a game may define.

    def code_count(self) -> int:
        return len(self.events)

    def verbs(self) -> Sequence[str]:
        return list(dict.fromkeys(event.split()[0] for event in self.events))

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self.events[code]

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        """The code of an event, then those of any cards that it deals. `rest` is in lower case."""
        text = f"{verb} {rest}".strip()
        for code, event in enumerate(self.events):
            if fold(event) == text:
                return (code,)
        raise unknown("event", text, self.events)

    def names_player(self, code: int) -> bool:
        """Does this code's text depend on the players' names?"""
        return False

    def is_card(self, code: int) -> bool:
        """Is this a card dealt face down, written as one more word of the event before it?"""
        return False

    def agrees(self, written: int, drawn: int) -> bool:
        """Is a written roll or card a true account of the one that the seed gives?"""
        return written == drawn
