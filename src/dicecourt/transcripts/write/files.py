"""Writing transcripts in their clean form."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from dicecourt.support.documents import key_and_cause
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import TRANSCRIPTS, check_outputs, replacing
from dicecourt.transcripts.model import Transcript


def write_transcripts(transcripts: Iterable[Transcript], path: str | Path) -> None:
    """As text, or as JSON Lines if the name ends in `.jsonl`; `.gz` compresses either."""
    check_outputs([(path, TRANSCRIPTS)])
    with replacing(path) as write:
        for number, transcript in enumerate(transcripts, 1):
            try:
                msgspec.convert(msgspec.to_builtins(transcript), Transcript)
            except msgspec.ValidationError as error:
                raise DicecourtError(f"game {number} cannot be written: {key_and_cause(error)}") from None
            write(encode(transcript, form_of(path)))


def encode(transcript: Transcript, form: str) -> bytes:
    return transcript.json() if form == "jsonl" else transcript.text().encode()


def form_of(path: str | Path) -> str:
    return "jsonl" if str(path).lower().removesuffix(".gz").endswith(".jsonl") else "text"
