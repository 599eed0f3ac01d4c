"""The field of a final: the best of a stored run, exactly as they played there."""

import msgspec

from dicecourt.core.game import Game
from dicecourt.entries.entry import Entry
from dicecourt.entries.resolving import Resolver
from dicecourt.results.standings import Results, Standing
from dicecourt.settings import Settings
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing
from dicecourt.tournament.listener import Listener


def finalists(settings: Settings, heats: Results, game: Game, resolver: Resolver, listener: Listener) -> list[Entry]:
    """The entries are looked for among the bots that are named or, if none is, where the stored run had them."""
    assert settings.top
    folder = settings.from_
    setup = heats.setup
    if setup and heats.games < setup.games:
        raise DicecourtError(f"{folder}: the run is not complete, so its best are not known; resume it first")
    best = _best(heats.standings, settings.top, str(folder))
    if game.name != heats.game:
        raise DicecourtError(f"{folder} is of {heats.game}, not {game.name}")
    options = {key: str(value) for key, value in game.changed_options.items()}
    if setup and (setup.board_hash, setup.options) != (game.board_hash, options):
        listener.notice(f"warning: the final's board or options are not those of {folder}; give --board or --set")

    offered = {}
    causes = ""
    for given in settings.bots or [f"{row.name}={row.source}" for row in best]:
        try:
            entry = resolver.resolve(given).known_by({row.entry_hash for row in best})
            offered[entry.digest] = entry
        except DicecourtError as error:
            causes += f"\n{given}: {error}"
    if lost := [f"{row.name} ({row.source})" for row in best if row.entry_hash not in offered]:
        raise DicecourtError(f"changed or missing since {folder} was played: {listing(lost, 'and', 10)}{causes}")
    return [msgspec.structs.replace(offered[row.entry_hash], label=row.name) for row in best]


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
