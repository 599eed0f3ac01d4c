"""What a Chance card does (I12): its steps as the board file writes them, and as the engine plays them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dicecourt.core.engine.constants import MAX_TURNS_OWED
from dicecourt.games.ireland import codes
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, listing, quoted, suggestion


class Effect(NamedTuple):
    """A name for a usual list of steps. `{steps}` and `{town}` are the card's keys of those names."""

    does: tuple[str, ...]
    words: str  # for a picture


EFFECTS = {
    "keep": Effect(("keep", "move block"), "keep it, to move any block"),
    "miss": Effect(("miss me 1",), "miss a turn"),
    "again": Effect(("again",), "take another turn"),
    "forward": Effect(("may move me {steps}",), "may move {squares}"),
    "go": Effect(("put me {town}",), "go to {town}"),
    "send": Effect(("put rival {town}",), "send an opponent to {town}"),
    "other": Effect(("other",), "do as the card says"),
}

_RIVALS = range(codes.NEXT, codes.MAX_PLAYERS)
_WHOM: dict[str, Sequence[int]] = {
    "me": [codes.ME],
    "rival": [codes.CHOSEN],
    "next": [codes.NEXT],
    "rivals": _RIVALS,
    "everyone": [codes.ME, *_RIVALS],
}
_ANYONE, _ONE_RIVAL = f"(?P<whom>{'|'.join(_WHOM)})", "(?P<whom>rival|next)"
_NUMBER = "(?P<number>[0-9]{1,9})"
_NEAREST = {"nearest town": codes.NEAREST_TOWN, "nearest port": codes.NEAREST_PORT}


class _Form(NamedTuple):
    example: str
    pattern: str
    verb: int
    numbers: range = range(0)


_FORMS = (
    _Form("put me Cork", f"put {_ANYONE} (?P<place>.+)", codes.DO_PUT),
    _Form("move me 3", f"move me {_NUMBER}", codes.DO_MOVE, range(1, codes.MAX_STEPS + 1)),
    _Form("move me 3 back", f"move me {_NUMBER} back", codes.DO_BACK, range(1, codes.MAX_STEPS + 1)),
    _Form("move block", "move block", codes.DO_MOVE_BLOCK),
    _Form("remove block", "remove block", codes.DO_REMOVE_BLOCK),
    _Form("miss me 2", f"miss {_ANYONE} {_NUMBER}", codes.DO_MISS, range(1, MAX_TURNS_OWED + 1)),
    _Form("owes me 0", f"owes {_ANYONE} {_NUMBER}", codes.DO_OWES, range(MAX_TURNS_OWED + 1)),
    _Form("again", "again", codes.DO_AGAIN),
    _Form("swap rival", f"swap {_ONE_RIVAL}", codes.DO_SWAP),
    _Form("give me", f"give {_ANYONE}", codes.DO_GIVE),
    _Form("take me", f"take {_ANYONE}", codes.DO_TAKE),
    _Form("pass next", f"pass {_ONE_RIVAL}", codes.DO_GIVE),
    _Form("other", "other", codes.DO_OTHER),
)
_CHOICES = codes.DO_CHOOSE, codes.DO_MOVE, codes.DO_BACK, codes.DO_MOVE_BLOCK, codes.DO_REMOVE_BLOCK


class Step(NamedTuple):
    """One thing that happens to one player."""

    verb: int
    whom: int = codes.ME
    argument: int = 0
    is_optional: bool = False  # declining it ends the card


class Plan(NamedTuple):
    """All that a card does."""

    does: tuple[str, ...]  # in its clean spelling
    fate: int  # whether it is obeyed at once, or kept
    steps: tuple[Step, ...]


