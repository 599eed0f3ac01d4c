"""Shows a stored game, for an entrant's feedback and for a site."""

import re
from collections.abc import Sequence

from dicecourt.referee.moments import replay_of
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.reports.pages.render import SharedFiles
from dicecourt.reports.pages.replay import replay_page
from dicecourt.support.errors import DicecourtError


def page_of(
    number: int,
    transcript: str,
    rulebook: Rulebook,
    menu: Sequence[tuple[str, str]] = (),
    shared: SharedFiles | None = None,
) -> bytes:
    """Return the game's replay page. If it cannot be shown, raise a `DicecourtError` that names no file."""
    try:
        replay = replay_of(Passage("", number, 1, transcript), rulebook)
    except DicecourtError as error:
        raise DicecourtError(re.sub(r"^:[:\d]* ", "", str(error))) from None
    # The rules here may not be the run's, and the page would then call a stored game illegal.
    if fault := replay.fault or next(iter(replay.rulings), None):
        raise DicecourtError(f"game {number} does not replay: {fault.message}")
    return replay_page(replay, None, menu=menu, shared=shared)
