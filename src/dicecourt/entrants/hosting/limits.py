"""The limits on a bot, and the forfeit for each way in which it can fail."""

import contextlib
import faulthandler
import itertools
import os
import re
import reprlib
import signal
import traceback
from collections.abc import Iterable
from pathlib import Path

import msgspec

from dicecourt.core.action import Action
from dicecourt.core.engine.player import Forfeit
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import Legal
from dicecourt.entrants.entries.entry import Entry
from dicecourt.support import native
from dicecourt.support.errors import cause
from dicecourt.support.processes import MEGABYTE
from dicecourt.support.words import listing, quoted

SECOND = 1_000_000_000
HOST_BYTES = 64 * MEGABYTE  # more than Python and dicecourt take of the memory of a bot's own process


class Limits(msgspec.Struct, frozen=True):
    move_time: float
    game_time: float
    memory: int  # bytes
    load_time: float


class HostSettings(msgspec.Struct, frozen=True):
    """What hosting a bot in a process of its own needs to know of the run."""

    game: Game
    limits: Limits | None = None
    sandbox: bool = False
    plugins: tuple[Path, ...] = ()
    entries: tuple[Entry, ...] = ()  # a sandbox hides the files of all but its own
    private: tuple[Path, ...] = ()  # and these


_OUR_FOLDER = str(Path(__file__).parents[2])


def crash(error: BaseException) -> BaseException:
    # Where Ctrl-C is not ignored, as under --only, a KeyboardInterrupt is the user's and nobody's forfeit.
    if isinstance(error, KeyboardInterrupt) and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        return error
    frames = traceback.extract_tb(error.__traceback__, limit=-30)
    while frames and frames[0].filename.startswith((_OUR_FOLDER, "dicecourt/", "src/dicecourt/")):
        del frames[0]
    frames[:] = [
        each
        for each in frames
        if not each.filename.endswith("core/modules.py") and "<frozen importlib" not in each.filename
    ]
    trace = "".join(["Traceback (most recent call last):\n", *traceback.format_list(frames), cause(error)])
    return Forfeit("crash", cause(error), trace[-8000:] if frames else "")


def illegal(answer: object, state: EngineState) -> Forfeit:
    try:
        shown = quoted(str(answer)) if isinstance(answer, str | Action) else reprlib.repr(answer)
    except BaseException:
        shown = f"a {type(answer).__name__}"
    return Forfeit("illegal", f"it answered {shown}; legal: {listing(Legal(state))}")


# A Python process that hosts a bot answers this signal with its stack, even during a call into C.
# Any other process ignores it, so it can be sent to a whole sandbox.
WHERE_ARE_YOU = signal.SIGURG
_FRAME = re.compile(r'(?m)^  File "(.*)", line (\d+) in (.*)$')


def tell_stack_to(descriptor: int) -> None:
    faulthandler.register(WHERE_ARE_YOU, descriptor, all_threads=False)


def ask_for_stack(processes: Iterable[int], descriptor: int) -> str:
    """Return where a bot that has run out of time is, as a traceback, or nothing if it does not say."""
    for pid in processes:
        with contextlib.suppress(OSError):
            os.kill(pid, WHERE_ARE_YOU)
    heard = b""
    patience = 200  # milliseconds
    while len(heard) < 1 << 16 and (more := native.receive(descriptor, patience)):
        heard += more
        patience = 10
    frames = itertools.takewhile(lambda frame: not _is_host(frame[0]), _FRAME.findall(heard.decode(errors="replace")))
    lines = [f'  File "{file}", line {line}, in {name}' for file, line, name in frames if "<frozen" not in file]
    return "\n".join(["It was stopped at (most recent call last):", *reversed(lines[:30])]) if lines else ""


def _is_host(file: str) -> bool:
    return file == "<string>" or file.startswith(
        (f"{_OUR_FOLDER}/entrants/hosting/", f"{_OUR_FOLDER}/tournament/workers/")
    )


def out_of_memory(limit_bytes: int, hint: str = "") -> Forfeit:
    return Forfeit("crash", f"it outgrew --memory {limit_bytes // MEGABYTE} MB{hint}")
