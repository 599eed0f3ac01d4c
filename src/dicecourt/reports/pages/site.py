"""The pages that only a site has, and the links between all of its pages."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from dicecourt.reports.output_folder import folder_names
from dicecourt.reports.pages.history import MAX_CALLS, absentees, chart_of
from dicecourt.reports.pages.meetings import Meetings
from dicecourt.reports.pages.render import SharedFiles, render
from dicecourt.reports.pages.standings import Masthead, standings_page
from dicecourt.tournament.results.adjusted import adjusted_cells
from dicecourt.tournament.results.places import place_text, places
from dicecourt.tournament.results.standings import LeagueCall, Results, has_like_scores

_MAX_RIVALS = 100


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

    def __init__(
        self, results: Results, masthead: Masthead, history: Sequence[LeagueCall], known: Collection[str] | None
    ) -> None:
        """`known` has the labels of the roster, if there is one. An absentee keeps its page only if it is there."""
        self.shared = SharedFiles()
        self._results = results
        self._masthead = masthead
        self._calls = history[-MAX_CALLS:]
        self._absent = absentees(self._calls, known)
        labels = sorted([*[row.name for row in results.standings], *self._absent])
        self._files = {label: f"entrant-{stem}.html" for label, stem in zip(labels, folder_names(labels), strict=True)}
        self._links = {label: quote(file) for label, file in self._files.items()}
        self.menu = [("Standings", "index.html"), ("Games", "games.html")]
        if history:
            self.menu.append(("Ratings over time", "ratings.html"))

    def menu_of(self, game: ListedGame) -> list[tuple[str, str]]:
        return [*self.menu[:2], *((label, self._links[label]) for label in game.results)]

    def files(self, games: Sequence[ListedGame], choice: str, meetings: Meetings) -> Iterator[tuple[str, bytes]]:
        """Yield the name and content of each file but the replays, which must have been made already.

        `choice` tells the reader how `games` were chosen.
        """
        results = self._results
        rivals = self._rivals()
        anchor = results.setup.anchor if results.setup else None
        common = {
            "results": results,
            "menu": self.menu,
            "links": self._links,
            "choice": choice,
            "masthead": self._masthead,
            "absent": self._absent,
            "chart": chart_of(self._calls, anchor, self._absent) if self._calls else None,
        }
        yield (
            "index.html",
            standings_page(
                results, self._masthead, (), self._absent, links=self._links, menu=self.menu, shared=self.shared
            ),
        )
        yield "games.html", render("site/games.html", self.shared, games=games, **common)
        if self._calls:
            yield "ratings.html", render("site/ratings.html", self.shared, places=places(results.standings), **common)
        with_scores = has_like_scores(results)
        replays = {game.number: game.file for game in games}
        order = {row.name: place for place, row in enumerate(results.standings)}
        for row in results.standings:
            met = sorted(rivals[row.name], key=lambda rival: -rival.games)[:_MAX_RIVALS]
            page = render(
                "site/entrant.html",
                self.shared,
                row=row,
                meetings=meetings,
                replays=replays,
                place=place_text(row, results.standings),
                adjusted=adjusted_cells(row),
                with_scores=with_scores,
                rivals=sorted(met, key=lambda rival: order[rival.name]),
                all_rivals=len(rivals[row.name]),
                games=[game for game in games if row.name in game.results],
                **common,
            )
            yield self._files[row.name], page
        for label, absentee in self._absent.items():
            place = place_text(absentee.row, absentee.call.standings)
            yield (
                self._files[label],
                render("site/absent.html", self.shared, **absentee._asdict(), place=place, **common),
            )
        yield from self.shared.items()

    def _rivals(self) -> defaultdict[str, list[_Rival]]:
        rivals: defaultdict[str, list[_Rival]] = defaultdict(list)
        for pair in self._results.pairs:
            rivals[pair.a].append(_Rival(pair.b, pair.games, pair.a_points, pair.b_points))
            rivals[pair.b].append(_Rival(pair.a, pair.games, pair.b_points, pair.a_points))
        return rivals
