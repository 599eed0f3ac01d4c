"""Goes from bytes to a verdict in one compiled loop, for games written exactly as `run` and `convert` write them.

It only ever accepts. At the first byte that it does not know, or event that is not legal, it declines the whole game,
which the slow reader then takes. All data ends with `PADDING`, since it is read 32 bytes at a time.
"""

import array
import struct

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.game import Game
from dicecourt.referee import repeats, replayer
from dicecourt.referee.transcripts import reader
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.support import native

PADDING = b"\n" * 64
# A clean game: its offset, its line, its digest, its number plus 1, its decisions, its turns, and its seed's halves.
ROW = struct.Struct("8Q")

_NEWLINE, _SPACE, _QUOTE, _SEMICOLON, _BRACE, _ZERO, _NINE = b'\n ";{09'
_ODD, _OTHER_ODD = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9
_MAX_BYTES = 2000  # in a heading or a turn; this is within every limit of the slow reader
_MAX_HEADINGS = 4096
_MAX_GAMES = 64


def count_lines_and_games(text: bytes, is_json: bool) -> tuple[int, int]:
    """Return both counts. The games are -1 if a line might start a game in a way that only the slow reader knows."""
    data = text
    size = len(text) - len(PADDING)
    at = lines = games = 0
    while at < size:
        first = data[at]
        if is_json:
            if first != _BRACE:
                return lines, -1
            games += 1
        elif first | 32 == 103 and data[at + 1] | 32 == 97 and data[at + 2] | 32 == 109:  # "gam", in any case
            if not native.is_at(data, at, b"game: "):
                return lines, -1
            games += 1
        elif (first <= _SPACE and first != _NEWLINE) or first == 0xC2 or 0xE1 <= first <= 0xE3:  # perhaps white space
            return lines, -1
        at = native.find_in_line(data, at, _NEWLINE) + 1
        lines += 1
    return lines, games


def seeded_places(templates: list["Template"], rows: bytearray) -> bytearray:
    """Return two words for each seeded game: its line, and its digest with its seed."""
    places = bytearray(16 * len(templates))
    given, words = native.words(rows), native.words(places)
    count = 0
    for index in range(len(templates)):
        template = templates[index]
        words[2 * count] = given[8 * index + 1]
        words[2 * count + 1] = repeats.with_seed(given[8 * index + 2], given[8 * index + 6], given[8 * index + 7])
        count += template.is_seeded
    return places[: 16 * count]


class CodeTable:
    """A hash table from a stretch of bytes to a code, in which a look-up makes no Python object.

    A slot holds 0, or where an entry starts in `words`. An entry is five words: 32 bytes of text, and then its length
    with its code. A longer text is kept only in `codes`.
    """

    def __init__(self) -> None:
        self.codes: dict[bytes, int] = {}
        self._resize(32)

    def find(self, data: bytes, start: int, end: int) -> int:
        """Return the code of `data[start:end]`, or -1."""
        length = end - start
        if length > 32:
            return self._find_long(data[start:end])
        first, second = native.word_of(data, start, length, 0), native.word_of(data, start, length, 1)
        third, fourth = native.word_of(data, start, length, 2), native.word_of(data, start, length, 3)
        slot = _hash(first, second, third, fourth) >> self.shift
        while self.slots[slot]:
            at = self.slots[slot]
            differs = (self.words[at] ^ first) | (self.words[at + 1] ^ second) | (self.words[at + 2] ^ third)
            if not differs | (self.words[at + 3] ^ fourth) | (self.words[at + 4] >> 32 ^ length):
                return native.wrap32(self.words[at + 4])
            slot = (slot + 1) & self.mask
        return -1

    def _find_long(self, text: bytes) -> int:
        return self.codes.get(text, -1)

    def add(self, text: bytes, code: int) -> None:
        if text not in self.codes:
            self.codes[text] = code
            if 4 * len(self.codes) > self.mask:  # the slots are sparse, since each collision is a mispredicted branch
                self._resize(2 * (self.mask + 1))
            elif len(text) <= 32:
                self._place(text, code)

    def _resize(self, slots: int) -> None:
        self.memory = bytearray(4 * slots), bytearray(8 + 10 * slots)
        self.slots = native.small_integers(self.memory[0])
        self.words = native.words(self.memory[1])
        self.used = 1
        self.mask = slots - 1
        self.shift = 64 - self.mask.bit_length()  # the top bits of a product depend on all of the text
        for text, code in self.codes.items():
            if len(text) <= 32:
                self._place(text, code)

    def _place(self, text: bytes, code: int) -> None:
        padded = text + PADDING
        at = self.used
        self.used += 5
        for word in range(4):
            self.words[at + word] = native.word_of(padded, 0, len(text), word)
        self.words[at + 4] = native.bit(32) * len(text) + code
        slot = _hash(self.words[at], self.words[at + 1], self.words[at + 2], self.words[at + 3]) >> self.shift
        while self.slots[slot]:
            slot = (slot + 1) & self.mask
        self.slots[slot] = at


