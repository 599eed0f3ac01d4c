"""Analysing many games, on many cores, with the same result on any number of them."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from dicecourt.analysis.recorded_game import analyse_game, check_depth
from dicecourt.analysis.results import Analysis, GameAnalysis, PlayerAnalysis, Skipped, Step
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, as_list
from dicecourt.support.processes import cores, die_with_parent, start_context
from dicecourt.support.words import quoted
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook

_WORST_MOVES = 5
_Found = GameAnalysis | Skipped | str | None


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
    :param player: Only this player's games and decisions.
    :param steps: Keep every step of every game, which takes most of the memory.
    """
    check_depth(depth)
    analyst = _Analyst(as_list(board), options, as_list(plugins), depth, player)
    passages = passages_in(as_list(paths), analyst.rulebook)
    chosen = (each for each in passages if isinstance(each, str) or game in (None, each.number))
    analysis = analysis_of(_analysed(analyst, chosen, jobs or cores()), depth, player, steps)
    if not (analysis.games or analysis.skipped or analysis.errors):
        wanted = ("" if game is None else f" {game}") + ("" if player is None else f" with the player {quoted(player)}")
        raise DicecourtError(f"there is no game{wanted} in {', '.join(as_list(paths)) or 'an empty list of files'}")
    return analysis


@dataclass
class _Account:
    games: int = 0
    decisions: int = 0
    cost: float = 0.0
    luck: float = 0.0
    worst: list[Step] = field(default_factory=list)

    def add(self, game: GameAnalysis, seat: int) -> None:
        own = [step for step in game.steps if step.player == game.names[seat] and step.cost is not None]
        self.games += 1
        self.decisions += len(own)
        self.luck += game.luck[seat]
        for step in own:
            self.cost += step.cost or 0
        errors = [*self.worst, *(step for step in own if step.cost)]
        self.worst = sorted(errors, key=lambda step: -(step.cost or 0))[:_WORST_MOVES]

    def row(self, name: str) -> PlayerAnalysis:
        rate = self.cost / self.decisions if self.decisions else None
        return PlayerAnalysis(name, self.games, self.decisions, rate, self.luck / self.games, self.worst)


def analysis_of(found: Iterable[_Found], depth: int, player: str | None = None, steps: bool = True) -> Analysis:
    analysis, accounts = Analysis(depth), dict[str, _Account]()
    for each in found:
        if isinstance(each, str):
            analysis.errors.append(each)
        elif isinstance(each, Skipped):
            analysis.skipped.append(each)
        elif each is not None:
            analysis.games.append(each if steps else replace(each, steps=[]))
            for seat, name in enumerate(each.names):
                if player in (None, name):
                    accounts.setdefault(name, _Account()).add(each, seat)
    rows = [account.row(name) for name, account in accounts.items()]
    analysis.players.extend(sorted(rows, key=lambda row: (row.error_rate is None, row.error_rate or 0, row.name)))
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

    def analyse(self, passage: Passage | str) -> _Found:
        return passage if isinstance(passage, str) else analyse_game(passage, self.rulebook, self.depth, self.player)


def _analysed(analyst: _Analyst, passages: Iterator[Passage | str], jobs: int) -> Iterator[_Found]:
    first = list(islice(passages, 3))
    if jobs == 1 or len(first) < 3:  # too little to repay starting workers
        yield from map(analyst.analyse, chain(first, passages))
        return
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    pool = ProcessPoolExecutor(jobs, start_context(), _start_worker, (analyst, os.getpid()))
    pending: deque[Future[_Found]] = deque()
    try:
        for passage in chain(first, passages):
            pending.append(pool.submit(_analyse_in_worker, passage))
            if len(pending) > 4 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise DicecourtError("a worker process was killed, so the analysis is not complete") from None
    finally:
        pool.shutdown(cancel_futures=True)


_worker_analyst: _Analyst


def _start_worker(analyst: _Analyst, parent: int) -> None:
    global _worker_analyst
    _worker_analyst = analyst
    die_with_parent(parent)


def _analyse_in_worker(passage: Passage | str) -> _Found:
    return _worker_analyst.analyse(passage)
