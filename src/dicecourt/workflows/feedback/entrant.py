"""One entrant's folder, filled game by game."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from dicecourt.core.engine.constants import NOBODY
from dicecourt.scheduling import outcomes
from dicecourt.tournament.stored import StoredGame
from dicecourt.workflows.shown_game import results_by_seat

_MOST_LOSSES = 3


class Loss(NamedTuple):
    winner: str  # empty after its own forfeit, or if nobody won
    number: int
    place: int  # in games.txt
    transcript: str


class EntrantFiles:
    """Text waits in memory until `flush`, since a large field has more files than may be open at once."""

    def __init__(self, label: str, folder: Path) -> None:
        self.label, self.folder = label, folder
        self.transcripts = self.missing = 0
        self.points_against: Counter[str] = Counter()  # its own, in `outcomes.point`s
        self.games_against: Counter[str] = Counter()
        self.forfeit_places: dict[int, int] = {}  # in games.txt, by the game's number
        self.losses: list[Loss] = []
        self._waiting: defaultdict[str, list[str]] = defaultdict(list)
        self._waiting["games.tsv"].append("game\tnumber\tplayers\tresult\tpoints\tturns\n")
        folder.mkdir()

    def add(self, game: StoredGame, text: str | None) -> None:
        seat, seats = game.labels.index(self.label), len(game.labels)
        share, winner = outcomes.shares(game.ending, seats)[seat], outcomes.winner_in(game.ending)
        reason = outcomes.forfeits_in(game.ending).get(seat)
        for rival in game.labels:
            if rival != self.label:
                self.points_against[rival] += share
                self.games_against[rival] += 1
        if text is None:
            self.missing += 1
        else:
            self.transcripts += 1
            self._waiting["games.txt"].append(text)
            if reason:
                self.forfeit_places[game.number] = self.transcripts
            if not share:
                self._note_loss("" if reason or winner == NOBODY else game.labels[winner], game.number, text)
        place = "" if text is None else self.transcripts
        players, points = ", ".join(game.labels), share / outcomes.point(seats)
        # A label may start with `-`, which a spreadsheet would take for a formula.
        players = f"'{players}" if players.startswith("-") else players
        result = f"forfeit {reason}" if reason else results_by_seat(game)[seat]
        self._waiting["games.tsv"].append(f"{place}\t{game.number}\t{players}\t{result}\t{points:.4g}\t{game.turns}\n")

    def _note_loss(self, winner: str, number: int, text: str) -> None:
        """The first to each of several rivals, or else the first few."""
        winners = [loss.winner for loss in self.losses]
        if len(winners) == _MOST_LOSSES:
            repeats = [at for at, earlier in enumerate(winners) if earlier in winners[:at]]
            if winner in winners or not repeats:
                return
            del self.losses[repeats[-1]]
        self.losses.append(Loss(winner, number, self.transcripts, text))

    def flush(self) -> None:
        for name, texts in self._waiting.items():
            with (self.folder / name).open("a", encoding="utf-8") as file:
                file.writelines(texts)
        self._waiting.clear()
