"""Runs a tournament from its settings to its results."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

from dicecourt.entries.resolving import Entrant
from dicecourt.results.standings import Results
from dicecourt.schedule.seals import check_apart
from dicecourt.support.files import LOG, PAGE, Paths, check_outputs
from dicecourt.tournament.listener import Listener, WarningListener
from dicecourt.tournament.repeat_command import check_nameable
from dicecourt.tournament.settings import OnForfeit, Settings
from dicecourt.tournament.setup import Tournament
from dicecourt.workflows.playing.all_games import Until, play_all
from dicecourt.workflows.playing.one_game import play_one


def run_tournament(
    game: str,
    bots: Sequence[Entrant],
    *,
    games: int | None = None,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    log: str | Path | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int = Settings.max_turns,
    plugins: Paths = (),
    pairing: bool = Settings.pairing,
    mirror: bool = Settings.mirror,
    gauntlet: bool = Settings.gauntlet,
    only: int | None = None,
    strict: bool = Settings.strict,
    on_forfeit: OnForfeit = Settings.on_forfeit,
    skip_broken: bool = Settings.skip_broken,
    out: str | Path | None = None,
    shard: tuple[int, int] | None = None,
    scheduler: str | None = None,
    html: str | Path | None = None,
    move_time: float = Settings.move_time,
    game_time: float = Settings.game_time,
    load_time: float = Settings.load_time,
    memory: int = Settings.memory,
    isolate: bool = Settings.isolate,
    sandbox: bool = Settings.sandbox,
    folder: str | Path = Settings.folder,
    sealed: str | Path | None = None,
    beacon: str | None = None,
    anchor: str | None = None,
    top: int | None = None,
    from_: str | Path | None = None,
    adjust_luck: bool = Settings.adjust_luck,
) -> Results:
    """Play a tournament, as `dicecourt run` does.

    :param game: The game's name.
    :param bots: Two or more, each named as on the command line, a subclass of `Bot`, or `(class, {parameters})`.
    :param games: Games in all, rounded up to whole rounds. Default: as stored in `out`, else 1,000.
    :param seed: Makes the run repeatable. Default: as stored in `out`, else 128 random bits.
    :param players: Seats at a table. Default: all the bots if the game can seat them, else its fewest.
    :param jobs: Worker processes. Default: one for each core.
    :param log: A file for every transcript; `.gz` compresses, and `.jsonl` picks that form.
    :param board: A board's name or file.
    :param options: The game's options, as for `--set`.
    :param max_turns: Turns after which a game is drawn.
    :param plugins: A folder of plugins, or several.
    :param pairing: Play each seed once for every rotation of the seats.
    :param mirror: Give the games of a deal the same bot seeds too.
    :param gauntlet: Play only the tables of the first bot.
    :param only: Play this game alone, counting from 1. Needs `seed` or `out`.
    :param strict: Raise `ForfeitError` at the first forfeit.
    :param on_forfeit: `share` ends the game; with `play-on` a built-in bot finishes that seat.
    :param skip_broken: Play on without the bots that cannot be loaded.
    :param out: A folder to store the run in. The same call again resumes it.
    :param shard: `(i, n)` plays every n-th deal, from the i-th.
    :param scheduler: The address of a Dask cluster to play on.
    :param html: A file for the results as a page.
    :param move_time: Seconds for one decision.
    :param game_time: Seconds for all of a bot's decisions in a game.
    :param load_time: Seconds for a bot to start.
    :param memory: Megabytes for each bot.
    :param isolate: Give each bot a process of its own.
    :param sandbox: Isolate each bot, and take away files and network.
    :param folder: What the bots' paths are relative to, and where programs run.
    :param sealed: A file from `make_seal`. The seed is derived from it, the entries' hashes and `beacon`.
    :param beacon: With `sealed`, a public value that nobody knew when entries closed.
    :param anchor: The label of the entrant to rate 0.
    :param top: Play a final among this many of the best in `from_`. `bots` may then be empty.
    :param from_: The folder of a stored run or league.
    :param adjust_luck: Also give scores and ratings with the luck of the rolls and cards taken out.
    """
    return run(Settings.from_keywords(locals()), WarningListener())


def run(
    settings: Settings,
    listener: Listener,
    config: str | None = None,
    expect: str | None = None,
    until: Until | None = None,
) -> Results:
    """`config` is the file that the settings came from, and `expect` the hash that a repeat command gives."""
    check_nameable(settings)
    outputs = (settings.log, LOG), (settings.html, PAGE)
    if settings.top:
        from dicecourt.tournament.final import final_of

        tournament = final_of(settings, listener)
    else:
        tournament = Tournament(settings, listener)
    origins = [path for entry in tournament.lineup.entries for path in entry.bundle.origins]
    if settings.sealed:
        check_apart(settings.sealed, origins)
    inputs = itertools.chain(origins, tournament.catalog.files(), [settings.board, settings.sealed, config])
    check_outputs(outputs, inputs, settings.out)
    try:
        results = (
            play_one(tournament, settings.only - 1, expect) if settings.only else play_all(tournament, expect, until)
        )
    finally:
        tournament.forfeit_notices.show_held_commands()
    if settings.html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html)
    return results
