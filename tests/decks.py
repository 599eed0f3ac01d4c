"""The standard roads of Ireland with other decks of Chance cards."""

import json
import re
from pathlib import Path

from helpers import ROOT

import dicecourt

STEPS = [
    *(f"{may}{step}" for may in ("", "may ") for step in ("move me 3", "move block", "remove block", "take me")),
    *(f"{may}{step}" for may in ("", "may ") for step in ("swap rival", "pass rival", "pass next", "put me Cork")),
    *(
        f"put {whom} {place}"
        for whom in ("me", "rival", "rivals")
        for place in ("Naas", "nearest town", "nearest port")
    ),
    *(f"{verb} {whom}" for verb in ("give", "take") for whom in ("me", "rival", "next", "everyone")),
    *(f"{verb} {whom} 2" for verb in ("miss", "owes") for whom in ("me", "rival", "rivals")),
    "again",
    "swap next",
]


def write_board(chance, path="box.toml"):
    text = dicecourt.load_game("ireland").boards["ireland-2018"].read_text()
    text = re.sub(r"(?ms)^chance = \[.*?^\]", lambda _: chance, text)
    Path(path).write_text(text.replace('name = "ireland-2018"', 'name = "our-box"'))
    return path


def write_deck(count=1, **cards):
    """Each keyword is a card's id, and gives its steps."""
    rows = [f'{{ id = "{id}", count = {count}, does = {json.dumps(does)} }}' for id, does in cards.items()]
    return write_board(f"chance = [{', '.join(rows)}]")


def write_invented_deck():
    return write_board((ROOT / "benchmarks/invented-deck.toml").read_text())


def write_random_deck(rng):
    """Ten cards of up to three steps. Some are kept, and some first go back."""
    starts = [[], [], [], ["keep"], ["move me 2 back"], ["may move me 5 back"]]
    return write_deck(**{f"c{kind}": rng.choice(starts) + rng.sample(STEPS, rng.randint(1, 3)) for kind in range(10)})
