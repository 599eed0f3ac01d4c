"""The field of a final: the best of a stored run, exactly as they played there."""

from dataclasses import replace

import msgspec

from dicecourt.core.game import Game
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.stored import StoredRun


def finalists(settings: Settings, stored: StoredRun, game: Game, resolver: Resolver, listener: Listener) -> list[Entry]:
    """Find the finalists' entries among the bots that are named or, if none is, where the stored run had them."""
    assert settings.top
    folder = settings.from_
    setup = stored.manifest.setup
    sources = stored.manifest.run_info.sources_by_label()
    offered_names = [bot.name for bot, _ in resolver.catalog.offers(game.name).bots]
    anchor = stored.anchor
    references = list(settings.reference)
    if anchor and sources[anchor].partition(":")[0] in offered_names:
        references.append(anchor)
    heats = stored.results(None, references)
    heats = replace(heats, standings=[replace(row, source=sources[row.name]) for row in heats.standings])
    if heats.games < setup.games:
        raise DicecourtError(f"{folder}: the run is not complete, so its best are not known; resume it first")
    best = _best([row for row in heats.standings if row.rank], settings.top, str(folder), listener)
    if anchor in [row.name for row in best]:
        listener.notice(f"warning: the anchor, {anchor}, is a finalist; if it is no entrant, give --reference {anchor}")
    if game.name != heats.game:
        raise DicecourtError(f"{folder} is of {heats.game}, not {game.name}")
    if setup.board_hash != game.board_hash and "board" in settings.inherited:
        raise DicecourtError(
            f"{settings.board} has changed since {folder} was played; give --board to play on it anyway"
        )

    offered = []
    causes = ""
    for given in settings.bots or [f"{row.name}={row.source}" for row in best]:
        label = resolver.label_and_source(str(given))[0]
        if not label or label in [row.name for row in best] or label not in [row.name for row in heats.standings]:
            try:
                offered.append(resolver.resolve(given).known_by({row.entry_hash for row in best}))
            except DicecourtError as error:
                causes += f"\n{given}: {error}"
    found = {row.name: _entry_of(row, offered, heats.standings) for row in best}
    if lost := [f"{row.name} ({row.source})" for row in best if not found[row.name]]:
        raise DicecourtError(f"changed or missing since {folder} was played: {listing(lost, 'and', 10)}{causes}")
    return [msgspec.structs.replace(entry, label=label) for label, entry in found.items() if entry]


def _entry_of(row: Standing, offered: list[Entry], standings: list[Standing]) -> Entry | None:
    """Find a row's entry by its label, or else its place, or else its hash.

    Another entrant's equal bytes will not do.
    """
    others = {name for other in standings if other.name != row.name for name in (other.name, other.source)}
    candidates = (
        [entry for entry in offered if entry.label == row.name]
        or [entry for entry in offered if entry.source == row.source]
        or [entry for entry in offered if others.isdisjoint([entry.label, entry.source])]
    )
    return next((entry for entry in candidates if entry.digest == row.entry_hash), None)


def _best(standings: list[Standing], top: int, folder: str, listener: Listener) -> list[Standing]:
    if top > len(standings):
        raise DicecourtError(f"--top {top} is more than the {len(standings)} entrants of {folder}")
    if not all(row.entry_hash for row in standings):
        raise DicecourtError(f"{folder} holds no hashes of its entries; run its command again, which adds them")
    tied = [row for row in standings if row.rank == standings[top - 1].rank]
    if (with_all := standings.index(tied[0]) + len(tied)) > top:
        listener.notice(f"{listing([row.name for row in tied], 'and', 10)} are tied, so {with_all} play the final")
    return standings[:with_all]
