"""Discovering Ireland's events as text, and back."""

import re
from collections.abc import Sequence

from dicecourt.core.engine import dice
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.board import Board
from dicecourt.support.errors import RuleError
from dicecourt.support.words import counted, fold, listing, quoted, read_dice, unknown

VERBS = {
    "towns": codes.TOWNS,
    "ports": codes.PORTS,
    "roll": codes.ROLL,
    "block": codes.BLOCK,
    "enter": codes.ENTER,
    "move": codes.MOVE,
    "wait": codes.WAIT,
    "lift": codes.LIFT,
    "draw": codes.DRAW,
    "send": codes.SEND,
    "clear": codes.CLEAR,
    "choose": codes.CHOOSE,
}
WORDS = {verb: word for word, verb in VERBS.items()} | {codes.PASS: "pass"}
WORDS |= {codes.REMOVE: "remove block", codes.USE: "use", codes.GIVE: "give", codes.TAKE: "take"}  # read as changes
_MAX_FORKS = 3


def _tight(text: str) -> str:
    """Drop the spaces around a dash or a colon."""
    return re.sub(r" ?([-:]) ?", r"\1", text) if " " in text else text


class Notation:
    """The names of one board's squares and cards. The text that it reads must already be folded to lower case."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.square_names = [square.name for square in board.squares]
        self.square_numbers = {name: square for square, name in enumerate(self.square_names)}
        self.places = {_tight(text): square for _, text, square in board.spellings()}
        self.places |= {
            text.replace(" ", "-"): at for text, at in self.places.items() if text.replace(" ", "-") not in self.places
        }
        self.max_words = max(text.count(" ") for text in self.places) + 1
        self.cards = {fold(card.id): kind for kind, card in enumerate(board.chance)}
        self.roads = {(chain[0], chain[-1]): chain[1:-1] for chain in board.road_squares}
        self.roads |= {(end, start): squares[::-1] for (start, end), squares in self.roads.items()}

    def spell(self, code: int, names: Sequence[str]) -> str:
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        if verb == codes.CARD:
            return self.square_names[argument]
        if verb == codes.ROLL:
            if dice.is_total_only(argument):
                return f"roll {dice.total_of(argument)}"
            return f"roll {dice.first_die(argument)} {dice.second_die(argument)}"
        if verb in (codes.DRAW, codes.USE):
            return f"{WORDS[verb]} {self.board.chance[argument].id}"
        if verb in (codes.SEND, codes.CHOOSE):
            return f"{WORDS[verb]} {names[argument]}"
        if verb in (codes.GIVE, codes.TAKE):
            if argument >= codes.SECRET:
                return f"{WORDS[verb]} {names[argument - codes.SECRET]} ?"
            return f"{WORDS[verb]} {names[codes.holder_in(argument)]} {self.square_names[codes.town_in(argument)]}"
        if verb in (codes.PASS, codes.WAIT, codes.TOWNS, codes.PORTS):
            return WORDS[verb]
        return f"{WORDS[verb]} {self.square_names[argument]}"

    def parse(self, word: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        verb = VERBS[word]
        if verb in (codes.TOWNS, codes.PORTS):
            towns = self._read_towns(rest)
            return [verb + min(len(towns), codes.ARGUMENT), *[codes.CARD + town for town in towns]]
        if verb == codes.ROLL:
            thrown = read_dice(rest, total_will_do=True)
            return (verb + (dice.throw_of(*thrown) if len(thrown) == 2 else dice.TOTAL_ONLY + thrown[0]),)
        if verb == codes.WAIT:
            if rest:
                raise RuleError("G1", f"nothing follows wait, but here {quoted(rest)} does", rest)
            return (verb,)
        if verb == codes.DRAW:
            return (verb + self.read_card(rest),)
        if verb in (codes.SEND, codes.CHOOSE):
            folded = [_tight(fold(name)) for name in names]
            if _tight(rest) not in folded:
                raise unknown("player", rest, names)
            return (verb + folded.index(_tight(rest)),)
        return (verb + self.read_square(re.sub(r"^(?:to|at|on) (?![-:])", "", rest)),)

    def read_card(self, folded: str) -> int:
        kind = self.cards.get(_tight(folded).replace(" ", "-"))
        if kind is None:
            raise unknown("card", folded, self.cards)
        return kind

    def read_square(self, folded: str) -> int:
        text = _tight(folded)
        if text in self.places:
            return self.places[text]
        road, colon, position = text.rpartition(":")
        if not colon or not re.fullmatch(r"[0-9]{1,9}", position):
            raise unknown("square", folded, self.square_names)
        for dash in re.finditer("-", road[:200]):
            start, end = self.places.get(road[: dash.start()]), self.places.get(road[dash.end() :])
            if start is None or end is None:
                continue
            between = f"{self.square_names[start]} and {self.square_names[end]}"
            squares = self.roads.get((start, end))
            if squares is None and (ways := self._ways_by_forks(start, end)):
                found = {way[int(position) - 1] for way in ways if 1 <= int(position) <= len(way)}
                if len(found) > 1:
                    either = listing(sorted(self.square_names[square] for square in found))
                    raise RuleError("G1", f"{quoted(folded)} could be {either}; write which", folded)
                if found:
                    return found.pop()
                squares = max(ways, key=len)
            if squares is None:
                raise RuleError("G1", f"there is no square {quoted(folded)}: no road joins {between}", folded)
            if not 1 <= int(position) <= len(squares):
                length = f"the road between {between} has {counted(len(squares), 'square')}, counted from 1"
                raise RuleError("G1", f"there is no square {quoted(folded)}: {length}", folded)
            return squares[int(position) - 1]
        raise unknown("square", folded, self.square_names)

    def _ways_by_forks(self, start: int, end: int) -> list[list[int]]:
        """Return the squares between two places, forks included, of each way that passes forks and no town.

        A way with more forks than another counts only if it is no longer.
        """
        forks = range(len(self.board.towns), len(self.board.junctions))
        ways: list[list[int]] = []
        onward = [([*self.roads[start, fork], fork]) for fork in forks if (start, fork) in self.roads]
        for _ in range(_MAX_FORKS):
            shortest = min(map(len, ways), default=codes.FAR)
            whole = [way + self.roads[way[-1], end] for way in onward if (way[-1], end) in self.roads]
            ways += [way for way in whole if len(way) <= shortest]
            onward = [
                [*way, *self.roads[way[-1], fork], fork]
                for way in onward
                for fork in forks
                if (way[-1], fork) in self.roads and fork not in (*way, start, end)
            ]
        return ways if start != end else []

    def towns_read_singly(self) -> bool:
        """Say whether each word of a deal is one town.

        It is not where two towns' names, side by side, spell another place.
        """
        towns = {fold(name) for name in self.square_names[: len(self.board.towns)]}
        return not any(" " in text and towns.issuperset(text.split()) for text in self.places)

    def _read_towns(self, text: str) -> list[int]:
        words = _tight(text).replace(",", " ").split()
        towns = []
        at = 0
        while at < len(words):
            for length in range(min(self.max_words, len(words) - at), 0, -1):  # the longest name wins
                town = self.places.get(" ".join(words[at : at + length]), codes.MAX_SQUARES)
                if town < len(self.board.towns):
                    towns.append(town)
                    break
            else:
                if words[at] != "and":
                    raise unknown("town", words[at], self.square_names[: len(self.board.towns)])
            at += length
        return towns
