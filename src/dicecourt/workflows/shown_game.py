"""A stored game, as feedback and a site show it."""

import re
from collections.abc import Sequence

from dicecourt.core.engine.constants import NOBODY
from dicecourt.referee.replaying import replay_of
from dicecourt.reports.pages.replay import replay_page
from dicecourt.schedule import outcomes
from dicecourt.store.reading import StoredGame
from dicecourt.support.errors import DicecourtError
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook


def results_by_seat(game: StoredGame) -> list[str]:
    seats, winner, forfeits = len(game.labels), outcomes.winner_in(game.ending), outcomes.forfeits_in(game.ending)
    rest = "loss" if winner != NOBODY else "draw" if outcomes.is_draw(game.ending, seats) else "rival forfeited"
    return ["forfeit" if seat in forfeits else "win" if seat == winner else rest for seat in range(seats)]


def page_of(number: int, transcript: str, rulebook: Rulebook, menu: Sequence[tuple[str, str]] = ()) -> bytes:
    """Raises `DicecourtError`, which names no file, if the game cannot be shown."""
    try:
        replay = replay_of(Passage("", number, 1, transcript), rulebook)
    except DicecourtError as error:
        raise DicecourtError(re.sub(r"^:[:\d]* ", "", str(error))) from None
    if replay.fault:  # the rules here are not the run's, and the page would call a stored game illegal
        raise DicecourtError(f"game {number} does not replay: {replay.fault.message}")
    return replay_page(replay, None, menu=menu)
