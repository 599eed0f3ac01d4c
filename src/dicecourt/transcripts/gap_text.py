"""Events with a gap, such as `roll ?` and `towns Sligo ? ?`, as text and back."""

import re
from collections.abc import Sequence

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support.words import read_dice

_UNKNOWN_ROLL = re.compile(r"\?(?:(?: ?[,+] ?| and | )?\?)?")


def read_gap(event: str, game: Game, names: Sequence[str]) -> Sequence[int] | None:
    """The codes of a folded event that has a gap, or None if it has none. May raise `RuleError`."""
    word, _, rest = event.replace("?", " ?", 1).partition(" ")
    verb, rest, engine = game.verb_forms.get(word), rest.strip(), engine_of(game)
    if verb == "roll" and _UNKNOWN_ROLL.fullmatch(rest):
        return (constants.UNKNOWN_ROLL,)
    if verb == "roll" and engine.total_is_a_gap and re.fullmatch("[0-9]+", rest):
        return (constants.ROLL_TOTAL - read_dice(rest, total_will_do=True)[0],)
    if verb in engine.dealing_verbs and "?" in rest:
        deal, *seen = game.parse(verb, " ".join(rest.replace("?", " ").split()), names)
        return (engine.deal_of(deal, len(seen) + rest.count("?")), *seen, *[constants.UNKNOWN_CARD] * rest.count("?"))
    return None


def spell_event(codes: Sequence[int], game: Game, names: Sequence[str]) -> str:
    """The clean text of an event, with or without gaps."""
    if codes[0] <= constants.UNKNOWN_ROLL:
        return "roll ?" if codes[0] == constants.UNKNOWN_ROLL else f"roll {constants.ROLL_TOTAL - codes[0]}"
    return " ".join(["?" if code == constants.UNKNOWN_CARD else game.spell(code, names) for code in codes])
