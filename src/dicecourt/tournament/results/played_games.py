"""Standings from games that no schedule of ours arranged: any players, at tables of any size."""

import hashlib
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from dicecourt.core.engine.player import REASONS
from dicecourt.core.engine.state import ENGINE
from dicecourt.support.words import fold
from dicecourt.tournament.results.places import among, ranked
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import Pair, Results
from dicecourt.tournament.results.totals import find_anchor, warn_if_unconnected
from dicecourt.tournament.statistics.intervals import Estimate, score_interval
from dicecourt.tournament.statistics.ratings import fit_ratings


class PlayedGame(NamedTuple):
    names: tuple[str, ...]
    winner: int | None  # the seat that takes the whole point
    is_draw: bool
    forfeits: dict[int, str]  # by seat, the reason as written
    turns: int
    seed: int | None


class PlayedGames:
    """A name is one player in any letter case. The games of one table and one seed are a deal."""

    def __init__(self) -> None:
        self.games = self._hash_sum = 0
        self._names: dict[str, str] = {}  # as first written
        self._deals: defaultdict[tuple[object, ...], dict[str, float]] = defaultdict(dict)
        self._scores: defaultdict[str, Counter[float]] = defaultdict(Counter)
        self._endings: Counter[tuple[str, str]] = Counter()
        self._seats: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self._lengths: Counter[int] = Counter()

    def add(self, game: PlayedGame) -> None:
        names = [self._names.setdefault(fold(name), name) for name in game.names]
        seats = range(len(names))
        takers = [seat for seat in seats if seat not in game.forfeits] if game.winner is None else [game.winner]
        deal = self._deals[(self.games,) if game.seed is None else (game.seed, *sorted(names))]
        for seat, name in enumerate(names):
            share = (seat in takers) / len(takers)
            deal[name] = deal.get(name, 0) + share
            self._scores[name][share] += 1
            self._seats[seat][share] += 1
            if seat in game.forfeits:
                self._endings.update([(name, "forfeit"), (name, f"forfeit {game.forfeits[seat]}")])
            elif seat == game.winner or game.is_draw:
                self._endings[name, "draw" if game.is_draw else "win"] += 1
            elif game.winner is None:
                self._endings[name, "shared"] += 1
        self.games += 1
        self._lengths[game.turns] += 1
        self._hash_sum += int.from_bytes(hashlib.sha256(ascii(tuple(game)).encode()).digest(), "little")

    @property
    def shares_deals(self) -> bool:
        """Say whether different tables played from one seed."""
        return len({(key[0], len(key) > 1) for key in self._deals}) < len(self._deals)

    def results(self, game: str, anchor: str | None, references: Collection[str] = ()) -> Results:
        labels = sorted(self._names.values())
        place = {label: at for at, label in enumerate(labels)}
        alike = Counter(tuple(sorted(deal.items())) for deal in self._deals.values())
        deals = [([place[name] for name, _ in deal], [x for _, x in deal], n) for deal, n in sorted(alike.items())]
        warn_if_unconnected(len(labels), [table for table, _, _ in deals])
        fit = fit_ratings(len(labels), deals)
        ratings = fit.ratings(find_anchor(anchor and self._names.get(fold(anchor), anchor), labels))
        met: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0, 0])
        own: defaultdict[str, list[tuple[float, float, int]]] = defaultdict(list)
        for deal, count in alike.items():
            games = sum(points for _, points in deal)
            for name, points in deal:
                own[name].append((points, games, count))
            for (a, x), (b, y) in itertools.combinations(deal, 2):
                met[a, b] = [total + count * more for total, more in zip(met[a, b], (games, x, y), strict=True)]
        rows = [self._standing(name, own[name], ratings[place[name]]) for name in labels]
        return Results(
            game=game,
            seed="",
            games=self.games,
            decisions=0,
            seconds=0.0,
            engine=ENGINE,
            digest=hashlib.sha256(b"%d" % self._hash_sum).hexdigest(),
            standings=ranked(rows, fit, among(labels, references)),
            pairs=[Pair(a, b, round(games), x, y) for (a, b), (games, x, y) in sorted(met.items())],
            seats=[score_interval(shares).value for _, shares in sorted(self._seats.items())],
            lengths=dict(sorted(self._lengths.items())),
            skipped=[],
            command="",
        )

    def _standing(self, name: str, deals: list[tuple[float, float, int]], rating: Estimate) -> Standing:
        """Return a player's row. `deals` has its points in a deal, that deal's games, and how often."""
        games = self._scores[name].total()
        mean = score_interval(self._scores[name]).value
        variance = sum(count * (points - mean * size) ** 2 for points, size, count in deals) / games**2
        units = sum(count for _, _, count in deals)
        if variance > 1e-18:
            flips = max(units, mean * (1 - mean) / variance)
        elif 0 < mean < 1:
            flips = math.inf
        else:
            flips = units
        wins, draws, forfeits = (self._endings[name, ending] for ending in ("win", "draw", "forfeit"))
        reasons = {reason: self._endings[name, f"forfeit {reason}"] for reason in REASONS}
        if other := forfeits - sum(reasons.values()):
            reasons["other"] = other
        score = score_interval(self._scores[name], flips)
        shared = self._endings[name, "shared"]
        return Standing(
            name, "", games, wins, draws, forfeits, *score, *rating, 0.0, 0.0, reasons, rival_forfeits=shared
        )
