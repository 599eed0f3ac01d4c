"""Judges many games in turn. A clean and legal game is read by compiled code, and any other by `JudgedGame`."""

from collections.abc import Callable, Iterator, Sequence

from dicecourt.core.engine.hidden_cards import Undecided
from dicecourt.referee.replayer import Replayer, Visitor
from dicecourt.referee.verdicts import JudgedGame
from dicecourt.support.errors import DicecourtError
from dicecourt.transcripts.clean_reader import CleanReader
from dicecourt.transcripts.files import OnRead, passages_in
from dicecourt.transcripts.passages import Passage, text_passages
from dicecourt.transcripts.rulebook import Rulebook

NewVisitor = Callable[[], Visitor] | None
OnError = Callable[[DicecourtError], None]
_MAX_CHARACTERS = 2_000_000  # far more than a block has; a longer passage needs the slow reader's limits


def _raise(error: DicecourtError) -> None:
    raise error


class StreamedGame:
    """A judged game. `judged` is None if it was read quickly, and `replayer` is None if a header is at fault."""

    __slots__ = "_headers", "_number", "file", "judged", "line", "place", "replayer"

    def __init__(
        self,
        file: str,
        place: int,
        line: int,
        replayer: Replayer | None,
        headers: dict[str, str],
        number: bytes | None = None,
        judged: JudgedGame | None = None,
    ) -> None:
        self.file = file
        self.place = place  # among the games of its file, from 1
        self.line = line
        self.replayer = replayer
        self.judged = judged
        self._headers = headers
        self._number = number

    @property
    def headers(self) -> dict[str, str]:
        """The last value of each header. A valid seed is given without leading zeros."""
        headers = dict(self._headers)
        if self._number is not None:
            headers["number"] = self._number.decode()
        if self.replayer and self.replayer.record.seed is not None:
            headers["seed"] = str(self.replayer.record.seed)
        return headers


class GameStream:
    """`judge_slowly` defines the verdict on a game, and the quick way must always agree with it."""

    def __init__(self, rulebook: Rulebook, new_visitor: NewVisitor = None, keep_going: bool = False) -> None:
        """A game with a fault may be followed twice, each time by a new visitor. Only the last visitor counts."""
        self.rulebook = rulebook
        self.new_visitor = new_visitor
        self.keep_going = keep_going
        self.reader = CleanReader(rulebook)

    def in_files(self, paths: Sequence[str], on_read: OnRead = None) -> Iterator[StreamedGame]:
        """Yield every game, and raise `DicecourtError` at the first that cannot be read or given a verdict."""
        for passage in passages_in(paths, self.rulebook, on_read, in_blocks=True):
            yield from self.in_passage(passage)

    def in_passage(self, passage: Passage, on_error: OnError = _raise) -> Iterator[StreamedGame]:
        """Yield the games of one passage. Take them all before starting on another, since the reader is shared."""
        if passage.cut or passage.too_long or len(passage.text) > _MAX_CHARACTERS:
            yield from self.judge_slowly(passage, on_error)
            return
        reader = self.reader
        text = passage.text.encode()
        reader.open(text, passage.is_json)
        at = 0
        place = passage.number
        line = passage.line
        while at < len(text):
            record = reader.read(at, 1 if passage.is_json else line)
            if record is not None:
                replayer = Replayer(record, self.new_visitor() if self.new_visitor else None)
                replayer.run()
                if not replayer.breaches and (passage.is_block or reader.end == len(text)):
                    yield StreamedGame(passage.file, place, line, replayer, reader.template.headers, reader.number)
                    at = reader.end
                    place = place + 1
                    line = reader.end_line
                    continue
            if not passage.is_block:
                yield from self.judge_slowly(passage, on_error)
                return
            end = text.find(b"\ngame: ", at) + 1 or len(text)
            stretch = text[at:end].decode()
            for part in text_passages(passage.file, [stretch]):
                yield from self.judge_slowly(
                    part._replace(number=place, line=line + part.line - 1, followed=True), on_error
                )
                place += 1
            at = end
            line = line + stretch.count("\n")

    def judge_slowly(self, passage: Passage, on_error: OnError = _raise) -> Iterator[StreamedGame]:
        """Yield the passage's one game, or else tell `on_error` why it has no verdict."""
        try:
            judged = JudgedGame(
                passage, self.rulebook, self.new_visitor() if self.new_visitor else None, self.keep_going
            )
        except Undecided as error:
            game = f"{passage.file}:{passage.line}: game {passage.number}"
            on_error(DicecourtError(f"{game} has no verdict, since {error}; fill some gaps"))
            return
        headers = {header.key: header.value for header in judged.heading.headers}
        yield StreamedGame(passage.file, passage.number, passage.line, judged.replayer, headers, judged=judged)
