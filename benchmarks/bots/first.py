"""The simplest program bot: it answers with the first legal action. It copies its questions to a file, if given one."""

import os
import sys

# Several copies of the bot share the file, so each appends whole lines.
record = open(sys.argv[1], "ab", buffering=0) if sys.argv[1:] else None  # noqa: SIM115
for line in sys.stdin.buffer:
    if line.startswith(b'{"type":"choose"'):
        os.write(1, line[27 : line.index(b'"', 27)] + b"\n")
        if record:
            record.write(line)
