"""Reads the headers of one game, in the text form or in JSON Lines, and finds the rules that they name."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game, state_at
from dicecourt.core.state import engine_state_of
from dicecourt.referee.transcripts import lookalikes, typed_lines
from dicecourt.referee.transcripts.model import MAX_HEADERS, MAX_VALUE_CHARACTERS, TRANSCRIPT_VERSION, Transcript, Turn
from dicecourt.referee.transcripts.passages import PLAYERS_LINE, Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import RESERVED_NAMES, as_key, fold, is_name, listing, quoted, suggestion, unknown

Value = TypeVar("Value")
_OTHER_VERSION = f"this release reads transcripts of version {TRANSCRIPT_VERSION}"
_RESULT_LINE = re.compile(r"(?im)^[^\S\n]*(result|winner)[^\S\n]*:.*")
_FOOT_CHARACTERS = 2000


class Header(NamedTuple):
    key: str
    value: str
    line: int


class Heading:
    """The headers of one game. Call `read` first. If that raises a `RuleError`, `line` is where the fault is."""

    game: Game

    def __init__(self, passage: Passage, rulebook: Rulebook) -> None:
        self.source = passage
        self.rulebook = rulebook
        self.line = passage.line
        self.headers: list[Header] = []
        self.known: dict[str, Header] = {}
        self.names: tuple[str, ...] = ()
        self.folded_names: tuple[str, ...] = ()
        self.seed: int | None = None
        self.max_turns = 0
        self.plays_on = False  # whether the game goes on after a forfeit
        self.result: str | None = None  # a player's name as `names` has it, or a reserved name
        self.opening: EngineState | None = None  # the starting position, unless that is the usual opening
        self.body_start = 0  # where in the text the events begin
        self.body_line = passage.line
        self._foot: list[Header] = []
        self._foot_start = -1  # where in the text that is
        self.warnings: list[tuple[int, str]] = []  # lines and messages; one kind always has the same message

    @property
    def passage(self) -> Passage:
        """The game in the text form."""
        return self.source

    def body(self) -> Iterator[str | Turn]:
        """Yield each line from `body_line` to the last event."""
        return typed_lines.with_continued_lines(self._lines(), self.game, self.folded_names)

    def _lines(self) -> Iterator[str]:
        text = self.passage.text
        at = self.body_start
        end = _body_end(self)
        while at < end:
            stop = text.index("\n", at)
            yield "" if at == self._foot_start else text[at:stop]
            at = stop + 1
        if end < len(text) and end != self._foot_start:  # the rest is the next game's title
            self._warn_if_header(text[end : text.index("\n", end)], self.passage.line + text.count("\n", 0, end))

    def read(self) -> None:
        self.gather()
        rulebook = self.rulebook
        self._value("transcript-version", _check_version)
        game_class = rulebook.game_class(self.known["game"].value)
        if "players" not in self.known:
            self._refuse("game", "the players header is missing; write one such as 'players: ann, bob'")
        board = self._value("board", lambda name: rulebook.board(game_class, name)) or rulebook.board(game_class, None)
        options = self._value("options", lambda text: game_class.read_options(split_options(text)))
        self.game = rulebook.game(game_class, board, options)
        self._value("players", lambda _: self.game.check_players(len(self.names)))
        self._value("board-hash", self._check_board_hash)
        self.seed = self._value("seed", _read_seed)
        self.max_turns = self._value("max-turns", _read_max_turns) or 0
        self.opening = self._value("from-position", self._read_position)
        self.plays_on = bool(self._value("on-forfeit", _read_on_forfeit))
        self._read_results()
        for header in self.headers:
            if header.key not in self.known and as_key(header.key) in self.game.known_options:
                cure = f"write 'options: {as_key(header.key)}=VALUE'"
                self.warnings.append((header.line, f"the header {quoted(header.key)} is not obeyed; {cure}"))
        if rulebook.require_seed and self.seed is None:
            self._refuse("game", "the seed header is missing, so the dice cannot be verified")

    def _read_results(self) -> None:
        """Read `result`. It may also stand at the foot, or be called `winner`, and then they must all agree."""
        self.result = self._value("result", self._read_result)
        for header in [*(each for each in self.headers if fold(each.key) == "winner"), *self._foot]:
            try:
                result = self._read_result(header.value)
            except DicecourtError as error:
                if header.key == "result":
                    self.line = header.line
                    raise RuleError("G2", str(error), header.value) from None
                self.warnings.append((header.line, "the winner header names no player, and is not checked"))
                continue
            if self.result is None:
                self.result = result
                self.known["result"] = header
            elif self.result == "forfeit" and header.key != "result":
                self.warnings.append((header.line, "the winner header is not checked, since the result is a forfeit"))
            elif result != self.result:
                self.line = header.line
                raise RuleError("G2", f"this says {result}, but line {self.known['result'].line} says {self.result}")

    def _gather_foot(self) -> None:
        """Find a result below the last event. The next game's title may follow it."""
        text = self.passage.text
        found = _RESULT_LINE.search(text, max(self.body_start, len(text) - _FOOT_CHARACTERS))
        if found and fold(found[1]) not in self.folded_names:
            after = [content for line in text[found.end() :].split("\n") if (content := typed_lines.content(line))]
            if len(after) <= self.passage.followed and (header := typed_lines.split_header(found[0])):
                self._foot = [Header(*header, self.passage.line + text.count("\n", 0, found.start()))]
                self._foot_start = found.start()

    def gather(self) -> None:
        """Collect the headers without interpreting them, and find where the events begin."""
        text = self.passage.text
        at = 0
        default_game = None
        title_end = 0
        while at < len(text):
            end = text.index("\n", at)
            line = text[at:end]
            typed_lines.check_length(line)
            header = typed_lines.split_header(line)
            if default_game is None:
                if header and header[0] == "players":
                    self._check_title(text[:at], None)
                    raise RuleError("G2", "the game header is missing; a game starts with a line such as 'game: NAME'")
                if header and header[0] == "game":
                    title_end = at
                    default_game = self.start(Header("game", without_full_stop(header[1]), self.line))
            elif header and not self.is_event(header[0], line, default_game):
                self.keep(Header(*header, self.line))
            elif line and typed_lines.content(line):
                break
            at = end + 1
            self.line += 1
        self._check_title(text[:title_end] if default_game else text, default_game)
        if default_game is None:
            raise RuleError("G2", "the game header cannot be read")
        self.body_start = at
        self.body_line = self.line
        self._gather_foot()
        if "players" not in self.known and PLAYERS_LINE.search(text[at:]):
            first = typed_lines.content(text[at : text.index("\n", at)])
            if not any(word in default_game.verb_forms for word in first.split()):
                raise RuleError("G1", f"cannot read {quoted(first)}; a header is written 'key: value'", first)

    def _check_title(self, title: str, game: Game | None) -> None:
        for number, line in enumerate(title.split("\n"), self.passage.line):
            if line and (content := typed_lines.content(line)):
                try:
                    lookalikes.check_title(content, game, self.names)
                except RuleError:
                    self.line = number
                    raise
                self._warn_if_header(line, number)

    def _warn_if_header(self, line: str, number: int) -> None:
        if len(self.warnings) < MAX_HEADERS and (header := typed_lines.split_header(line)):
            self._warn_if_misspelt(Header(*header, number))

    def _warn_if_misspelt(self, header: Header) -> None:
        likely = lookalikes.likely_header(header.key)
        if likely is None and ":" in header.value and not lookalikes.is_note(header.key):
            likely = lookalikes.header_in(fold(header.value), None)
        if likely is not None:
            self.warnings.append(
                (header.line, f"the header {quoted(header.key)} is not checked; did you mean {likely}?")
            )

    def start(self, header: Header) -> Game:
        """Keep the `game` header. Return that game with its default rules, which can tell an event from a header."""
        self.keep(header)
        game_class = self._value("game", self.rulebook.game_class)
        assert game_class is not None
        return self.rulebook.default_game(game_class)

    def is_event(self, key: str, line: str, game: Game) -> bool:
        if key in typed_lines.KNOWN_HEADERS and key not in self.folded_names:
            return False
        content = typed_lines.content(line)
        if typed_lines.is_event_line(content, game, self.names, self.folded_names):
            return True
        if key in typed_lines.KNOWN_HEADERS or not lookalikes.holds_event(content, game, self.names):
            return False
        if not lookalikes.is_note(key):
            return True
        self.warnings.append(
            (self.line, f"the header {quoted(key)} holds what looks like an event, which is not judged")
        )
        return False

    def keep(self, header: Header) -> None:
        self.headers.append(header)
        if len(self.headers) > MAX_HEADERS:
            raise RuleError("G2", f"the game is over the limit of {MAX_HEADERS:,} headers")
        if len(header.value) > MAX_VALUE_CHARACTERS and header.key in typed_lines.KNOWN_HEADERS - {"from-position"}:
            raise RuleError("G2", f"the {header.key} header is over the limit of {MAX_VALUE_CHARACTERS:,} characters")
        if header.key in self.known:
            raise RuleError("G2", f"the {header.key} header is repeated", header.key)
        if header.key in typed_lines.KNOWN_HEADERS:
            self.known[header.key] = header
        else:
            self._warn_if_misspelt(header)
        if header.key == "players":
            self.names, self.folded_names = self._value("players", read_names) or ((), ())

    def _value(self, key: str, read: Callable[[str], Value]) -> Value | None:
        header = self.known.get(key)
        if header is None:
            return None
        try:
            return read(header.value if key in ("players", "result") else without_full_stop(header.value))
        except DicecourtError as error:
            self.line = header.line
            raise RuleError("G2", str(error), header.value) from None

    def _refuse(self, key: str, message: str) -> None:
        self.line = self.known[key].line
        raise RuleError("G2", message)

    def _check_board_hash(self, stated: str) -> None:
        if stated.lower() != self.game.board_hash:
            hashes = f"its hash is {quoted(stated)}, and this board's is {self.game.board_hash}"
            raise DicecourtError(f"the game was played on a different board: {hashes}; give its file with --board")

    def _read_position(self, text: str) -> EngineState:
        return engine_state_of(state_at(self.game, text, self.names, self.max_turns))

    def _read_result(self, text: str) -> str:
        results = dict(zip(self.folded_names + RESERVED_NAMES, self.names + RESERVED_NAMES, strict=True))
        for word in (fold(text), re.sub(r" ?- ?", "-", re.sub(r" (?:wins|won)$", "", fold(without_full_stop(text))))):
            if word in results:
                return results[word]
        hint = suggestion(text, results.values()) or f"; it is one of {listing(results.values(), limit=15)}"
        raise DicecourtError(f"{quoted(text)} is no result of this game{hint}")


