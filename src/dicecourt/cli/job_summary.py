"""Under GitHub Actions, `--format github` also puts the Markdown report on the job's page."""

import os
from collections.abc import Callable

from dicecourt.cli.terminal import complain

_MAX_BYTES = 2**20  # GitHub shows nothing of a step's summary if it is longer
_CUT = b"\n\nThe rest is left out, since it is too long for a summary.\n"


def print_report(report: Callable[[str], str], form: str) -> None:
    """Print a verdict. `report` gives it in any format."""
    print(report(form), flush=True)
    if form == "github":
        add_to_job_summary(report("markdown"))


def add_to_job_summary(markdown: str) -> None:
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    text = f"\n{markdown.rstrip()}\n".encode(errors="backslashreplace")
    try:
        with open(path, "ab") as summary:
            room = _MAX_BYTES - summary.tell()
            if len(text) <= room:
                summary.write(text)
            elif len(_CUT) <= room:
                summary.write(text[: room - len(_CUT)].rpartition(b"\n")[0] + _CUT)
    except OSError as error:  # the exit status must still give the verdict
        complain(f"warning: the job's summary is not written: {path}: {error.strerror}")
