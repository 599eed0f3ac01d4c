"""A compiled reader for games that are written exactly as `run` and `convert` write them.

It goes from bytes to codes without making an object for an event. It matches every byte or else declines the whole
game, which the slow reader then takes.
"""

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support import native
from dicecourt.transcripts import reader
from dicecourt.transcripts.model import MAX_EVENTS
from dicecourt.transcripts.record import GameRecord
from dicecourt.transcripts.rulebook import Rulebook

_PADDING = bytes(8)
_MULTIPLIER = 0x9E3779B97F4A7C15
_NEWLINE, _SPACE, _QUOTE, _SEMICOLON, _ZERO, _NINE = b'\n ";09'
_MAX_BYTES = 2000  # in a heading or a turn; this is within every limit of the slow reader
_MAX_EVENTS = MAX_EVENTS  # a copy that compiles to a C integer
_MAX_HEADINGS = 4096
_MAX_GAMES = 64


class CodeTable:
    """A hash table from a stretch of bytes to a code, in which a look-up makes no Python object.

    A slot holds 0, or the index of an entry in `words`. An entry is one word with the text's length and its code,
    followed by the text. Bytes are read eight at a time, so all data must end with `_PADDING`.
    """

    def __init__(self) -> None:
        self.codes: dict[bytes, int] = {}
        self._resize(64)

    def find(self, data: bytes, start: int, end: int) -> int:
        """Return the code of `data[start:end]`, or -1."""
        slot = _hash(data, start, end) & self.mask
        while self.slots[slot]:
            entry = self.slots[slot]
            differs = (self.words[entry] >> 32) ^ (end - start)
            for word in range(0 if differs else (end - start + 7) >> 3):
                differs |= self.words[entry + 1 + word] ^ native.word_at(data, start + 8 * word, end)
            if not differs:
                return native.wrap32(self.words[entry])
            slot = (slot + 1) & self.mask
        return -1

    def add(self, text: bytes, code: int) -> None:
        if text in self.codes:
            return
        self.codes[text] = code
        if 4 * len(self.codes) > self.mask or self.used + 2 + (len(text) >> 3) > self.mask:
            self._resize(4 * (self.mask + 1))
        else:
            self._place(text + _PADDING, len(text), code)

    def _resize(self, size: int) -> None:
        while size < 2 + sum([2 + (len(text) >> 3) for text in self.codes]):
            size *= 2
        self.memory = (bytearray(8 * size), bytearray(8 * size))
        self.mask = size - 1
        self.used = 1
        self.slots = native.words(self.memory[0])
        self.words = native.words(self.memory[1])
        for text, code in self.codes.items():
            self._place(text + _PADDING, len(text), code)

    def _place(self, text: bytes, length: int, code: int) -> None:
        slot = _hash(text, 0, length) & self.mask
        while self.slots[slot]:
            slot = (slot + 1) & self.mask
        self.slots[slot] = self.used
        self.words[self.used] = native.bit(32) * length + code
        self.used += 1
        for word in range((length + 7) >> 3):
            self.words[self.used] = native.word_at(text, 8 * word, length)
            self.used += 1


def _hash(data: bytes, start: int, end: int) -> int:
    """Hash the length and the first, middle and last words. Having no loop avoids a mispredicted branch."""
    last = max(start, end - 8)
    mixed = native.wrap64((native.word_at(data, start, end) + end - start) * _MULTIPLIER)
    mixed = native.wrap64((mixed ^ mixed >> 32 ^ native.word_at(data, (start + last) >> 1, end)) * _MULTIPLIER)
    return native.wrap64((mixed ^ mixed >> 32 ^ native.word_at(data, last, end)) * _MULTIPLIER) >> 32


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
        self.head_length = engine_of(game).head_length
        self.heads = CodeTable()
        self.tails = CodeTable()
        self.deals = [DealVerb(verb) for verb in reader.dealing_verbs(game)]

    def code_of(self, data: bytes, start: int, end: int) -> int:
        """Return the code of `data[start:end]`, or -1 if that text has not been learnt."""
        if 0 < self.head_length < end - start:
            head = self.heads.find(data, start, start + self.head_length)
            tail = self.tails.find(data, start + self.head_length, end)
            if head >= 0 and tail >= 0:
                return head + tail
        return self.events.find(data, start, end)

    def learn(self, text: bytes, code: int) -> None:
        head = engine_of(self.game).head_of(code)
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
        self.names = [name.encode() for name in record.names]
        self.naming_events = CodeTable()  # events that name a player, whose codes depend on the seating


