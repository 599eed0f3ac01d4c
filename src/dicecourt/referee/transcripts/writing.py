"""Writes transcripts in their clean form, and splits or converts a log that `run` wrote."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from dicecourt.referee.transcripts.model import Transcript, Turn
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import TRANSCRIPTS, check_outputs, replacing

_GAME_START = re.compile(rb"(?<=\n\n)(?=game: )")


def write_transcripts(transcripts: Iterable[Transcript], path: str | Path) -> None:
    """Write the games as text, or as JSON Lines if the name ends in `.jsonl`. A final `.gz` compresses either."""
    check_outputs([(path, TRANSCRIPTS)])
    with replacing(path) as write:
        for number, transcript in enumerate(transcripts, 1):
            try:
                msgspec.convert(msgspec.to_builtins(transcript), Transcript)
            except msgspec.ValidationError as error:
                raise DicecourtError(f"game {number} cannot be written: {error}") from None
            write(encode(transcript, form_of(path)))


def encode(transcript: Transcript, form: str) -> bytes:
    return transcript.json() if form == "jsonl" else transcript.text().encode()


def form_of(path: str | Path) -> str:
    return "jsonl" if str(path).lower().removesuffix(".gz").endswith(".jsonl") else "text"


def games_in_log(log: bytes) -> list[bytes]:
    """Split a log that `run` wrote, in either form, into its games. Joining them gives the log back."""
    if not log:
        return []
    return log.splitlines(keepends=True) if log.startswith(b"{") else _GAME_START.split(log)


def log_as_json(log: bytes) -> bytes:
    return b"".join([clean_text_as_json(game.decode()) for game in games_in_log(log)])


def clean_text_as_json(text: str) -> bytes:
    """Convert one game that `run` wrote. This is quick because it checks nothing."""
    heading, _, body = text.partition("\n\n")
    pairs = [line.partition(": ") for line in heading.split("\n")]
    headers: dict[str, str | list[str]] = {key: value for key, _, value in pairs}
    lines = [line.partition(" ") for line in body.split("\n") if line]
    game = str(headers.pop("game"))
    players = str(headers.pop("players")).split(", ")
    turns = [Turn(player, events.split("; ")) for player, _, events in lines]
    return Transcript(game=game, players=players, headers=headers, turns=turns).json()
