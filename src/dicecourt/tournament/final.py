"""The field of a final: the best of a stored run, exactly as they played there."""

from dataclasses import replace

from dicecourt.entries.resolving import Entrant
from dicecourt.results.standings import Standing
from dicecourt.store.reading import open_stored
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.setup import Tournament


def final_of(settings: Settings, listener: Listener) -> Tournament:
    """The entries are looked for among the bots that are named or, with none, where the stored run had them."""
    assert settings.top and settings.from_
    folder, results = settings.from_, open_stored(settings.from_).results()
    if results.setup and results.games < results.setup.games:
        raise DicecourtError(f"{folder}: the run is not complete, so its best are not known; resume it first")
    best = _best(results.standings, settings.top, str(folder))
    named = settings.bots or [f"{row.name}={row.source}" for row in best]
    offered = Tournament(replace(settings, game=settings.game or results.game, bots=named), listener)
    if offered.game.name != results.game:
        raise DicecourtError(f"{folder} is of {results.game}, not {offered.game.name}")
    options = {key: str(value) for key, value in offered.game.changed_options.items()}
    if results.setup and (results.setup.board_hash, results.setup.options) != (offered.game.board_hash, options):
        listener.notice(f"warning: the final's board or options are not those of {folder}; give --board or --set")
    entries = {entry.digest: (entry, at) for entry, at in zip(offered.lineup.entries, offered.places, strict=True)}
    if lost := [f"{row.name} ({row.source})" for row in best if row.entry_hash not in entries]:
        causes = "".join(f"\n{source}: {cause}" for source, cause in offered.broken.values())
        raise DicecourtError(f"changed or missing since {folder} was played: {listing(lost, 'and', 10)}{causes}")
    bots: list[Entrant] = []
    for row in best:
        entry, place = entries[row.entry_hash]
        bots.append(f"{row.name}={entry.source}" if isinstance(named[place], str) else named[place])
    final = Tournament(replace(offered.settings, bots=bots), listener, offered.catalog)
    if [entry.digest for entry in final.lineup.entries] != [row.entry_hash for row in best]:
        raise DicecourtError("an entry changed as the final began")
    return final


def _best(standings: list[Standing], top: int, folder: str) -> list[Standing]:
    if top > len(standings):
        raise DicecourtError(f"--top {top} is more than the {len(standings)} entrants of {folder}")
    if not all(row.entry_hash for row in standings):
        raise DicecourtError(f"{folder} holds no hashes of its entries; run its command again, which adds them")
    tied = [row for row in standings if row.rank == standings[top - 1].rank]
    if (with_all := tied[0].rank - 1 + len(tied)) > top:
        names = listing([row.name for row in tied], "and", 10)
        raise DicecourtError(f"--top {top} would split a tie between {names}; give --top {with_all}, or play more")
    return standings[:top]
