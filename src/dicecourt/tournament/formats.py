"""The formats of a contest. Each says which games are played and when to stop, and `playing.py` plays them all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dicecourt.core.game import Game
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.schedule.tables import Schedule, needs_ring
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.settings import DEFAULT_GAMES, Settings
from dicecourt.tournament.store.manifest import Manifest


class Extent(NamedTuple):
    games: int  # in all shards together
    settings: dict[str, object]  # that ask for so many, in a repeat command


class Format:
    """A run: the same entrants play whole rounds, up to a number of games. Other formats override what differs."""

    has_open_field = False  # entrants come and go, so they are known by their labels and stored by their tables
    needs_transcripts = False

    def hosting(self, lineup: Lineup) -> Lineup:
        """Return where the entries run."""
        return lineup

    def for_field(
        self, settings: Settings, game: Game, entrants: int, stored: Manifest | None, listener: Listener
    ) -> Settings:
        """Return the settings with whatever depends on the size of the field."""
        return settings

    def schedule(self, plain: Schedule, settings: Settings, labels: Sequence[str], hashes: Sequence[str]) -> Schedule:
        """Return who sits where, and with which seeds."""
        return plain

    def extent(self, settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener) -> Extent:
        """Return how many games there are to play, at most."""
        if settings.only:
            return Extent(1, {"only": settings.only})
        wanted = settings.games or (stored.games if stored else DEFAULT_GAMES)
        games = schedule.deals_for(wanted) * schedule.seats
        if games != wanted:
            unit = "deals" if schedule.is_drawn else "rounds"
            listener.notice(f"--games {wanted} is rounded up to {games}, for whole {unit}")
        return Extent(games, {"games": games})

    def last_deal(self, batch: Batch) -> int | None:
        """Return the deal of this batch that ends the contest early, if one does. Batches come in order."""
        return None


class League(Format):
    """Every table of today's field, for a number of rounds."""

    has_open_field = True
    needs_transcripts = True

    def for_field(
        self, settings: Settings, game: Game, entrants: int, stored: Manifest | None, listener: Listener
    ) -> Settings:
        """Keep a league's seats, and keep it on a ring once there, so that one departure cannot multiply its games."""
        seats = settings.players or (stored.schedule.seats if stored else game.seats[0])
        ring = settings.ring or bool(stored and stored.setup.ring)
        if not ring and needs_ring(entrants, seats):
            ring = True
            listener.notice(
                f"{entrants:,} entrants make too many tables of {seats} to play them all, so from now on each entrant "
                f"plays {seats} tables a round; more --rounds make up for that"
            )
        return replace(settings, players=seats, ring=ring)

    def schedule(self, plain: Schedule, settings: Settings, labels: Sequence[str], hashes: Sequence[str]) -> Schedule:
        return plain.as_league(labels, settings.ring, hashes)

    def extent(self, settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener) -> Extent:
        if not settings.rounds:
            raise DicecourtError("a new league needs --rounds N")
        games = settings.rounds * schedule.table_count * schedule.seats
        return Extent(games, {"rounds": settings.rounds, "on_forfeit": settings.on_forfeit})
