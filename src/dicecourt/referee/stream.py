"""Judged games, one after another. A clean and legal one is read in compiled code; any other, by `JudgedGame`."""

from collections.abc import Callable, Iterator, Sequence

from dicecourt.core.engine.hidden_cards import Undecided
from dicecourt.referee.replayer import Replayer, Visitor
from dicecourt.referee.verdicts import JudgedGame
from dicecourt.transcripts.clean.reader import CleanReader
from dicecourt.transcripts.read.files import OnRead
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.passages import Passage, text_passages
from dicecourt.transcripts.rulebook import Rulebook

NewVisitor = Callable[[], Visitor] | None
_MOST_CHARACTERS = 2_000_000  # far more than a block; beyond it, the Python readers hold a game to its limits


class StreamedGame:
    """`judged` is None for a legal game that was read quickly. `replayer` has the record, visitor and last state."""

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
        self.file, self.place, self.line = file, place, line  # its place in the file is from 1
        self.replayer, self.judged = replayer, judged
        self._headers, self._number = headers, number

    @property
    def headers(self) -> dict[str, str]:
        """The last value of each. A seed that could be read has no leading zeros."""
        headers = dict(self._headers)
        if self._number is not None:
            headers["number"] = self._number.decode()
        if self.replayer and self.replayer.record.seed is not None:
            headers["seed"] = str(self.replayer.record.seed)
        return headers


class GameStream:
    """`judge_fully` is the reference: the quick way must never differ from it."""

    def __init__(self, rulebook: Rulebook, new_visitor: NewVisitor = None, keep_going: bool = False) -> None:
        """A game with a fault may be followed twice, each time with a new visitor. The last is the one to keep."""
        self.rulebook, self.new_visitor = rulebook, new_visitor
        self.keep_going = keep_going
        self.reader = CleanReader(rulebook)

    def in_files(self, paths: Sequence[str], on_read: OnRead = None) -> Iterator[StreamedGame | str]:
        """Every game, and a message in the place of what cannot be read."""
        for passage in passages_in(paths, self.rulebook, on_read, in_blocks=True):
            yield from [passage] if isinstance(passage, str) else self.in_passage(passage)

    def in_passage(self, passage: Passage) -> Iterator[StreamedGame | str]:
        """Take all its games before asking for another's."""
        if passage.cut or passage.too_long or len(passage.text) > _MOST_CHARACTERS:
            yield self.judge_fully(passage)
            return
        reader, text = self.reader, passage.text.encode()
        reader.open(text, passage.is_json)
        at, place, line = 0, passage.number, passage.line
        while at < len(text):
            record = reader.read(at, 1 if passage.is_json else line)
            if record is not None:
                replayer = Replayer(record, self.new_visitor() if self.new_visitor else None)
                replayer.run()
                if not replayer.breaches and (passage.is_block or reader.end == len(text)):
                    yield StreamedGame(passage.file, place, line, replayer, reader.template.headers, reader.number)
                    at, place, line = reader.end, place + 1, reader.end_line
                    continue
            if not passage.is_block:
                yield self.judge_fully(passage)
                return
            end = text.find(b"\ngame: ", at) + 1 or len(text)
            stretch = text[at:end].decode()
            for part in text_passages(passage.file, [stretch]):
                yield self.judge_fully(part._replace(number=place, line=line + part.line - 1, followed=True))
                place += 1
            at, line = end, line + stretch.count("\n")

    def judge_fully(self, passage: Passage) -> StreamedGame | str:
        try:
            judged = JudgedGame(
                passage, self.rulebook, self.new_visitor() if self.new_visitor else None, self.keep_going
            )
        except Undecided as error:
            return f"{passage.file}:{passage.line}: game {passage.number} has no verdict, since {error}; fill some gaps"
        headers = {header.key: header.value for header in judged.heading.headers}
        return StreamedGame(passage.file, passage.number, passage.line, judged.replayer, headers, judged=judged)
