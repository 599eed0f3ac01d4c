"""What bots print: passed on to standard error, up to a limit."""

import codecs
import os
import sys
from multiprocessing import Pipe

from dicecourt.support.words import printable

MOST_BYTES = 64 * 1024


class BotOutput:
    """Every worker's standard output and error are `sink`."""

    def __init__(self, is_sealed: bool) -> None:
        # Through /proc, a bot could open a pipe's other end and read its rivals' output. It cannot a socket's.
        self.source, self.sink = Pipe(duplex=is_sealed)
        os.set_blocking(self.source.fileno(), False)
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        self._room = MOST_BYTES

    def pass_on(self) -> None:
        try:
            data = os.read(self.source.fileno(), 1 << 16)
        except BlockingIOError:
            return
        if self._room >= 0:
            sys.stderr.write(printable(self._decoder.decode(data[: self._room])))
            self._room -= len(data)
            if self._room < 0:
                sys.stderr.write(f"\n[the bots' output is cut after {MOST_BYTES // 1024} KiB]\n")
            sys.stderr.flush()

    def close(self) -> None:
        self.pass_on()
        self.source.close()
        self.sink.close()
