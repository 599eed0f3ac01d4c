"""`run`, `league` and `compare` for Python callers. A test holds these signatures to the table of settings."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from dicecourt.cli.contests import compare, league, run
from dicecourt.entrants.entries.resolving import Entrant
from dicecourt.support.files import Paths
from dicecourt.tournament.continuing import from_keywords
from dicecourt.tournament.listener import WarningListener
from dicecourt.tournament.results.gates import Comparison
from dicecourt.tournament.results.standings import LeagueResults, Results
from dicecourt.tournament.settings import COMPARE, LEAGUE, RUN, SETTINGS, OnForfeit

Function = TypeVar("Function", bound=Callable[..., object])


def _with_keywords_documented(function: Function) -> Function:
    lines = [f"    :param {name}: {SETTINGS[name].help_with_default()}\n" for name in function.__kwdefaults__ or ()]
    function.__doc__ = (function.__doc__ or "").rstrip(" ") + "".join(lines)
    return function


@_with_keywords_documented
def run_tournament(
    game: str = "",
    bots: Sequence[Entrant] = (),
    *,
    games: int | None = None,
    settle: int | None = None,
    margin: float | None = None,
    stop_after: float | None = None,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    log: str | Path | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int | None = None,
    plugins: Paths | None = None,
    pairing: bool | None = None,
    mirror: bool | None = None,
    gauntlet: bool | None = None,
    only: int | None = None,
    strict: bool = False,
    on_forfeit: OnForfeit | None = None,
    skip_broken: bool | None = None,
    out: str | Path | None = None,
    shard: tuple[int, int] | None = None,
    scheduler: str | None = None,
    html: str | Path | None = None,
    title: str | None = None,
    move_time: float | None = None,
    game_time: float | None = None,
    load_time: float | None = None,
    memory: int | None = None,
    isolate: bool | None = None,
    sandbox: bool | None = None,
    folder: str | Path | None = None,
    sealed: str | Path | None = None,
    beacon: str | None = None,
    anchor: str | None = None,
    top: int | None = None,
    from_: str | Path | None = None,
    roster: str | Path | None = None,
    reference: Sequence[str] | None = None,
    adjust_luck: bool | None = None,
    judge: str | Path | None = None,
    luck_depth: int | None = None,
) -> Results:
    """Play a tournament, as `dicecourt run` does.

    :param game: The game's name. With `out` or `from_`, it and the settings default to the stored run's.
    :param bots: Two or more, each named as on the command line, a subclass of `Bot`, or `(class, {parameters})`.
    """
    return run(from_keywords(RUN, locals()), WarningListener())


@_with_keywords_documented
def run_league(
    game: str = "",
    bots: Sequence[Entrant] = (),
    *,
    out: str | Path,
    rounds: int | None = None,
    stop_after: float | None = None,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    log: str | Path | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int | None = None,
    plugins: Paths | None = None,
    pairing: bool | None = None,
    mirror: bool | None = None,
    strict: bool = False,
    on_forfeit: OnForfeit | None = None,
    skip_broken: bool | None = None,
    scheduler: str | None = None,
    html: str | Path | None = None,
    title: str | None = None,
    anchor: str | None = None,
    move_time: float | None = None,
    game_time: float | None = None,
    load_time: float | None = None,
    memory: int | None = None,
    isolate: bool | None = None,
    sandbox: bool | None = None,
    folder: str | Path | None = None,
    adjust_luck: bool | None = None,
    judge: str | Path | None = None,
    luck_depth: int | None = None,
    roster: str | Path | None = None,
    reference: Sequence[str] | None = None,
    ring: bool | None = None,
    again: str | None = None,
    reason: str | None = None,
) -> LeagueResults:
    """Bring a league up to date for these bots, as `dicecourt league` does.

    :param game: The game's name. With `out` or `from_`, it and the settings default to the stored run's.
    :param bots: Today's field, named as for `run_tournament`.
    :param out: The league's folder.
    """
    return league(from_keywords(LEAGUE, locals()), WarningListener())


@_with_keywords_documented
def compare_bots(
    game: str,
    new: Entrant,
    old: Entrant,
    *,
    elo0: float | None = None,
    elo1: float | None = None,
    no_worse: bool = False,
    alpha: float = 0.05,
    beta: float = 0.05,
    max_games: int = 100_000,
    max_slowdown: float | None = None,
    log: str | Path | None = None,
    html: str | Path | None = None,
    out: str | Path | None = None,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int | None = None,
    plugins: Paths | None = None,
    pairing: bool | None = None,
    on_forfeit: OnForfeit | None = None,
    move_time: float | None = None,
    game_time: float | None = None,
    load_time: float | None = None,
    memory: int | None = None,
    isolate: bool | None = None,
    sandbox: bool | None = None,
    folder: str | Path | None = None,
    adjust_luck: bool | None = None,
    judge: str | Path | None = None,
    luck_depth: int | None = None,
) -> Comparison:
    """Play two bots until it is clear whether the new one is stronger, as `dicecourt compare` does.

    :param game: The game's name.
    :param new: The bot on trial, named as for `run_tournament`.
    :param old: The bot to beat, which takes all the other seats.
    """
    keywords = locals() | {"bots": [new, old], "players": players or None}
    return compare(from_keywords(COMPARE, keywords), WarningListener())
