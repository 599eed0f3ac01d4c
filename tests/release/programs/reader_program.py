"""A program of release 1.0 whose every answer depends on all that protocol 1 had told it."""

import json
import sys
import zlib

KEYS = "type protocol game options seat players seed board legal events scores"
OF_VIEW = (
    "seat turns max_turns decision dice tiles tokens entry finish losing_turn again bumped card hand ports entries "
    "exits hand_sizes returned visited blocks waits owing_turn kept_cards starter unseen_cards known_pile banked "
    "at_stake"
)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        told = 0
    known = [message.get(key) for key in KEYS.split()] + [message.get("view", {}).get(key) for key in OF_VIEW.split()]
    told = zlib.crc32(json.dumps(known, sort_keys=True).encode(), told)
    if message["type"] == "choose":
        print(message["legal"][told % len(message["legal"])], flush=True)
