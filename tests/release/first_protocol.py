"""Stands in for `python3`, and runs a program without the keys that have been added to the protocol since release 1.0.

`reader_program.py` cannot leave them out itself, because a stored run of that release holds the hash of its file.
"""

import json
import runpy
import sys


def without_later_keys(line):
    message = json.loads(line)
    if message["type"] == "start":
        for option in ("six", "turn-shifted"):
            message["options"].pop(option, None)
        for card in message["board"].get("deck", ()):
            del card["text"], card["does"]
    return json.dumps(message)


if __name__ == "__main__":
    sys.stdin = map(without_later_keys, sys.stdin)
    runpy.run_path(sys.argv[1], run_name="__main__")
