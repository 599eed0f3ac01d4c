"""Small helpers for reading names and wording messages."""

import re
import unicodedata
from collections.abc import Iterable

from dicecourt.support.errors import DicecourtError, RuleError

RESERVED_NAMES = ("draw", "forfeit", "unfinished")
_PLAIN_MARKS = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-") | {0x2019: "'"}
_DICE = re.compile(r"(-?[0-9]{1,9})(?:(?: ?[,+] ?| and | |-)(-?[0-9]{1,9}))?")


def fold(text: str) -> str:
    """Return the form in which typed words are compared: one case, accent form, dash and apostrophe, single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold()).translate(_PLAIN_MARKS)
    return " ".join(text.lower().split())


def is_name_letter(letter: str) -> bool:
    # Marks are the vowel signs and accents without which many scripts cannot spell a name.
    return letter.isalnum() or letter in "_-." or unicodedata.category(letter).startswith("M")


def as_key(typed: str) -> str:
    """Return a header's or an option's standard name: `Max Turns` and `max_turns` are both `max-turns`."""
    return re.sub(r" ?[-_] ?| ", "-", fold(typed))


def is_name(text: str) -> bool:
    return bool(text) and all(map(is_name_letter, text))


def quoted(text: str, limit: int = 60) -> str:
    return f"'{text}'" if len(text) <= limit else f"'{text[:limit]}...'"


def listing(items: Iterable[object], last: str = "or", limit: int = 8) -> str:
    """Join the items as `a, b or c`, with a long list cut short."""
    texts = [str(item) for item in items]
    if len(texts) > limit:
        texts[limit - 1 :] = [f"{len(texts) - limit + 1} more"]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts) or "nothing"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def suggestion(word: str, names: Iterable[str]) -> str:
    """Return `; did you mean X?` if one of the names is close to the word, and otherwise nothing."""
    import difflib

    by_folded = {fold(name): name for name in names}
    close = difflib.get_close_matches(fold(word)[:80], by_folded, n=1, cutoff=0.65)
    return f"; did you mean {by_folded[close[0]]}?" if close else ""


def unknown(kind: str, word: str, names: Iterable[str]) -> RuleError:
    if not word:
        return RuleError("G1", f"the event does not say which {kind}")
    return RuleError("G1", f"there is no {kind} {quoted(word)}{suggestion(word, names)}", word)


def read_dice(text: str, total_will_do: bool = False) -> tuple[int, ...]:
    """Read two six-sided dice, or their total alone, from the folded words after `roll`."""
    match = _DICE.fullmatch(text)
    if not match or not (match[2] or total_will_do):
        raise RuleError("G1", f"a roll names two dice, as in 'roll 2 3', not {quoted(text)}", text)
    if not match[2]:
        if not 2 <= int(text) <= 12:
            raise RuleError("G3", f"two dice total 2 to 12, not {text}", text)
        return (int(text),)
    for die in match.groups():
        if not 1 <= int(die) <= 6:
            raise RuleError("G3", f"a die shows 1 to 6, not {die}", die)
    return int(match[1]), int(match[2])


def read_pairs(items: Iterable[str]) -> dict[str, str]:
    """Read items such as `waits=1` or `waits=1,town-cards=6`."""
    pairs = [pair.partition("=") for item in items for pair in item.split(",")]
    for key, equals, _ in pairs:
        if not equals:
            raise DicecourtError(f"write an option as KEY=VALUE, not {quoted(key)}")
    return {key.strip(): value.strip() for key, _, value in pairs}


def printable(text: str) -> str:
    """Return the text with its control characters spelt out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t\xa0" else ascii(c)[1:-1] for c in text)


def as_spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
