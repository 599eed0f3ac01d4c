"""Writes transcripts in their clean form, and splits or converts a log that `run` wrote."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from dicecourt.referee.transcripts.model import Transcript, Turn
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import TRANSCRIPTS, check_outputs, replacing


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
    if log.startswith(b"{"):
        return log.splitlines(keepends=True)
    games = []
    start = 0
    while (end := log.find(b"\n\ngame: ", start) + 2) > 1:
        games.append(log[start:end])
        start = end
    return [*games, log[start:]]


def log_as_json(log: bytes) -> bytes:
    return b"".join([clean_text_as_json(game.decode()) for game in games_in_log(log)])


def clean_text_as_json(text: str) -> bytes:
    """Convert one game that `run` wrote. This is quick because it checks nothing."""
    heading, _, body = text.partition("\n\n")
    pairs = [line.partition(": ") for line in heading.split("\n")]
    headers: dict[str, str | list[str]] = {key: value for key, _, value in pairs}
    game = str(headers.pop("game"))
    players = str(headers.pop("players")).split(", ")
    return Transcript(game=game, players=players, headers=headers, turns=clean_turns(body)).json()


def clean_turns(body: str) -> list[Turn]:
    lines = [line.partition(" ") for line in body.split("\n") if line]
    return [Turn(player, events.split("; ")) for player, _, events in lines]


def clean_json_turns(line: str) -> list[Turn]:
    """Decoding straight to `Turn` would check each string against a pattern, which takes ten times as long."""
    return [Turn(turn["player"], turn["events"]) for turn in msgspec.json.decode(line)["turns"]]