def plan_of(does: Sequence[str], towns: Mapping[str, int], ids: Sequence[str]) -> Plan:
    """Read a card's steps. `towns` has each town's square by its folded names. Raises `DicecourtError`."""
    if len(does) > codes.MAX_CARD_STEPS:
        raise DicecourtError(f"{len(does)} steps is over the limit of {codes.MAX_CARD_STEPS}")
    texts = [_spelt_out(fold(text)) for text in does]
    is_kept = texts[:1] == ["keep"]
    if is_kept and texts[1:] in ([], ["move block"]):
        return Plan(EFFECTS["keep"].does, codes.KEPT_TO_CLEAR, ())
    clean = ["keep"] if is_kept else []
    steps: list[Step] = []
    for written, text in list(zip(does, texts, strict=True))[len(clean) :]:
        try:
            spelt, more = _read_step(text, steps, towns, ids)
            _check_order(more[-1], steps, is_kept)
        except DicecourtError as error:
            raise DicecourtError(f"{quoted(written)}: {error}") from None
        clean.append(spelt)
        steps += more
    return Plan(tuple(clean), codes.KEPT_TO_USE if is_kept else codes.OBEYED, tuple(steps))


def _spelt_out(text: str) -> str:
    """An effect's name is a step too, as in `go Dublin`."""
    name, _, rest = text.partition(" ")
    if name in EFFECTS and name != "keep" and bool(rest) == ("{" in EFFECTS[name].does[0]):
        return EFFECTS[name].does[0].format(steps=rest, town=rest)
    return text


def _read_step(
    text: str, earlier: Sequence[Step], towns: Mapping[str, int], ids: Sequence[str]
) -> tuple[str, list[Step]]:
    """Return a step's clean spelling, and what the engine plays for it."""
    plain = text.removeprefix("may ")
    form, parts = _form_of(plain)
    argument = 0
    if number := parts.get("number"):
        argument = int(number)
        if argument not in form.numbers:
            raise DicecourtError(f"its number is from {form.numbers[0]} to {form.numbers[-1]}")
    elif (place := parts.get("place", "")) in _NEAREST:
        argument = _NEAREST[place]
    elif place in towns:
        argument = towns[place]
        text = text.removesuffix(place) + ids[argument]
    elif place:
        raise DicecourtError(f"there is no town {quoted(place)}{suggestion(place, [*ids, *_NEAREST])}")

    whom = _WHOM[parts.get("whom", "me")]
    steps = [Step(form.verb, each, argument) for each in whom]
    if plain.startswith("pass "):
        steps = [Step(codes.DO_TAKE, codes.ME, codes.PASSED_ON), Step(codes.DO_GIVE, whom[0], codes.PASSED_ON)]
    if codes.CHOSEN in whom and not any(step.verb == codes.DO_CHOOSE for step in earlier):
        steps.insert(0, Step(codes.DO_CHOOSE, codes.ME, codes.SEND if form.verb == codes.DO_PUT else codes.CHOOSE))
    if text.startswith("may "):
        first = steps[0]
        if not (first.verb in _CHOICES or (first.verb in (codes.DO_PUT, codes.DO_TAKE) and first.whom == codes.ME)):
            raise DicecourtError("only a step that starts with a choice of square, rival, card or block can have may")
        steps[0] = first._replace(is_optional=True)
    return text, steps


def _form_of(text: str) -> tuple[_Form, dict[str, str]]:
    for form in _FORMS:
        if found := re.fullmatch(form.pattern, text):
            return form, found.groupdict()
    verb = text.partition(" ")[0]
    if verb == "keep":
        raise DicecourtError("keep stands alone, as the first step")
    alike = [form for form in _FORMS if form.example.startswith(f"{verb} ") or form.example == verb]
    if not alike:
        verbs = dict.fromkeys([*(form.example.partition(" ")[0] for form in _FORMS), "keep"])
        raise DicecourtError(f"a step starts with {listing(verbs, limit=20)}{suggestion(verb, verbs)}")
    people = listing(name for name in _WHOM if name in alike[0].pattern)
    hint = f", and it can touch {people}" if "whom" in alike[0].pattern else ""
    raise DicecourtError(f"that step is written like {listing(quoted(form.example) for form in alike)}{hint}")


def _check_order(step: Step, earlier: Sequence[Step], is_kept: bool) -> None:
    if any(each.verb == codes.DO_OTHER for each in earlier):
        raise DicecourtError("other is the last step")
    moves = codes.DO_PUT, codes.DO_MOVE, codes.DO_BACK
    has_moved = any(each.verb == codes.DO_SWAP or (each.verb in moves and each.whom == codes.ME) for each in earlier)
    if step.verb == codes.DO_BACK and (is_kept or has_moved):
        raise DicecourtError("back is along the move that drew the card, so the token must still be where that ended")
