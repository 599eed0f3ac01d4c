"""Referees many games in turn. `Scanner` takes those that are clean and legal, and `RefereedGame` any other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from dicecourt.core.engine.facts import Undecided
from dicecourt.referee.replayer import Visitor
from dicecourt.referee.scanner import PADDING, ROW, Scanner, Template, count_lines_and_games, seeded_places
from dicecourt.referee.transcripts.files import OnRead, passages_and_errors_in
from dicecourt.referee.transcripts.model import Transcript
from dicecourt.referee.transcripts.passages import MAX_BLOCK_CHARACTERS, Block, Passage, UnreadableFile
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.writing import clean_json_turns, clean_turns
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError

OnError = Callable[[DicecourtError], None]


def _raise(error: DicecourtError) -> None:
    raise error


def as_block(file: str, number: int, line: int, parts: list[str], is_json: bool) -> Block | None:
    """Return these whole games as a block, or None if only the slow reader could tell them apart."""
    data = "".join([*parts, PADDING.decode()]).encode()
    lines, games = count_lines_and_games(data, is_json)
    return Block(file, number, line, data, is_json, lines, games) if games > 0 else None


class CleanGames(NamedTuple):
    """Games that follow each other, all legal, and with no forfeit or gap."""

    block: Block
    number: int  # the first one's place in its file
    templates: list[Template]  # one for each game
    rows: bytearray  # a `scanner.ROW` for each game
    events: int
    seeded: int
    unfinished: int

    @property
    def seeded_places(self) -> bytearray:
        """The line and digest of each seeded game, as `RepeatFinder.repeats_among` takes them."""
        return seeded_places(self.templates, self.rows)

    def passage(self, index: int) -> Passage:
        start, line = ROW.unpack_from(self.rows, index * ROW.size)[:2]
        return _passage_at(self.block, start, self.number + index, line)[0]

    def transcripts(self) -> Iterator[Transcript]:
        """Yield the games as data. The scanner has seen that their events need no mending."""
        for template, (start, line, _, number, _, _, low, high) in zip(
            self.templates, ROW.iter_unpack(self.rows), strict=True
        ):
            record = template.record
            headers: dict[str, Any] = template.headers | {"result": record.result}
            del headers["game"], headers["players"]
            if number:
                headers["number"] = str(number - 1)
            if template.is_seeded:
                headers["seed"] = str(high << 64 | low)
            text = _passage_at(self.block, start, 0, line)[0].text
            turns = clean_json_turns(text) if self.block.is_json else clean_turns(text.partition("\n\n")[2])
            yield Transcript(game=record.game.name, players=list(record.names), headers=headers, turns=turns)


def _passage_at(block: Block, start: int, number: int, line: int) -> tuple[Passage, int]:
    """Return the game that starts here, and the offset at which it ends."""
    newline = block.data.find(b"\n" if block.is_json else b"\ngame: ", start)
    end = newline + 1 if newline >= 0 else len(block.data) - len(PADDING)
    text_end = end - 1 if block.is_json else end  # a passage in JSON leaves out its newline
    text = block.data[start:text_end].decode()
    return Passage(block.file, number, line, text, block.is_json, followed=not block.is_json), end


class GameStream:
    """Referees the games of files. `referee_slowly` defines each verdict, and the scanner must always agree with it."""

    def __init__(
        self, rulebook: Rulebook, turns_by_line: bool = False, keep_going: bool = False, allow_rulings: bool = False
    ) -> None:
        """`turns_by_line` puts each unwritten pass in its own turn, which an exact count of decisions needs."""
        self.rulebook = rulebook
        self.turns_by_line = turns_by_line
        self.keep_going = keep_going
        self.allow_rulings = allow_rulings
        self.scanner = Scanner(rulebook, turns_by_line)

    def parts_of(self, paths: Sequence[str], on_read: OnRead = None) -> Iterator[Passage | Block | UnreadableFile]:
        return passages_and_errors_in(paths, self.rulebook, on_read, as_block)

    def in_files(self, paths: Sequence[str], on_read: OnRead = None) -> Iterator[CleanGames | RefereedGame]:
        """Yield every game, and raise `DicecourtError` at the first that cannot be read or given a verdict."""
        for part in self.parts_of(paths, on_read):
            yield from self.in_part(part)

    def as_data(self, paths: Sequence[str]) -> Iterator[Transcript | Passage | UnreadableFile]:
        """Yield a transcript for each clean game, and a passage for each that the slow reader must mend."""
        for part in self.parts_of(paths):
            for games in [part] if isinstance(part, UnreadableFile) else self.scanned(part):
                if isinstance(games, CleanGames):
                    yield from games.transcripts()
                else:
                    yield games

    def in_part(
        self, part: Passage | Block | UnreadableFile, on_error: OnError = _raise
    ) -> Iterator[CleanGames | RefereedGame]:
        if isinstance(part, UnreadableFile):
            on_error(part)
            return
        for games in self.scanned(part):
            if isinstance(games, CleanGames):
                yield games
            else:
                yield from self.referee_slowly(games, on_error)

    def scanned(self, part: Passage | Block) -> Iterable[CleanGames | Passage]:
        """Return the games that the scanner accepts, with a passage in the place of each other."""
        return self._in_block(part) if isinstance(part, Block) else [self._alone(part) or part]

    def _alone(self, passage: Passage) -> CleanGames | None:
        if passage.cut or passage.too_long or len(passage.text) > MAX_BLOCK_CHARACTERS:
            return None
        text = passage.text + "\n" if passage.is_json else passage.text
        data = text.encode() + PADDING
        block = Block(passage.file, passage.number, passage.line, data, passage.is_json, 0, 1)
        clean, end = self._scan(block, 0, block.number, block.line)
        return clean if len(clean.templates) == 1 and end == len(data) - len(PADDING) else None

    def _scan(self, block: Block, at: int, number: int, line: int) -> tuple[CleanGames, int]:
        scanner = self.scanner
        end = scanner.scan(block.data, at, line, block.is_json)
        counts = scanner.events, scanner.seeded, scanner.unfinished
        return CleanGames(block, number, scanner.templates, scanner.rows(), *counts), end

    def _in_block(self, block: Block) -> Iterator[CleanGames | Passage]:
        at, number, line = 0, block.number, block.line
        while number < block.number + block.games:
            clean, at = self._scan(block, at, number, line)
            number, line = number + len(clean.templates), self.scanner.line
            if clean.templates:
                yield clean
            if number < block.number + block.games:
                passage, at = _passage_at(block, at, number, line)
                yield passage
                number += 1
                line += 1 if block.is_json else passage.text.count("\n")

    def referee_slowly(self, passage: Passage, on_error: OnError = _raise) -> Iterator[RefereedGame]:
        """Yield the passage's one game, or else tell `on_error` why it has no verdict."""
        try:
            refereed = RefereedGame(
                passage, self.rulebook, Visitor() if self.turns_by_line else None, self.keep_going, self.allow_rulings
            )
        except Undecided as error:
            game = f"{passage.file}:{passage.line}: game {passage.number}"
            on_error(DicecourtError(f"{game} has no verdict, since {error}; fill some gaps"))
            return
        yield refereed
