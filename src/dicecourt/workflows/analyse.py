"""Analysing many games, on many cores, with the same result on any number of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from dicecourt.analysis.accounts import Found, analysis_of
from dicecourt.analysis.recorded_game import analyse_game, check_depth
from dicecourt.analysis.results import Analysis
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import quoted
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workflows.parallel import map_in_order


def analyse_transcripts(
    paths: Paths,
    *,
    game: int | None = None,
    player: str | None = None,
    depth: int = 1,
    steps: bool = True,
    jobs: int | None = 1,
    board: Paths = (),
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
) -> Analysis:
    """Each player's errors and luck in these files and folders. A game that cannot be analysed is in `skipped`.

    :param game: Only this game of each file, from 1.
    :param player: Only this player's games and decisions, in any letter case.
    :param steps: Keep every step of every game, which takes most of the memory.
    """
    check_depth(depth)
    analyst = _Analyst(as_list(board), options, as_list(plugins), depth, player)
    passages = passages_in(as_list(paths), analyst.rulebook)
    chosen = (each for each in passages if isinstance(each, str) or game in (None, each.number))
    analysis = analysis_of(map_in_order(analyst.analyse, chosen, jobs, "analysis", ahead=4), depth, player, steps)
    if not (analysis.games or analysis.skipped or analysis.errors):
        wanted = ("" if game is None else f" {game}") + ("" if player is None else f" with the player {quoted(player)}")
        raise DicecourtError(f"there is no game{wanted} in {', '.join(as_list(paths)) or 'an empty list of files'}")
    return analysis


class _Analyst:
    def __init__(
        self,
        boards: Sequence[str],
        options: Mapping[str, int | str] | None,
        plugins: Sequence[str],
        depth: int,
        player: str | None,
        quiet: bool = False,
    ) -> None:
        self.arguments = boards, options, plugins, depth, player
        self.rulebook = Rulebook(boards, options, plugins, quiet=quiet)
        self.depth, self.player = depth, player

    def __reduce__(self) -> tuple[Any, ...]:
        return _Analyst, (*self.arguments, True)

    def analyse(self, passage: Passage | str) -> Found:
        return passage if isinstance(passage, str) else analyse_game(passage, self.rulebook, self.depth, self.player)
