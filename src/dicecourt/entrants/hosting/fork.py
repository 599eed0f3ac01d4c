"""A fork of this process, which can be spoken to as a `subprocess.Popen` can."""

import os
import subprocess
from collections.abc import Callable

from dicecourt.support.forking import FORK_CONTEXT


class Fork:
    def __init__(self, main: Callable[[], None], errors: int | None) -> None:
        """Run `main` with pipes for its standard input and output, and with `errors` as its standard error."""
        requests, our_requests = os.pipe()
        our_replies, replies = os.pipe()
        self.stdin = open(our_requests, "wb", buffering=0)  # noqa: SIM115
        self.stdout = open(our_replies, "rb", buffering=0)  # noqa: SIM115

        def run() -> None:
            os.setpgid(0, 0)
            self.stdin.close()
            self.stdout.close()
            os.dup2(requests, 0)
            os.dup2(replies, 1)
            if errors is not None:
                os.dup2(errors, 2)
            main()

        self._process = FORK_CONTEXT.Process(target=run)
        try:
            self._process.start()
        finally:
            os.close(requests)
            os.close(replies)
        assert self._process.pid is not None
        self.pid = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self, timeout: float | None = None) -> int:
        self._process.join(timeout)
        if self._process.exitcode is None:
            raise subprocess.TimeoutExpired("a fork", timeout or 0)
        return self._process.exitcode

    def kill(self) -> None:
        self._process.kill()
