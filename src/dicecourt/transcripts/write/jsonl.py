"""From the text of a log to its JSON Lines form."""

from dicecourt.transcripts.model import Transcript, Turn
from dicecourt.transcripts.write.run_log import games_in_log


def log_as_json(log: bytes) -> bytes:
    return b"".join([clean_text_as_json(game.decode()) for game in games_in_log(log)])


def clean_text_as_json(text: str) -> bytes:
    """Only for text that `run` wrote."""
    heading, _, body = text.partition("\n\n")
    pairs = [line.partition(": ") for line in heading.split("\n")]
    headers: dict[str, str | list[str]] = {key: value for key, _, value in pairs}
    lines = [line.partition(" ") for line in body.split("\n") if line]
    game, players = str(headers.pop("game")), str(headers.pop("players")).split(", ")
    turns = [Turn(player, events.split("; ")) for player, _, events in lines]
    return Transcript(game=game, players=players, headers=headers, turns=turns).json()
