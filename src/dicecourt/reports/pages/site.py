"""The pages that only a site has, and the links between all of its pages."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from dicecourt.reports.pages.render import SharedFiles, render
from dicecourt.reports.pages.standings import MAX_CALLS, rating_lines, standings_page
from dicecourt.tournament.results.adjusted import adjusted_cells
from dicecourt.tournament.results.places import place_text, places
from dicecourt.tournament.results.seats import SeatScores
from dicecourt.tournament.results.standings import LeagueCall, Results, has_like_scores

_MAX_RIVALS = 100
_MAX_FAINT_LINES = 60


class ListedGame(NamedTuple):
    number: int
    results: dict[str, str]  # by label, in the order of the seats
    turns: int

    @property
    def file(self) -> str:
        return f"game-{self.number}.html"


class _Rival(NamedTuple):
    name: str
    games: int
    points: float  # of the entrant whose page this is
    rival_points: float


class Site:
    """Makes a site's pages. All of its files are in one folder, so a link is the same from every page."""

    def __init__(self, results: Results, history: Sequence[LeagueCall], stems: Mapping[str, str]) -> None:
        """`stems` maps each label to a form of it that is safe in a file name."""
        self.shared = SharedFiles()
        self._results = results
        self._calls = history[-MAX_CALLS:]
        self._files = {label: f"entrant-{stem}.html" for label, stem in stems.items()}
        self._links = {label: quote(file) for label, file in self._files.items()}
        self.menu = [("Standings", "index.html"), ("Games", "games.html")]
        if history:
            self.menu.append(("Ratings over time", "ratings.html"))

    def menu_of(self, game: ListedGame) -> list[tuple[str, str]]:
        return [*self.menu[:2], *((label, self._links[label]) for label in game.results)]

    def files(self, games: Sequence[ListedGame], choice: str, by_seat: SeatScores) -> Iterator[tuple[str, bytes]]:
        """Yield the name and content of each file but the replays, which must have been made already.

        `choice` tells the reader how `games` were chosen.
        """
        results = self._results
        rivals = self._rivals()
        common = {
            "results": results,
            "menu": self.menu,
            "links": self._links,
            "choice": choice,
            "chart": _chart(self._calls, results.setup.anchor if results.setup else None) if self._calls else None,
        }
        yield "index.html", standings_page(results, links=self._links, navigation=self.menu, shared=self.shared)
        yield "games.html", render("site/games.html", self.shared, games=games, **common)
        if self._calls:
            yield "ratings.html", render("site/ratings.html", self.shared, places=places(results.standings), **common)
        with_scores = has_like_scores(results)
        order = {row.name: place for place, row in enumerate(results.standings)}
        for row in results.standings:
            met = sorted(rivals[row.name], key=lambda rival: -rival.games)[:_MAX_RIVALS]
            page = render(
                "site/entrant.html",
                self.shared,
                row=row,
                by_seat=by_seat,
                place=place_text(row, results.standings),
                adjusted=adjusted_cells(row),
                with_scores=with_scores,
                rivals=sorted(met, key=lambda rival: order[rival.name]),
                all_rivals=len(rivals[row.name]),
                games=[game for game in games if row.name in game.results],
                **common,
            )
            yield self._files[row.name], page
        yield from self.shared.items()

    def _rivals(self) -> defaultdict[str, list[_Rival]]:
        rivals: defaultdict[str, list[_Rival]] = defaultdict(list)
        for pair in self._results.pairs:
            rivals[pair.a].append(_Rival(pair.b, pair.games, pair.a_points, pair.b_points))
            rivals[pair.b].append(_Rival(pair.a, pair.games, pair.b_points, pair.a_points))
        return rivals


def _chart(calls: Sequence[LeagueCall], anchor: str | None) -> dict[str, object]:
    """Lay out everyone's ratings over time on one scale, in a box of 100 by 100."""
    lines = rating_lines(calls, anchor)
    ratings = [elo for line in lines for elo in line.ratings if elo is not None]
    low = math.floor(min(ratings) / 20) * 20
    high = max(math.ceil(max(ratings) / 20) * 20, low + 20)
    points = {
        line.name: [
            {
                "x": round(100 * at / (len(calls) - 1), 1) if len(calls) > 1 else 50,
                "y": round(100 * (high - elo) / (high - low), 1),
                "elo": elo,
                "time": calls[at].time,
                "is_resubmitted": line.is_resubmitted[at],
            }
            for at, elo in enumerate(line.ratings)
            if elo is not None
        ]
        for line in lines
    }
    faint = list(points.values())[:: math.ceil(len(points) / _MAX_FAINT_LINES)]
    return {"calls": calls, "ticks": [high, (high + low) // 2, low], "points": points, "faint": faint, "anchor": anchor}
