"""Fixes Python's hash seed for a command that may play Python bots, before anything slow is imported."""

import os
import sys

from dicecourt.support import processes


def restart_for_python_bots() -> None:
    """A wrong guess costs only time: without this, workers are started afresh, which is slower than forking."""
    words = sys.argv[1:]
    launcher = sys.orig_argv[1 : len(sys.orig_argv) - len(words)]
    is_the_program = launcher == ["-m", "dicecourt"] or list(map(os.path.basename, launcher)) == ["dicecourt"]
    if (
        not is_the_program
        or words[:1] not in (["run"], ["league"], ["replay"], ["compare"])
        or {"--isolate", "--sandbox"} & set(words)
    ):
        return
    marks = ".py", ".zip", "git:", "--only", "--plugins"
    if any(mark in word for word in words for mark in marks) or any(map(os.path.isdir, words)):
        processes.restart_settled()
