"""Plays in this very process, with no limits, so that a debugger works."""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator
from typing import Self

from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.prints import Outlet, text_stream
from dicecourt.support import clock
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.workers.bot_output import BotOutput, Relay
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.jobs import Job, Plan


class InProcess:
    """While it is open, whatever is printed goes to standard error."""

    job_seconds, size = 1.0, 1

    def __init__(self, lineup: Lineup) -> None:
        self.runner = GameRunner(lineup)
        self._played: list[Batch] = []
        self._output = BotOutput(lineup, sys.stderr)
        self._streams = text_stream(1, self._show), text_stream(2, self._show)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            sys.stdout.flush()
            real_stdout = os.dup(1)
            stack.callback(os.close, real_stdout)
            stack.callback(os.dup2, real_stdout, 1)
            os.dup2(2, 1)
            stack.enter_context(contextlib.redirect_stdout(sys.stderr))
            stack.enter_context(self._relaying())
            if limits := self.runner.lineup.limits:
                clock.follow(memory := bytearray(16))
                ticker = clock.Ticker(memory, limits.move_time)
                ticker.start()
                stack.callback(ticker.stop)
            stack.callback(self.runner.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @contextlib.contextmanager
    def _relaying(self) -> Iterator[None]:
        """Pass on what bots print in processes of their own."""
        ours, theirs = socket.socketpair()
        relay = Relay(theirs, self._output.take)
        relay.start()
        Outlet.current = Outlet(ours, self.runner.speaker)
        try:
            yield
        finally:
            Outlet.current = None
            ours.close()
            relay.finish()
            self._output.end_lines()

    @contextlib.contextmanager
    def _labelling(self) -> Iterator[None]:
        """Label what bots print in this process."""
        try:
            with contextlib.redirect_stdout(self._streams[0]), contextlib.redirect_stderr(self._streams[1]):
                yield
        finally:
            self._output.end_shown_line()

    def _show(self, data: bytes) -> None:
        self._output.show_at_once(self.runner.speaker(), data)

    def load(self, entry: int) -> str:
        """Load a bot, and return what it calls itself. Raise `Forfeit` if it cannot be loaded."""
        with self._labelling():
            return self.runner.admit(entry)

    def submit(self, plan: Plan, job: Job) -> None:
        self._output.use_labels(plan)
        with self._labelling():
            self._played.append(self.runner.play(plan, job))

    def collect(self) -> list[Batch]:
        played = self._played
        self._played = []
        return played
