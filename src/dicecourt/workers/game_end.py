"""Calls a bot's `on_game_end` so that nothing it does there, even ending its worker, changes the game's result."""

import sys
from collections.abc import MutableSequence, Sequence

from dicecourt.core.engine.player import REASONS, Forfeit, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.schedule import outcomes
from dicecourt.workers import heartbeat as slot
from dicecourt.workers.jobs import Ruling
from dicecourt.workers.match import Match
from dicecourt.workers.rulings import rulings_in


def show(
    match: Match,
    player: Player,
    state: EngineState,
    seat: int,
    ending: int,
    game: int,
    last_forfeit: tuple[int, str] | None,
) -> None:
    """`last_forfeit` is the seat and reason of one that ended the game."""
    if last_forfeit and player.recorder:
        player.recorder.note_forfeit(*last_forfeit)
    scores = tuple(share / outcomes.point(state.players) for share in outcomes.shares(ending, state.players))
    final = state.clone()
    final.set_progress(seat, state.previous_seat, state.turns, True, outcomes.winner_in(ending))
    try:
        match.show_end(player, final.masked(), scores)
    except Forfeit as failure:
        match.stop_clock()
        warn(game, failure if failure.detail else match.timeout())


def warn(game: int, failure: Forfeit) -> None:
    story = f"warning: on_game_end failed after game {game}, whose result stands: {failure.detail}\n{failure.trace}"
    print(story.rstrip(), file=sys.stderr, flush=True)


def mark(choices: int, seat: int, reason: str) -> int:
    """A forfeit after this many choices, as one number of the heartbeat."""
    return choices << 8 | seat << 4 | 1 + REASONS.index(reason)


def write_marks(heartbeat: MutableSequence[int], marks: list[int]) -> None:
    for index, each in enumerate([*marks, 0]):
        heartbeat[slot.FORFEITS + index] = each
    heartbeat[slot.ENDED] = 1


def ruling_after(heartbeat: Sequence[int], choices: list[int], failure: Forfeit) -> Ruling:
    """For a worker that died in the hook: the game just as it went, with its forfeits as the earlier rulings."""
    earlier = None
    for each in heartbeat[slot.FORFEITS : slot.CHOICES]:
        if not each:
            break
        forfeit = Forfeit(REASONS[(each & 15) - 1], "the details were lost with its worker")
        earlier = Ruling(choices[: each >> 8], each >> 4 & 15, forfeit, earlier)
    return Ruling(choices, heartbeat[slot.SEAT], failure, earlier, is_after_game=True)


def ruling_for(seat: int, ruling: Ruling) -> Ruling:
    """What this seat repeats. If the choices run out before the game does, the last forfeit ended it."""
    own = next((each for each in rulings_in(ruling.earlier) if each.seat == seat), None)
    return own or (ruling.earlier or ruling)._replace(choices=ruling.choices)
