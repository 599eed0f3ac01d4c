"""From a stored run to a folder of linked pages."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dicecourt.reports.pages.site import ListedGame, Site
from dicecourt.reports.pages.standings import standings_page
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted
from dicecourt.tournament.results.league import LeagueCall
from dicecourt.tournament.results.standings import Results
from dicecourt.tournament.stored import StoredGame, open_stored
from dicecourt.tournament.stored.league import StoredLeague
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workflows.output_folder import folder_names, replacing_folder
from dicecourt.workflows.shown_game import page_of, results_by_seat
from dicecourt.workflows.site import choice
from dicecourt.workflows.site.public import is_live, public_results, without_seed

_MOST_REPLAY_BYTES = 100_000_000


def write_site(
    folders: Paths, out: str | Path, *, anchor: str | None = None, board: Paths = (), plugins: Paths = ()
) -> Results:
    """Write a static site in `out` for a stored run or league, and return its results.

    :param folders: What `out` of the run stored. Give every shard of a sharded run.
    :param out: A new or empty folder, or an earlier site, which is replaced.
    :param anchor: The label whose rating is 0.
    :param board: The file of a board of your own, for the replays.
    :param plugins: The folder of a plugin's game, likewise.
    """
    if not str(out):
        raise DicecourtError("name a folder for the site")
    stored, rulebook = open_stored(folders), Rulebook(as_list(board), None, as_list(plugins))
    results = stored.results(anchor)
    public, labels = public_results(results), sorted(row.name for row in results.standings)
    history: list[LeagueCall] = []
    if isinstance(stored, StoredLeague):  # the last call sets the scale, so it must have this anchor
        history = [*stored.history[:-1], replace(stored.history[-1], standings=public.standings)]
    site = Site(public, history, dict(zip(labels, folder_names(labels), strict=True)))
    with replacing_folder(Path(out), "site") as draft:
        chosen = choice.choose_games(stored.games(), results.standings)
        if is_live(results):
            chosen = [(game, text and without_seed(text)) for game, text in chosen]
        games, problems = _write_replays(chosen, site, rulebook, draft)
        (draft / "index.html").write_bytes(standings_page(public, links=site.entrant_links, navigation=site.menu))
        for name, page in site.pages(games, _choice_text(len(problems))):
            (draft / name).write_bytes(page)
    if problems:
        message = f"the site lacks {counted(len(problems), 'replay')}: {problems[0]}"
        warnings.warn(message, DicecourtWarning, stacklevel=2)
    return results


def _choice_text(lacking: int) -> str:
    return (
        f"These are each entrant's first {choice.MOST_OF_A_KIND} wins, losses, forfeits and draws of up to "
        f"{choice.MOST_TURNS:,} turns, as far as {choice.MOST_REPLAYS} games allow. They are no fair sample."
        + (f" {counted(lacking, 'chosen game')} could not be shown." if lacking else "")
    )


def _write_replays(
    chosen: Sequence[tuple[StoredGame, str | None]], site: Site, rulebook: Rulebook, folder: Path
) -> tuple[list[ListedGame], list[str]]:
    """Returns those written, and why each other was not."""
    games, problems, size = [], [], 0
    for game, text in chosen:
        if text is None:
            problems.append("the run kept no transcript; run the same command with --log, to store them")
            continue
        if size >= _MOST_REPLAY_BYTES:
            problems.append(f"a site's replays stop at {_MOST_REPLAY_BYTES // 10**6} MB")
            continue
        listed = ListedGame(game.number, dict(zip(game.labels, results_by_seat(game), strict=True)), game.turns)
        try:
            page = page_of(game.number, text, rulebook, site.menu_of(listed))
        except DicecourtError as error:
            problems.append(str(error))
        else:
            size += (folder / listed.file).write_bytes(page)
            games.append(listed)
    return games, problems