def without_full_stop(value: str) -> str:
    return value[:-1].rstrip() if value.endswith((".", ";")) else value


@lru_cache(64)
def read_names(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the players' names as they were typed, and the same names folded."""
    text = " ".join(text.split()).removesuffix(";").strip()
    if text.endswith(".") and not re.search(r"\.[^ ,;]*\.$", text):  # drop a full stop, but not that of `j.r.`
        text = text[:-1].rstrip()
    text = re.sub(r"(?<=\w) [-\u2010-\u2015] (?=\w)|[\u2010-\u2015\u2212]", "-", text)
    separators = r" ?[,;] ?(?:and (?![,;]))?| and "
    names = re.split(separators, text, flags=re.I) if re.search(separators, text, re.I) else text.split()
    folded = [fold(name) for name in names]
    for name, folded_name in zip(names, folded, strict=True):
        if " " in name and all(map(is_name, name.split())):
            cure = f"write {quoted(name.split()[0])} or {quoted(name.replace(' ', '-'))}, here and before each event"
            raise DicecourtError(f"{quoted(name)} is no name: a name is one word, so {cure}")
        if not is_name(re.sub(r"(?<=\w)['\u2019](?=\w)", "", name)):  # O'Neill
            raise DicecourtError(f"{quoted(name)} is no name: a name is one word of letters, digits, _, - and .")
        if folded_name in RESERVED_NAMES:
            raise DicecourtError(f"no player may be called {name}, which is kept for results")
    if len(set(folded)) < len(folded):
        twin = Counter(folded).most_common(1)[0][0]
        raise DicecourtError(f"two players are called {quoted(twin)}; letter case does not tell names apart")
    return tuple(names), tuple(folded)


def split_options(text: str) -> dict[str, str]:
    options: dict[str, str] = {}
    spaced = re.sub(
        r"(=\S+) ", r"\1,", re.sub(r" ?([-=,;]) ?", r"\1", fold(text)).replace(",", ", ").replace(";", ", ")
    )
    for item in filter(str.strip, spaced.split(",")):
        key, equals, value = item.strip().partition("=")
        if not equals or key in options:
            raise DicecourtError(f"option {quoted(item.strip())} is repeated, or is not written KEY=VALUE")
        options[key] = value
    return options


def _check_version(text: str) -> None:
    if text != str(TRANSCRIPT_VERSION):
        raise DicecourtError(f"{_OTHER_VERSION}, not {quoted(text)}")


def _read_seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,39}", text) or int(text) >> 128:
        raise DicecourtError(f"a game's seed is a whole number below 2^128, in full, not {quoted(text)}")
    return int(text)


