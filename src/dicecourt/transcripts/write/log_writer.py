"""Writes a game's transcript as it is played."""

from dicecourt.core.action import ByteWriter
from dicecourt.core.engine import constants
from dicecourt.core.engine.player import Recorder
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.support.errors import DicecourtError
from dicecourt.transcripts.limits import MAX_EVENTS, MAX_GAME_CHARACTERS
from dicecourt.transcripts.model import TRANSCRIPT_VERSION
from dicecourt.transcripts.write.jsonl import clean_text_as_json


class LogWriter(Recorder):
    """One turn to a line. Each line starts with its line end."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.buffer = ByteWriter()
        self.line_starts = [f"\n{name}".encode() for name in names]
        self.seat = self.turns = constants.NOBODY

    def note(self, state: EngineState, code: int) -> None:
        if code != constants.PASS:
            self._write(state, code)

    def _write(self, state: EngineState, code: int) -> None:
        is_card = state.chance and state.lexicon.is_card(code, state.names)
        starts_line = not is_card and (state.setting_up or state.turns != self.turns or state.seat != self.seat)
        if starts_line:
            self.seat, self.turns = state.seat, constants.NOBODY if state.setting_up else state.turns
            self.buffer.put(self.line_starts[state.seat])
        state.lexicon.write(self.buffer, code, state.names, not starts_line)

    def note_forfeit(self, seat: int, reason: str) -> None:
        self.buffer.put(self.line_starts[seat] + f" forfeit {reason}".encode())
        self.seat = constants.NOBODY

    def transcript(
        self, game: Game, state: EngineState, number: int, seed: int, result: str, form: str, plays_on: bool
    ) -> bytes:
        options = ", ".join([f"{key}={value}" for key, value in game.changed_options.items()])
        heading = (
            f"game: {game.name}\nplayers: {', '.join(state.names)}\ntranscript-version: {TRANSCRIPT_VERSION}\n"
            + (f"board: {game.board.name}\nboard-hash: {game.board_hash}\n" if game.board else "")
            + (f"options: {options}\n" if options else "")
            + ("on-forfeit: play-on\n" if plays_on else "")
            + f"number: {number}\nseed: {seed}\nmax-turns: {state.max_turns}\nresult: {result}\n"
        )
        body = self.buffer.take()
        text = b"".join([heading.encode(), body, b"\n\n"])
        if form == "jsonl":
            text = clean_text_as_json(text.decode())
        if len(text) > MAX_EVENTS:  # a shorter one is within both limits
            _check_size(number, state.turns, body.count(b"\n") + body.count(b";"), len(text))
        return text


def _check_size(number: int, turns: int, events: int, size: int) -> None:
    """No log is written that `check` would refuse."""
    if events > MAX_EVENTS or size > MAX_GAME_CHARACTERS:
        fitting = int(0.9 * turns * min(MAX_EVENTS / events, MAX_GAME_CHARACTERS / size))
        raise DicecourtError(
            f"game {number} took {turns:,} turns, and a transcript holds at most {MAX_EVENTS:,} events and 48 MB; "
            f"lower --max-turns to about {fitting}, or leave out --log"
        )
