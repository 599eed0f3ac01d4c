"""From the bytes of a clean game to its record. Each byte is matched, or else the whole game is declined."""

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support import native
from dicecourt.transcripts import limits
from dicecourt.transcripts.clean import meanings
from dicecourt.transcripts.clean.code_table import PADDING, CodeTable
from dicecourt.transcripts.record import GameRecord
from dicecourt.transcripts.rulebook import Rulebook

_NEWLINE, _SPACE, _QUOTE, _SEMICOLON, _ZERO, _NINE = b'\n ";09'
_LONGEST = 2000  # bytes in a heading or a turn: within every limit of the Python readers
_MOST_EVENTS = limits.MAX_EVENTS
_MOST_HEADINGS = 4096
_MOST_GAMES = 64


class Deal:
    """A verb that is followed by cards. Few deals occur twice, so each card is looked up by itself."""

    def __init__(self, verb: bytes) -> None:
        self.verb, self.cards = verb, CodeTable()
        self.codes: list[int] = []  # by the number of cards


class Vocabulary:
    """The texts met so far in one game, with its board and options."""

    def __init__(self, game: Game) -> None:
        self.game, self.events = game, CodeTable()
        self.head_length, self.heads, self.tails = engine_of(game).head_length, CodeTable(), CodeTable()
        self.deals = [Deal(verb) for verb in meanings.dealing_verbs(game)]

    def code_of(self, data: bytes, start: int, end: int) -> int:
        """-1 for a text that it has not learnt."""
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
    """What all games share whose headings differ only in `number` and `seed`."""

    def __init__(self, record: GameRecord, headers: dict[str, str], vocabulary: Vocabulary) -> None:
        self.record, self.headers, self.vocabulary = record, headers, vocabulary
        self.names = [name.encode() for name in record.names]
        self.naming_events = CodeTable()  # those that name a player


class CleanReader:
    """Call `open`, then `read` for each game."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.templates: dict[bytes, Template | None] = {}
        self.vocabularies: dict[int, Vocabulary] = {}
        self.key = bytearray(_LONGEST + 8)
        self.number: bytes | None = None
        self.seed: int | None = None

    def open(self, text: bytes, is_json: bool) -> None:
        """Whole games in UTF-8, or one line of JSON."""
        self.text, self.size, self.is_json = text + PADDING, len(text), is_json
        self.data = self.text

    def read(self, at: int, line: int) -> GameRecord | None:
        """The game that starts here. `end` and `end_line` are then those of the next, and `number` is its header."""
        at = self._heading(at)
        if at < 0:
            return None
        model = self.template.record
        record = GameRecord(model.game, model.names, line)
        record.max_turns, record.plays_on, record.seed = model.max_turns, model.plays_on, self.seed
        record.result, record.result_line = model.result, line + model.result_line - 1
        self.end_line = line + len(self.template.headers) + 1
        self.end = self._json_turns(at, record) if self.is_json else self._text_turns(at, record)
        return record if self.end >= 0 and record.count <= _MOST_EVENTS else None

    def _has(self, at: int, text: bytes) -> bool:
        return native.is_at(self.data, at, self.size, text)

    def _heading(self, at: int) -> int:
        """Each of these methods returns where it stopped, or -1 to decline."""
        data, key, length, limit = self.data, self.key, 0, min(self.size, at + _LONGEST)
        mark = _QUOTE if self.is_json else _NEWLINE
        ending, number, seed = b"\n\n", b"\nnumber: ", b"\nseed: "
        if self.is_json:
            ending, number, seed = b'"turns":[', b'"number":"', b'"seed":"'
        self.number, self.seed = None, None
        while at < limit:
            if data[at] != mark:
                key[length] = data[at]
                at, length = at + 1, length + 1
            elif native.is_at(data, at, limit, ending):
                length += native.copy_bytes(key, length, ending, 0)
                return at + len(ending) if self._find_template(native.first_bytes(key, length)) else -1
            elif native.is_at(data, at, limit, number) or native.is_at(data, at, limit, seed):
                is_seed = self._has(at, seed)
                label = seed if is_seed else number
                length += native.copy_bytes(key, length, label, 0)
                key[length] = _ZERO
                at, length = self._digits(at + len(label), mark, is_seed), length + 1
                if at < 0:
                    return -1
            else:
                key[length] = mark
                at, length = at + 1, length + 1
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
            if len(self.templates) == _MOST_HEADINGS or len(self.vocabularies) == _MOST_GAMES:
                self.templates.clear()
            if len(self.vocabularies) == _MOST_GAMES:
                self.vocabularies.clear()
            template = self.templates[key] = self._new_template(key)
        if template is None:
            return False
        self.template = template
        return (template.record.seed is None) == (self.seed is None)

    def _new_template(self, key: bytes) -> Template | None:
        found = meanings.read_heading(key.decode(), self.is_json, self.rulebook)
        if found is None:
            return None
        game = found[0].game
        if id(game) not in self.vocabularies:
            self.vocabularies[id(game)] = Vocabulary(game)
        return Template(found[0], found[1], self.vocabularies[id(game)])

    def _text_turns(self, at: int, record: GameRecord) -> int:
        data, size = self.data, self.size
        while at < size and data[at] != _NEWLINE:
            limit, seat = min(size, at + _LONGEST), self._seat(at, _SPACE)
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
            at, self.end_line = at + 1, self.end_line + 1
        return at if at == size or self._has(at, b"game: ") else -1

    def _json_turns(self, at: int, record: GameRecord) -> int:
        data, size = self.data, self.size
        while self._has(at, b'{"player":"'):
            at += len(b'{"player":"')
            limit, seat = min(size, at + _LONGEST), self._seat(at, _QUOTE)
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
            at, self.end_line = at + 3, self.end_line + 1
            if not self._has(at, b",{"):
                break
            at += 1
        return size if at + 2 == size and self._has(at, b"]}") else -1

    def _seat(self, at: int, follower: int) -> int:
        """Of the player whose name stands here, before this byte."""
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
            codes = meanings.read_clean(text, record.game, record.names)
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

    def _deal(self, deal: Deal, start: int, end: int, seat: int, record: GameRecord) -> bool:
        cards = 1
        for at in range(start, end):
            cards += self.data[at] == _SPACE
        for card in range(cards):
            at = start
            while at < end and self.data[at] != _SPACE:
                at += 1
            code = deal.cards.find(self.data, start, at)
            if code < 0:
                codes = meanings.read_card(deal.verb, self.text[start:at], record.game, record.names)
                if not codes:
                    return False
                code, deal.codes = codes[1], deal.codes or meanings.deal_codes(record.game, codes[0])
                deal.cards.add(self.text[start:at], code)
            if cards >= len(deal.codes):
                return False
            if card == 0:
                record.add(seat, deal.codes[cards], self.end_line)
            record.add(constants.NOBODY, code, self.end_line)
            start = at + 1
        return True