class CleanReader:
    """Call `open`, and then `read` for each game.

    The private methods that scan the text return the offset at which they stopped, or -1 to decline the game.
    """

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.templates: dict[bytes, Template | None] = {}
        self.vocabularies: dict[int, Vocabulary] = {}
        self.key = bytearray(_MAX_BYTES + 8)
        self.number: bytes | None = None
        self.seed: int | None = None

    def open(self, text: bytes, is_json: bool) -> None:
        """Start on some whole games in UTF-8, or on one line of JSON."""
        self.text = text + _PADDING
        self.size = len(text)
        self.is_json = is_json
        self.data = self.text

    def read(self, at: int, line: int) -> GameRecord | None:
        """Return the game that starts at this offset and line, or None to decline it.

        Afterwards `end` and `end_line` say where the next game starts, and `number` holds this game's `number` header.
        """
        at = self._heading(at)
        if at < 0:
            return None
        model = self.template.record
        record = GameRecord(model.game, model.names, line)
        record.max_turns = model.max_turns
        record.plays_on = model.plays_on
        record.seed = self.seed
        record.result = model.result
        record.result_line = line + model.result_line - 1
        self.end_line = line + len(self.template.headers) + 1
        self.end = self._json_turns(at, record) if self.is_json else self._text_turns(at, record)
        return record if self.end >= 0 and record.count <= _MAX_EVENTS else None

    def _has(self, at: int, text: bytes) -> bool:
        return native.is_at(self.data, at, self.size, text)

    def _heading(self, at: int) -> int:
        """Find the template for this heading. Its key is the heading with 0 for the number and the seed."""
        data = self.data
        key = self.key
        length = 0
        limit = min(self.size, at + _MAX_BYTES)
        mark = _QUOTE if self.is_json else _NEWLINE
        ending = b"\n\n"
        number = b"\nnumber: "
        seed = b"\nseed: "
        if self.is_json:
            ending = b'"turns":['
            number = b'"number":"'
            seed = b'"seed":"'
        self.number = None
        self.seed = None
        while at < limit:
            if data[at] != mark:
                key[length] = data[at]
                at = at + 1
                length = length + 1
            elif native.is_at(data, at, limit, ending):
                length += native.copy_bytes(key, length, ending, 0)
                return at + len(ending) if self._find_template(native.first_bytes(key, length)) else -1
            elif native.is_at(data, at, limit, number) or native.is_at(data, at, limit, seed):
                is_seed = self._has(at, seed)
                label = seed if is_seed else number
                length += native.copy_bytes(key, length, label, 0)
                key[length] = _ZERO
                at = self._digits(at + len(label), mark, is_seed)
                length = length + 1
                if at < 0:
                    return -1
            else:
                key[length] = mark
                at = at + 1
                length = length + 1
        return -1

    def _digits(self, start: int, mark: int, is_seed: bool) -> int:
        at = start
        while at < self.size and _ZERO <= self.data[at] <= _NINE:
            at += 1
        if at == self.size or self.data[at] != mark or not 0 < at - start < 40:
            return -1
        if (self.seed if is_seed else self.number) is not None:
            return -1
        if not is_seed:
            self.number = self.text[start:at]
            return at
        self.seed = int(self.text[start:at])
        return -1 if self.seed >> 128 else at

    def _find_template(self, key: bytes) -> bool:
        template = self.templates.get(key)
        if template is None and key not in self.templates:
            if len(self.templates) == _MAX_HEADINGS or len(self.vocabularies) == _MAX_GAMES:
                self.templates.clear()
            if len(self.vocabularies) == _MAX_GAMES:
                self.vocabularies.clear()
            template = self.templates[key] = self._new_template(key)
        if template is None:
            return False
        self.template = template
        return (template.record.seed is None) == (self.seed is None)

    def _new_template(self, key: bytes) -> Template | None:
        found = reader.read_clean_heading(key.decode(), self.is_json, self.rulebook)
        if found is None:
            return None
        game = found[0].game
        if id(game) not in self.vocabularies:
            self.vocabularies[id(game)] = Vocabulary(game)
        return Template(found[0], found[1], self.vocabularies[id(game)])

    def _text_turns(self, at: int, record: GameRecord) -> int:
        data = self.data
        size = self.size
        while at < size and data[at] != _NEWLINE:
            limit = min(size, at + _MAX_BYTES)
            seat = self._seat(at, _SPACE)
            if seat < 0:
                return -1
            at += self.name_length
            line_end = native.find_byte(data, _NEWLINE, at, limit)
            while True:
                start = at + 1
                at = native.find_byte(data, _SEMICOLON, start, line_end)
                if at >= limit or not self._event(start, at, seat, record):
                    return -1
                at += 1
                if data[at - 1] == _NEWLINE:
                    break
                if at == size or data[at] != _SPACE:
                    return -1
            self.end_line += 1
        while at < size and data[at] == _NEWLINE:
            at = at + 1
            self.end_line = self.end_line + 1
        return at if at == size or self._has(at, b"game: ") else -1

    def _json_turns(self, at: int, record: GameRecord) -> int:
        data = self.data
        size = self.size
        while self._has(at, b'{"player":"'):
            at += len(b'{"player":"')
            limit = min(size, at + _MAX_BYTES)
            seat = self._seat(at, _QUOTE)
            if seat < 0 or not self._has(at + self.name_length, b'","events":["'):
                return -1
            at += self.name_length + len(b'","events":["')
            while True:
                start = at
                at = native.find_byte(data, _QUOTE, start, limit)
                if at >= limit or not self._event(start, at, seat, record):
                    return -1
                if not self._has(at, b'","'):
                    break
                at += 3
            if not self._has(at, b'"]}'):
                return -1
            at = at + 3
            self.end_line = self.end_line + 1
            if not self._has(at, b",{"):
                break
            at += 1
        return size if at + 2 == size and self._has(at, b"]}") else -1

    def _seat(self, at: int, follower: int) -> int:
        """Return the seat of the player whose name starts here and is followed by the byte `follower`, or -1."""
        for seat in range(len(self.template.names)):
            name = self.template.names[seat]
            self.name_length = len(name)
            if at + len(name) < self.size and self.data[at + len(name)] == follower and self._has(at, name):
                return seat
        return -1

    def _event(self, start: int, end: int, seat: int, record: GameRecord) -> bool:
        code = self.template.vocabulary.code_of(self.data, start, end)
        if code < 0:
            for deal in self.template.vocabulary.deals:
                if native.is_at(self.data, start, end, deal.verb):
                    return self._deal(deal, start + len(deal.verb), end, seat, record)
            code = self.template.naming_events.find(self.data, start, end)
        if code < 0:
            text = self.text[start:end]
            codes = reader.read_clean_event(text, record.game, record.names)
            if len(codes) != 1:
                return self._whole_deal(codes, seat, record)
            code = codes[0]
            if record.game.names_player(code):
                self.template.naming_events.add(text, code)
            else:
                self.template.vocabulary.learn(text, code)
        record.add(seat, code, self.end_line)
        return True

    def _whole_deal(self, codes: list[int], seat: int, record: GameRecord) -> bool:
        record.add_event(seat, codes, self.end_line)
        return len(codes) > 0

    def _deal(self, deal: DealVerb, start: int, end: int, seat: int, record: GameRecord) -> bool:
        cards = 1
        for at in range(start, end):
            cards += self.data[at] == _SPACE
        for card in range(cards):
            at = start
            while at < end and self.data[at] != _SPACE:
                at += 1
            code = deal.cards.find(self.data, start, at)
            if code < 0:
                codes = reader.read_clean_card(deal.verb, self.text[start:at], record.game, record.names)
                if not codes:
                    return False
                code = codes[1]
                deal.codes = deal.codes or reader.deal_codes(record.game, codes[0])
                deal.cards.add(self.text[start:at], code)
            if cards >= len(deal.codes):
                return False
            if card == 0:
                record.add(seat, deal.codes[cards], self.end_line)
            record.add(constants.NOBODY, code, self.end_line)
            start = at + 1
        return True
