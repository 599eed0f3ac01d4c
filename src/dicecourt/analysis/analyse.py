"""The `analyse` command: analyses many games, with the same result on any number of cores."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from dicecourt.analysis.judges import Meters, judge_files
from dicecourt.analysis.recorded_game import analyse_game, check_depth
from dicecourt.analysis.results import Analysis, Found, analysis_of
from dicecourt.referee.transcripts.files import passages_and_errors_in
from dicecourt.referee.transcripts.passages import Passage, UnreadableFile
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, as_list
from dicecourt.support.parallel import map_in_order
from dicecourt.support.words import quoted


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
    judge: str | Path | None = None,
) -> Analysis:
    """Find each player's errors and luck in these files and folders. A game that cannot be analysed is in `skipped`.

    :param game: Only this game of each file, from 1.
    :param player: Only this player's games and decisions, in any letter case.
    :param steps: Keep every step of every game, which takes most of the memory.
    :param judge: A file with a subclass of `Judge`, to use in place of the game's own.
    """
    check_depth(depth)
    rulebook = Rulebook(as_list(board), options, as_list(plugins))
    passages = passages_and_errors_in(as_list(paths), rulebook)
    chosen = (each for each in passages if isinstance(each, UnreadableFile) or game in (None, each.number))
    meters = Meters(judge_files(judge))
    found = map_in_order(partial(_analyse, rulebook, meters, depth, player), chosen, jobs, "analysis", ahead=4)
    analysis = analysis_of(found, depth, player, steps)
    if not (analysis.games or analysis.skipped or analysis.errors):
        wanted = ("" if game is None else f" {game}") + ("" if player is None else f" with the player {quoted(player)}")
        raise DicecourtError(f"there is no game{wanted} in {', '.join(as_list(paths)) or 'an empty list of files'}")
    return analysis


def _analyse(
    rulebook: Rulebook, meters: Meters, depth: int, player: str | None, passage: Passage | UnreadableFile
) -> Found:
    return passage if isinstance(passage, UnreadableFile) else analyse_game(passage, rulebook, meters, depth, player)
