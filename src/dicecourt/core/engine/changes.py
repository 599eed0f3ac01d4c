"""Changes: events of a record that state what happened to the position, such as `put bob Sligo`.

They say what a Chance card did, or describe a slip that the table let stand. A change has a code like any other event,
from `FIRST_CHANGE` up. Where a card says what it does, its changes are read as the engine's own events.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from dicecourt.core.engine.constants import FIRST_CHANGE, MAX_TURNS_OWED, NOBODY, PASS, UNSEEN
from dicecourt.core.engine.state import EngineState
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted, unknown

_FORMS = {
    "put": ("puts",),
    "owes": ("owe", "owed"),
    "again": (),
    "give": ("gives", "gave"),
    "take": ("takes", "took"),
    "add": ("adds", "added"),
    "remove": ("removes", "removed"),
    "keep": ("keeps", "kept"),
    "use": ("uses", "used"),
    "lay": ("lays", "laid"),
    "miss": (),
    "swap": ("swaps", "swapped"),
}
_VERBS = list(_FORMS)


class Change(NamedTuple):
    verb: str
    player: int = NOBODY  # the seat that it names
    argument: int = 0  # a place, a card or a number, or UNSEEN

    @property
    def code(self) -> int:
        return FIRST_CHANGE + (_VERBS.index(self.verb) << 24) + (self.player + 1 << 20) + self.argument


def change_of(code: int) -> Change:
    return Change(_VERBS[code - FIRST_CHANGE >> 24], (code >> 20 & 15) - 1, code & UNSEEN)


def require_possible(holds: object, otherwise: str) -> None:
    if not holds:
        raise RuleError("G8", otherwise)


class Changes:
    """Reads, writes and makes one game's changes. A game with no `examples` has none."""

    examples: ClassVar[Mapping[str, str]] = {}  # for each verb, how it is written

    cards: Sequence[int] = ()  # all that an unseen card may be

    def __init__(self) -> None:
        self.verb_forms = {form: verb for verb in self.examples for form in (verb, *_FORMS[verb])}

    def read(self, text: str, names: Sequence[str]) -> int:
        """Return the code of a folded change, whose first word is one of `verb_forms`. May raise `RuleError`."""
        word, _, rest = text.partition(" ")
        verb = self.verb_forms[word]
        player = NOBODY
        if bool(rest) == (verb in ("again", "keep")) and not (verb == "keep" and rest in ("it", "the card", "card")):
            raise self._unreadable(verb, text)
        if verb == "swap":
            player, rest = _split_player(re.sub(r"^(?:places )?with (?=.)", "", rest), names)
            if rest:
                raise self._unreadable(verb, text)
            return Change(verb, player).code
        if verb in ("put", "owes", "miss", "give", "take"):
            player, rest = _split_player(rest, names)
            if not rest:
                raise self._unreadable(verb, text)
        if verb in ("owes", "miss"):
            turns = re.fullmatch(r"([0-9]{1,9})(?: turns?)?", rest)
            if not turns:
                raise self._unreadable(verb, text)
            require_possible(int(turns[1]) <= MAX_TURNS_OWED, f"a player owes at most {MAX_TURNS_OWED} turns")
            return Change(verb, player, int(turns[1])).code
        return Change(verb, player, 0 if verb in ("again", "keep") else self.read_argument(verb, rest)).code

    def _unreadable(self, verb: str, text: str) -> RuleError:
        return RuleError("G1", f"cannot read {quoted(text)}; this change is written like '{self.examples[verb]}'", text)

    def spell(self, code: int, names: Sequence[str]) -> str:
        verb, player, argument = change_of(code)
        if verb in ("again", "keep"):
            return verb
        if verb == "swap":
            return f"swap {names[player]}"
        last = "?" if argument == UNSEEN else str(argument)
        if argument != UNSEEN and verb not in ("owes", "miss"):
            last = self.spell_argument(verb, argument)
        return " ".join([verb, *([] if player == NOBODY else [names[player]]), last])

    def as_events(self, state: Any, seat: int, code: int) -> list[int] | None:
        """Return the engine's events that this change stands for, if it is what the card in play says. Otherwise None.

        There are none if it only repeats what the card has done. All but the last were left unwritten.
        """
        return None

    def is_due(self, state: EngineState, seat: int, code: int) -> bool:
        """Say whether a card calls for this change, so that it needs no ruling."""
        return seat == state.changer or change_of(code).verb == "use"

    def make(self, state: Any, seat: int, code: int) -> None:
        """Make a change that this seat wrote. Raises `RuleError` if it would leave an impossible position."""
        change = change_of(code)
        self.make_way(state, seat, change)
        if change.verb == "owes":
            state.set_turns_owed(change.player, change.argument)
        elif change.verb == "again":
            state.set_again()
        else:
            self.move_pieces(state, seat, change)

    def make_way(self, state: EngineState, seat: int, change: Change) -> None:
        """Decline what must be over before a change: a step that it could upset, or another's turn before `again`."""
        changer = state.changer
        require_possible(not state.setting_up, "a change cannot come before the set-up is over")
        while not state.over and (self.is_delicate(state) or (change.verb == "again" and seat != state.seat)):
            can_pass = not state.chance and state.allows(PASS)
            require_possible(can_pass, f"{state.names[state.seat]} is in the middle of a turn, which must go on first")
            state.holds_turn = True
            state.push(PASS)
        require_possible(not state.over, "the game is over")
        state.holds_turn = False
        state.changer = changer

    # What each game defines.

    def read_argument(self, verb: str, text: str) -> int:
        raise NotImplementedError

    def spell_argument(self, verb: str, argument: int) -> str:
        raise NotImplementedError

    def is_delicate(self, state: Any) -> bool:
        """Say whether the pending step relies on where the pieces are."""
        raise NotImplementedError

    def move_pieces(self, state: Any, seat: int, change: Change) -> None:
        raise NotImplementedError


def _split_player(text: str, names: Sequence[str]) -> tuple[int, str]:
    for seat in sorted(range(len(names)), key=lambda seat: -len(names[seat])):
        if found := re.fullmatch(re.escape(fold(names[seat])).replace(r"\-", " ?- ?") + r"(?:[,:]? |$)(.*)", text):
            return seat, found[1]
    raise unknown("player", text.partition(" ")[0], names)
