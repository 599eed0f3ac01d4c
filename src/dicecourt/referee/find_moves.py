"""The `moves` command: what is legal at a point of a recorded game, or in a position."""

import os
import re
from urllib.parse import unquote

from dicecourt.core.engine.positions import MAX_CHARACTERS
from dicecourt.referee.moments import find_game
from dicecourt.referee.moves import Moves, moves_in
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.support.documents import decode

_POSITION = re.compile(r"\s*([^\s/]+)/[0-9]+(?:\s+[^\s=]+=\S+)*\s*")


def legal_moves(given: str, number: int, turn: int | None, roll: str | None, rulebook: Rulebook) -> Moves:
    """`given` is a file of transcripts, a file with one position, or a position itself."""
    text = given
    if os.path.isfile(given) and os.access(given, os.R_OK):
        with open(given, "rb") as file:
            text = "".join(decode([file.read(4 * MAX_CHARACTERS)]))
    if position := _POSITION.fullmatch(text):
        return moves_in(_as_transcript(position, given if text is not given else "position"), rulebook, turn, roll)
    return moves_in(find_game(given, number, rulebook), rulebook, turn, roll)


def _as_transcript(position: re.Match[str], file: str) -> Passage:
    """Return a game with no events that starts from this position. Its players are named after their seats."""
    fields = dict(word.lower().split("=", 1) for word in position[0].split()[1:])
    players = int(fields["players"]) if re.fullmatch("[0-9]{1,2}", fields.get("players", "")) else 2
    lines = [
        f"game: {unquote(position[1])}",
        f"players: {', '.join(f'seat{seat}' for seat in range(players))}",
        f"from-position: {' '.join(position[0].split())}",
    ]
    if "options" in fields:
        lines.append(f"options: {unquote(fields['options'].replace(':', '=').replace('+', ', '))}")
    return Passage(file, 1, 1, "\n".join(lines) + "\n")
