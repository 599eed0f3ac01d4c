"""Writes a stored run as a folder of linked pages."""

import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from dicecourt.entrants.entries.roster import Roster
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.reports.gradebook import roster_if_given, with_roles
from dicecourt.reports.output_folder import replacing_folder
from dicecourt.reports.pages.meetings import Meetings
from dicecourt.reports.pages.site import ListedGame, Site
from dicecourt.reports.pages.standings import Masthead
from dicecourt.reports.shown_game import page_of
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import Results, is_live
from dicecourt.tournament.stored import StoredGame, history_of, open_stored

MAX_REPLAYS = 1000
MAX_OF_A_KIND = 3
MAX_TURNS = 2000
_MAX_REPLAY_BYTES = 100_000_000

_Wish = tuple[str, str] | frozenset[str]  # a label and its result, or a pair of labels


def write_site(
    folders: Paths,
    out: str | Path,
    *,
    title: str | None = None,
    anchor: str | None = None,
    board: Paths = (),
    plugins: Paths = (),
    roster: str | Path | Roster | None = None,
) -> Results:
    """Write a static site in `out` for a stored run or league, and return its results.

    :param folders: What `out` of the run stored. Give every shard of a sharded run.
    :param out: A new or empty folder, or an earlier site, which is replaced.
    :param title: The competition's name, in place of the stored one.
    :param anchor: The label whose rating is 0.
    :param board: The file of a board of your own, for the replays.
    :param plugins: The folder of a plugin's game, likewise.
    :param roster: A roster, whose reference bots take no place. An earlier entrant who is not on it gets no page.
    """
    stored = open_stored(folders)
    rulebook = Rulebook(as_list(board), None, as_list(plugins))
    roster = roster_if_given(roster)
    results = with_roles(partial(stored.results, anchor), roster)
    known = {team.label for team in roster.teams()} if roster else None
    site = Site(results, Masthead.of(stored.manifest, title), history_of(stored, results), known)
    with replacing_folder(out, "site") as draft:
        chosen = choose_games(stored.games(), results.standings)
        meetings = Meetings(len(results.seats))
        for game in stored.games():
            meetings.add(game)
        if is_live(results):
            chosen = [(game, text and without_seed(text)) for game, text in chosen]
        games, problems = _write_replays(chosen, site, rulebook, draft)
        for name, content in site.files(games, _choice_text(len(problems)), meetings):
            (draft / name).write_bytes(content)
    if problems:
        message = f"the site lacks {counted(len(problems), 'replay')}: {problems[0]}"
        warnings.warn(message, DicecourtWarning, stacklevel=2)
    return results


def _choice_text(lacking: int) -> str:
    return (
        f"These are each entrant's first {MAX_OF_A_KIND} wins, losses, forfeits and draws, and each pair's first game, "
        f"as far as {MAX_REPLAYS:,} games allow. None has over {MAX_TURNS:,} turns. They are no fair sample."
        + (f" {counted(lacking, 'chosen game')} could not be shown." if lacking else "")
    )


def _write_replays(
    chosen: Sequence[tuple[StoredGame, str | None]], site: Site, rulebook: Rulebook, folder: Path
) -> tuple[list[ListedGame], list[str]]:
    """Write the replay pages. Return the games that have one, and the reason that each other has none."""
    games = []
    problems = []
    size = 0
    for game, text in chosen:
        if text is None:
            problems.append("the run kept no transcript; run the same command with --log, to store them")
            continue
        if size >= _MAX_REPLAY_BYTES:
            problems.append(f"a site's replays stop at {_MAX_REPLAY_BYTES // 10**6} MB")
            continue
        listed = ListedGame(game.number, dict(zip(game.labels, game.results_by_seat(), strict=True)), game.turns)
        try:
            page = page_of(game.number, text, rulebook, site.menu_of(listed), site.shared)
        except DicecourtError as error:
            problems.append(str(error))
        else:
            size += (folder / listed.file).write_bytes(page)
            games.append(listed)
    return games, problems


def choose_games(games: Iterable[StoredGame], standings: Sequence[Standing]) -> list[tuple[StoredGame, str | None]]:
    """Return the games to show, each with its transcript.

    This reads no further than it must, and asks for no other transcript.
    """
    wanted = Counter(itertools.islice(_wishes(standings), MAX_REPLAYS))
    chosen = []
    for game in games:
        if game.turns > MAX_TURNS:
            continue
        offered: list[_Wish] = list(zip(game.labels, game.results_by_seat(), strict=True))
        offered += map(frozenset, itertools.combinations(game.labels, 2))
        if met := [wish for wish in offered if wish in wanted]:
            chosen.append((game, game.transcript()))
            for wish in met:
                wanted[wish] -= 1
                if not wanted[wish]:
                    del wanted[wish]
            if not wanted:
                break
    return chosen


def _wishes(standings: Sequence[Standing]) -> Iterator[_Wish]:
    """Yield a wish for each game that is wanted.

    Everyone gets a first game of each kind, then each pair gets one, and only then does anyone get a second.
    """
    counts = [{"win": row.wins, "loss": row.losses, "forfeit": row.forfeits, "draw": row.draws} for row in standings]
    labels = [row.name for row in standings]
    for earlier in range(MAX_OF_A_KIND):
        for result in ("win", "loss", "forfeit", "draw"):
            yield from [(label, result) for label, count in zip(labels, counts, strict=True) if count[result] > earlier]
        if not earlier:
            for gap in range(1, len(labels)):  # neighbours in the standings first
                yield from map(frozenset, zip(labels, labels[gap:], strict=False))


def without_seed(transcript: str) -> str:
    """Remove the seed header, which foretells every roll of the game's deal, whatever moves are made."""
    return re.sub(r"(?m)^seed: \d+\n", "", transcript)
