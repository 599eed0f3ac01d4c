"""Recognises text that looks like an event or a known header, so that it is never skipped as a title or a note."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache

from dicecourt.core.game import Game
from dicecourt.referee.transcripts import typed_lines
from dicecourt.referee.transcripts.typed_lines import read_gap
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted

# Matches a roll or a marked-up header without knowing the game. It skips lines of HTML and JSON.
LINE_OF_A_GAME = re.compile(
    r"""(?imx) ^(?: [^<"{\#\n]{0,40}? \broll(?:s|ed)?[ \t]+ [0-9?]{1,2} (?:[ ,+]{1,3}[0-9?])? [ \t]* (?:[;,\#]|\.?$)
                  | [*_>` \t-]{1,8} (?:game|players) [*_` \t]{0,8} : )"""
)
_NOTES = re.compile(r"(?:note|comment|remark|annotation|description|summary|title|event)s?(?: ?[0-9]+)?")
_MARKED_HEADER = re.compile(r"[\W\d_]{0,20}([a-z][a-z _-]{0,30}?)[\W_]{0,8}?[:=].*")
_HEADER_WITHOUT_COLON = re.compile(
    r"players [^ ,]+(?: ?, ?[^ ,]+)+|(?:seed|max[ _-]turns) [0-9]+|options [\w-]+ ?=.*|result (?:draw|unfinished)"
)
# Headers that are not checked, though they may bear on the verdict, each with the one that is.
_OTHER_NAMES = dict.fromkeys(["won", "won-by", "loser", "outcome", "score", "winners"], "result")
_OTHER_NAMES |= dict.fromkeys(["rules", "variant", "house-rules", "settings"], "options")
_OTHER_NAMES |= {"deck": "board", "map": "board", "position": "from-position", "turn-limit": "max-turns"}
_MAX_VERBS = 20  # a line with more is taken to hold an event, since trying each would be slow


@lru_cache(16)
def _verb_pattern(game: Game) -> re.Pattern[str]:
    """Match any of the game's verbs, even joined to the word before: the space after a name may have been lost."""
    return re.compile(rf"({'|'.join(map(re.escape, sorted(game.verb_forms, key=len, reverse=True)))})(?![^\W\d_])")


def holds_event(text: str, game: Game, names: Sequence[str]) -> bool:
    """Say whether there is an event anywhere in this folded text. `roll 9 9` is one, and `roll call at 8` is not."""
    for count, verb in enumerate(_verb_pattern(game).finditer(text)):
        if count == _MAX_VERBS:
            return True
        rest = text[verb.end() : verb.end() + 500].partition(";")[0].strip(" .,*_`|\"')]")
        before = text[max(verb.start() - 100, 0) : verb.start()].rstrip(" :,*_`|-")
        after_name = any(re.search(rf"(?<![^\W\d_]){re.escape(fold(name))}$", before) for name in names)
        if game.verb_forms[verb[1]] == "forfeit":
            if after_name or rest in ("timeout", "crash", "illegal", "resign"):
                return True
        elif not rest:
            if after_name and _reads(verb[1], game, names):
                return True
        elif re.match(r"[0-9]+ ?[-+ ] ?[0-9]+ ?(?::|,|$)", rest) or any(
            _reads(f"{verb[1]} {words}", game, names) for words in (rest, rest.partition(", ")[0])
        ):
            return True
    return False


def _reads(event: str, game: Game, names: Sequence[str]) -> bool:
    try:
        return bool(read_gap(event, game, names) or game.read(event, names))
    except RuleError as error:
        return error.rule == "G3"


def is_note(key: str) -> bool:
    """Say whether this header is meant for free text, which may well describe a move."""
    return bool(_NOTES.fullmatch(fold(key)))


def header_in(text: str, game: Game | None) -> str | None:
    """Return the known header that a folded line seems meant to be, as in `seed: 5`, `**seed:** 5` or `seed 5`."""
    if (marked := _MARKED_HEADER.fullmatch(text)) and typed_lines.header_key(marked[1]) in typed_lines.KNOWN_HEADERS:
        return typed_lines.header_key(marked[1])
    if _HEADER_WITHOUT_COLON.fullmatch(text) or (game is not None and text == f"game {game.name}"):
        return "max-turns" if text.startswith("max") else text.partition(" ")[0]
    return None


@lru_cache(256)
def likely_header(key: str) -> str | None:
    """Return the known header of which this key may be a misspelling.

    `game` and `players` are never suggested, because a game that lacks either has a fault anyway.
    """
    known = sorted(typed_lines.KNOWN_HEADERS - {"game", "players"})
    folded = re.sub("[ _]", "-", fold(key))
    if folded in _OTHER_NAMES:
        return _OTHER_NAMES[folded]
    close = difflib.get_close_matches(folded, known, n=1, cutoff=0.75)
    return next(iter(close or [header for header in known if folded.endswith(f"-{header}")]), None)


def check_title(text: str, game: Game | None, names: Sequence[str]) -> None:
    """Raise `RuleError` unless this content, found above the first `game:` line, can be a title."""
    if key := header_in(text, game):
        place = "starts a game" if key == "game" else "comes after the 'game:' line"
        raise RuleError("G2", f"{quoted(text)} looks like the {key} header, which is written '{key}: ...' and {place}")
    if LINE_OF_A_GAME.match(text) or (game is not None and holds_event(text, game, names)):
        cure = "put 'game:' and 'players:' lines above it, or a # before it"
        raise RuleError("G2", f"{quoted(text)} looks like an event, but no game has started; {cure}")


def is_title(text: str, game: Game, folded_names: Sequence[str]) -> bool:
    """Say whether this content, the last above a later `game:` line, can be that game's title."""
    if typed_lines.split_player(text, folded_names)[0] in folded_names or header_in(text, game):
        return False
    has_verb = any(word in game.verb_forms for word in re.split("[ ;:]", text))
    # A change is known only by being readable, since its verbs are everyday words: `Take two` is a title.
    phrases = [part.strip(" .") for each in (text, text.partition(" ")[2]) for part in each.split(";")]
    has_change = any(" " in part and typed_lines.is_change(part, game, folded_names) for part in phrases[:_MAX_VERBS])
    return not has_verb and not has_change and not holds_event(text, game, folded_names)