def _read_on_forfeit(text: str) -> bool:
    word = as_key(text)
    if word not in ("share", "play-on"):
        raise DicecourtError(f"on-forfeit is share or play-on, not {quoted(text)}")
    return word == "play-on"


def _read_max_turns(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) == 0:
        raise DicecourtError(f"max-turns is a whole number from 1 to 999999999, not {quoted(text)}")
    return int(text)


def _body_end(heading: Heading) -> int:
    """Return where the events stop in the passage's text, which is before any title of the next game."""
    text = heading.passage.text
    end = len(text)
    while heading.passage.followed and end > heading.body_start:
        start = text.rfind("\n", 0, end - 1) + 1
        line = text[start : end - 1]
        if line.partition(" ")[0] in heading.names or len(line) > 1000:
            break
        if content := typed_lines.content(line):
            follows_semicolon = text[max(start - 200, 0) : start].rstrip().endswith(";")
            if follows_semicolon and content.rstrip(".;") in ("again", "keep"):  # it goes on with a turn
                break
            return start if lookalikes.is_title(content, heading.game, heading.folded_names) else len(text)
        end = start
    return len(text)


class _JsonTranscript(Transcript, kw_only=True):
    version: float = 1  # type: ignore[assignment]  # JSON does not tell 1.0 from 1