def _hash(first: int, second: int, third: int, fourth: int) -> int:
    """Hash four words. The products do not wait for each other, since a look-up's time is mostly its latency."""
    return native.wrap64((first ^ third >> 1) * _ODD + (second ^ fourth >> 1) * _OTHER_ODD)


class DealVerb:
    """A verb that is followed by cards. Few deals occur twice, so each card is looked up by itself."""

    def __init__(self, verb: bytes) -> None:
        self.verb = verb
        self.cards = CodeTable()
        self.codes: list[int] = []  # the deal's own code, for each number of cards


class Vocabulary:
    """The event texts met so far for one game, board and set of options."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.events = CodeTable()
        self.head_length = game.head_length or _MAX_BYTES
        self.heads = CodeTable()
        self.tails = CodeTable()
        self.deals = [DealVerb(verb) for verb in reader.dealing_verbs(game)]
        groups = repeats.roll_groups(game)
        self.grouped = max(groups, default=0) + 1  # below this code, `groups` has what stands for it in a digest
        self.memory = array.array("i", [groups.get(code, code) for code in range(self.grouped)])
        self.groups = native.small_integers(self.memory)

    def code_of(self, data: bytes, start: int, end: int) -> int:
        """Return the code of `data[start:end]`, or -1 if that text has not been learnt."""
        if end - start > self.head_length:
            head = self.heads.find(data, start, start + self.head_length)
            tail = self.tails.find(data, start + self.head_length, end)
            if head >= 0 and tail >= 0:
                return head + tail
        return self.events.find(data, start, end)

    def learn(self, text: bytes, code: int) -> None:
        head = self.game.head_of(code)
        if head:
            self.heads.add(text[: self.head_length], head)
            self.tails.add(text[self.head_length :], code - head)
        else:
            self.events.add(text, code)


class Template:
    """What games have in common when their headings differ only in `number` and `seed`."""

    def __init__(self, record: GameRecord, headers: dict[str, str], vocabulary: Vocabulary) -> None:
        self.record = record
        self.headers = headers
        self.vocabulary = vocabulary
        self.seats = CodeTable()
        for seat, name in enumerate(record.names):
            self.seats.add(name.encode(), seat)
        self.naming_events = CodeTable()  # events that name a player, whose codes depend on the seating
        self.salt = repeats.digest_of_opening(record)
        self.is_seeded = record.seed is not None
        self.is_unfinished = record.result == "unfinished"
        self.winner = record.names.index(record.result) if record.result in record.names else constants.NOBODY
        self.opening = None  # a plugin's state is made anew for each game, since it may be slow to copy
        if record.game.has_c_tables:
            self.opening = replayer.opening_of(record)
            self.opening.is_only_refereed = True


class Scanner:
    """Call `scan`, and then read its results. The private methods return where they stopped, or -1 to decline."""

    def __init__(self, rulebook: Rulebook, turns_by_line: bool) -> None:
        """With `turns_by_line`, unwritten passes are put in the turns that they were played in, as for a `Visitor`."""
        self.rulebook = rulebook
        self.turns_by_line = turns_by_line
        self.known: dict[bytes, Template | None] = {}
        self.vocabularies: dict[int, Vocabulary] = {}
        self.source = SeededSource(0)
        self.memory = bytearray(ROW.size * 256)
        self.row_words = native.words(self.memory)
        if not native.COMPILED:
            self.seed = native.zeros(4)  # 32 bits in each, the lowest first

    def scan(self, text: bytes, at: int, line: int, is_json: bool) -> int:
        """Check games from this offset and line on. Return the offset of the first that is declined, or of the end."""
        self.text = text
        self.data = text
        self.size = len(text) - len(PADDING)
        self.is_json = is_json
        self.line = line
        self.templates: list[Template] = []  # one for each game
        self.events = self.seeded = self.unfinished = 0
        while at < self.size:
            end = self._game(at)
            if end < 0:
                break
            at = end
        return at

    def rows(self) -> bytearray:
        return self.memory[: ROW.size * len(self.templates)]

    def _game(self, start: int) -> int:
        at = self._heading(start)
        if at < 0:
            return -1
        template = self.template
        self.vocabulary = template.vocabulary
        self.state = replayer.opening_of(template.record) if template.opening is None else template.opening.clone()
        self.is_seeded = template.is_seeded
        low, high = self.seed[0] | self.seed[1] << 32, self.seed[2] | self.seed[3] << 32
        self.source.restart(low, high)
        self.digest = template.salt
        self.game_events = self.decisions = 0
        self.lines = 1 if self.is_json else len(template.headers) + 1
        at = self._json_turns(at) if self.is_json else self._text_turns(at)
        if at < 0 or not self._has_stated_result():
            return -1
        row = 8 * len(self.templates)
        if 8 * row == len(self.memory):
            self.memory = self.memory * 2
            self.row_words = native.words(self.memory)
        words = self.row_words
        words[row], words[row + 1], words[row + 2], words[row + 3] = start, self.line, self.digest or 1, self.number + 1
        words[row + 4], words[row + 5], words[row + 6], words[row + 7] = self.decisions, self.state.turns, low, high
        self.templates.append(template)
        self.line += self.lines
        self.events += self.game_events
        self.seeded += self.is_seeded
        self.unfinished += template.is_unfinished
        return at

    # The heading.

    def _heading(self, start: int) -> int:
        """Find the game's template. The key to that is the heading with 0 for the number and the seed."""
        data = self.data
        ending, number, seed = b"\n\n", b"\nnumber: ", b"\nseed: "
        if self.is_json:
            ending, number, seed = b'"turns":[', b'"number":"', b'"seed":"'
        limit = min(self.size, start + _MAX_BYTES)
        end = native.find_after(data, ending, start, limit)
        if end < 0:
            return -1
        key = b""
        at = start
        self.number = -1
        seed_at = native.find_after(data, seed, start, end)
        number_at = native.find_after(data, number, start, end if seed_at < 0 else seed_at)
        if number_at >= 0:
            key = data[at:number_at] + b"0"
            at = self._digits(number_at)
            if at < 0 or at - number_at > 18:
                return -1
            self.number = self.seed[0] | self.seed[1] << 32
        if seed_at >= 0:
            key += data[at:seed_at] + b"0"
            at = self._digits(seed_at)
            if at < 0:
                return -1
        return end if self._find_template(key + data[at:end]) and self.template.is_seeded == (seed_at >= 0) else -1

    def _digits(self, start: int) -> int:
        """Read a header's value into `seed`, if it is a number below 2^128."""
        data = self.data
        at = start
        for limb in range(4):
            self.seed[limb] = 0
        while _ZERO <= data[at] <= _NINE:
            carry, scale = 0, 1
            while scale < 1_000_000_000 and _ZERO <= data[at] <= _NINE:
                carry, scale = carry * 10 + data[at] - _ZERO, scale * 10
                at += 1
            for limb in range(4):
                carry += self.seed[limb] * scale
                self.seed[limb] = native.wrap32(carry)
                carry >>= 32
            if carry:
                return -1
        is_plain = 0 < at - start < 40 and (data[start] != _ZERO or at - start == 1)
        return at if is_plain and data[at] == (_QUOTE if self.is_json else _NEWLINE) else -1

    def _find_template(self, key: bytes) -> bool:
        template = self.known.get(key)
        if template is None and key not in self.known:
            if len(self.known) == _MAX_HEADINGS or len(self.vocabularies) == _MAX_GAMES:
                self.known.clear()
            if len(self.vocabularies) == _MAX_GAMES:
                self.vocabularies.clear()
            template = self.known[key] = self._new_template(key)
        if template is None:
            return False
        self.template = template
        return True

    def _new_template(self, key: bytes) -> Template | None:
        found = reader.read_clean_heading(key.decode(), self.is_json, self.rulebook)
        if found is None or found[0].result in (None, "forfeit"):
            return None
        game = found[0].game
        if id(game) not in self.vocabularies:
            self.vocabularies[id(game)] = Vocabulary(game)
        return Template(found[0], found[1], self.vocabularies[id(game)])

    # The turns.

    def _text_turns(self, at: int) -> int:
        data = self.data
        while data[at] != _NEWLINE:
            line_start = at
            at = native.find_in_line(data, at, _SPACE)
            seat = self.template.seats.find(data, line_start, at)
            if seat < 0 or data[at] != _SPACE:
                return -1
            is_first = True
            while True:
                start = at + 1
                at = native.find_in_line(data, start, _SEMICOLON)
                if not self._event(start, at, seat, is_first):
                    return -1
                is_first = False
                at += 1
                if data[at - 1] == _NEWLINE:
                    break
                if data[at] != _SPACE:
                    return -1
            if at - line_start > _MAX_BYTES:
                return -1
            self.lines += 1
        while at < self.size and data[at] == _NEWLINE:
            at += 1
            self.lines += 1
        return at if at == self.size or native.is_at(data, at, b"game: ") else -1

    def _json_turns(self, at: int) -> int:
        data = self.data
        while native.is_at(data, at, b'{"player":"'):
            line_start = at + 11
            at = native.find_in_line(data, line_start, _QUOTE)
            seat = self.template.seats.find(data, line_start, at)
            if seat < 0 or not native.is_at(data, at, b'","events":["'):
                return -1
            at += 10  # as if another event had just ended
            is_first = True
            while True:
                start = at + 3
                at = native.find_in_line(data, start, _QUOTE)
                if data[at] != _QUOTE or not self._event(start, at, seat, is_first):
                    return -1
                is_first = False
                if not native.is_at(data, at, b'","'):
                    break
            if not native.is_at(data, at, b'"]}') or at - line_start > _MAX_BYTES:
                return -1
            at += 3
            if not native.is_at(data, at, b",{"):
                break
            at += 1
        return at + 3 if native.is_at(data, at, b"]}\n") else -1

    def _event(self, start: int, end: int, seat: int, is_first: bool) -> bool:
        self.game_events += 1
        code = self.vocabulary.code_of(self.data, start, end)
        if code <= constants.PASS:
            return self._rare_event(start, end, seat, is_first)
        return self._play(seat, code, is_first)

    def _rare_event(self, start: int, end: int, seat: int, is_first: bool) -> bool:
        """Play a deal, an event that names a player, or one that has not been met before."""
        if end - start > _MAX_BYTES:
            return False
        for deal in self.vocabulary.deals:
            if native.is_at(self.data, start, deal.verb):
                return self._deal(deal, start + len(deal.verb), end, seat, is_first)
        code = self.template.naming_events.find(self.data, start, end)
        if code > constants.PASS:
            return self._play(seat, code, is_first)
        record = self.template.record
        text = self.text[start:end]
        codes = reader.read_clean_event(text, record.game, record.names)
        if not codes or codes[0] <= constants.PASS:
            return False
        if len(codes) == 1 and record.game.names_player(codes[0]):
            self.template.naming_events.add(text, codes[0])
        elif len(codes) == 1:
            self.vocabulary.learn(text, codes[0])
        is_legal = self._play(seat, codes[0], is_first)
        for code in codes[1:]:
            is_legal = is_legal and self._play_card(code)
        return is_legal

    def _deal(self, deal: DealVerb, start: int, end: int, seat: int, is_first: bool) -> bool:
        cards = 1
        for at in range(start, end):
            cards += self.data[at] == _SPACE
        for card in range(cards):
            at = min(end, native.find_in_line(self.data, start, _SPACE))
            code = deal.cards.find(self.data, start, at)
            if code < 0:
                record = self.template.record
                codes = reader.read_clean_card(deal.verb, self.text[start:at], record.game, record.names)
                if not codes:
                    return False
                code = codes[1]
                deal.codes = deal.codes or reader.deal_codes(record.game, codes[0])
                deal.cards.add(self.text[start:at], code)
            if cards >= len(deal.codes) or (card == 0 and not self._play(seat, deal.codes[cards], is_first)):
                return False
            if not self._play_card(code):
                return False
            start = at + 1
        return True

    # The verdict. These do as `Replayer` does with a game that has no fault.

    def _play(self, seat: int, code: int, is_first: bool) -> bool:
        state = self.state
        if is_first and self.turns_by_line and seat == state.seat and replayer.could_open_next_turn(state, code):
            turns = state.turns
            while state.turns == turns:
                state.push(constants.PASS)
                self.decisions += 1
        while state.over or seat != state.seat or not state.allows(code):
            if state.over or state.chance or not state.allows(constants.PASS):
                return False
            if seat == state.seat and state.offers(code):
                return False
            state.push(constants.PASS)
            self.decisions += 1
        return self._push(seat, code)

    def _play_card(self, code: int) -> bool:
        return self.state.allows(code) and self._push(constants.NOBODY, code)

    def _push(self, seat: int, code: int) -> bool:
        if not self.state.chance:
            self.decisions += 1
        elif self.is_seeded and self.state.draw(self.source) != code:
            return False
        self.state.push(code)
        if seat == constants.NOBODY:
            self.digest = native.wrap64(self.digest + native.mixed(self.template.salt, code))
        else:
            code = self.vocabulary.groups[code] if code < self.vocabulary.grouped else code
            self.digest = native.mixed(self.digest, native.bit(32) * (seat + 1) + code)
        return True

    def _has_stated_result(self) -> bool:
        while replayer.may_pass(self.state):
            self.state.push(constants.PASS)
            self.decisions += 1
        return self.state.over != self.template.is_unfinished and self.state.winner == self.template.winner
