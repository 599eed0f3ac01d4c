"""Plays in this very process, with no limits, so that a debugger works."""

import contextlib
import os
import sys
from typing import Self

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.roster import Roster
from dicecourt.execution.game_runner import GameRunner
from dicecourt.execution.jobs import Job, Plan
from dicecourt.scheduling.batch import Batch


class InProcess:
    """While it is open, whatever is printed goes to standard error."""

    job_seconds, size = 1.0, 1

    def __init__(self, roster: Roster) -> None:
        self._runner = GameRunner(roster)
        self._played: list[Batch] = []

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            sys.stdout.flush()
            real_stdout = os.dup(1)
            stack.callback(os.close, real_stdout)
            stack.callback(os.dup2, real_stdout, 1)
            os.dup2(2, 1)
            stack.enter_context(contextlib.redirect_stdout(sys.stderr))
            stack.callback(self._runner.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def load(self, entry: int) -> str | Forfeit:
        try:
            return self._runner.load(entry)
        except Forfeit as forfeit:
            return forfeit

    def submit(self, plan: Plan, job: Job) -> None:
        self._played.append(self._runner.play(plan, job))

    def collect(self) -> list[Batch]:
        played, self._played = self._played, []
        return played