_decoder = msgspec.json.Decoder(_JsonTranscript)


def heading_of(passage: Passage, rulebook: Rulebook) -> Heading:
    """Return the heading of a game in either form. It has not been read yet."""
    return JsonHeading(passage, rulebook) if passage.is_json else Heading(passage, rulebook)


class JsonHeading(Heading):
    """The heading of a game in JSON. Lines are numbered as in the text form, which is made only if it is shown."""

    transcript: Transcript | None = None

    @property
    def passage(self) -> Passage:
        if self.transcript is not None and self.source.is_json:
            self.source = self.source._replace(text=self.transcript.text(), line=1, is_json=False)
        return self.source

    def gather(self) -> None:
        self.transcript = transcript = _decode(self.source.text)
        self.line = 1
        default_game = self.start(Header("game", without_full_stop(transcript.game.strip()), 1))
        self.line = 2
        self.keep(Header("players", ", ".join(transcript.players), 2))
        for key, values in transcript.headers.items():
            for value in [values] if isinstance(values, str) else values:
                self.line += 1
                typed_lines.check_length(line := f"{key}: {value}")
                header = typed_lines.split_header(line)
                if header is None or (
                    header[0] not in typed_lines.KNOWN_HEADERS and self.is_event(header[0], line, default_game)
                ):
                    raise RuleError("G1", f"{quoted(line)} is no header; an event belongs in turns", key)
                self.keep(Header(*header, self.line))
        self.body_line = self.line + 2

    def body(self) -> Iterator[str | Turn]:
        return iter(self.transcript.turns if self.transcript else ())


def _rule_broken(text: str) -> str:
    """Return G2 if the fault of a JSON line is in the keys that stand for its headers, and otherwise G1."""
    try:
        keys = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return "G1"
    if keys.get("version", TRANSCRIPT_VERSION) != TRANSCRIPT_VERSION:
        raise RuleError("G2", _OTHER_VERSION)
    headers = {key: keys[key] for key in ("version", "game", "players", "headers") if key in keys}
    try:
        msgspec.convert(headers | ({"turns": []} if "turns" in keys else {}), _JsonTranscript)
    except msgspec.ValidationError:
        return "G2"
    return "G1"


def _decode(text: str) -> Transcript:
    try:
        transcript = _decoder.decode(text)
    except msgspec.ValidationError as error:
        raise RuleError(_rule_broken(text), f"not a game in JSON: {str(error)[:300]}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise RuleError("G1", f"not a game in JSON: {error}") from None
    if transcript.version != TRANSCRIPT_VERSION:
        raise RuleError("G2", _OTHER_VERSION)
    _check_roles(transcript)
    return transcript


def _check_roles(transcript: Transcript) -> None:
    """Refuse what would change its meaning in the text form.

    There, a turn of someone who is not a player could pass for a header, and a header named after a player for a turn.
    """
    players = {fold(name) for name in transcript.players}
    for name in dict.fromkeys(turn.player for turn in transcript.turns):
        if fold(name) not in players:
            raise unknown("player", name, transcript.players)
    for key in transcript.headers:
        if fold(key).partition(" ")[0] in players and typed_lines.header_key(key) not in typed_lines.KNOWN_HEADERS:
            raise RuleError("G2", f"the header {quoted(key)} starts with a player's name")
