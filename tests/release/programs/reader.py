"""A bot of release 1.0 whose every choice depends on every attribute and helper of its view, and on a sample."""

import re
import zlib

from dicecourt import Bot

COMMON = "game options seat players turns max_turns"
ATTRIBUTES = {
    "switchboard": "decision dice tokens entry finish losing_turn again bumped",
    "ireland": "decision dice card hand ports tokens entries exits hand_sizes returned visited blocks waits owing_turn "
    "kept_cards again starter unseen_cards known_pile deck",
    "pig": "banked at_stake",
}
# What later releases show as well: two options at their defaults, and a card's empty text and its steps.
ADDED_LATER = re.compile(r"'turn-shifted': 'yes'|, 'six': 'total'|, text='', does=\(.*?\)")
OF_ACTIONS = {"switchboard": "spot tile cell degrees", "ireland": "square seat", "pig": ""}


def helpers(view):
    if view.game == "switchboard":
        yield [(name, tile.cell, tile.turned, dict(tile.spots)) for name, tile in view.tiles.items()]
        for seat in (None, *range(len(view.players))):
            yield view.reach(2 + view.turns % 11, seat), view.distance_to_finish(seat), view.winning_chance(seat)
    if view.game == "ireland":
        here, far = view.tokens[view.seat] or view.ports[0], list(view.squares)[view.turns * 7 % len(view.squares)]
        yield tuple(view.squares[far]), view.tour(far, ["Sligo", "Naas"], "Cork")
        for blocks in (False, True):
            yield view.distance(here, far, blocks), view.distances(here, blocks), view.tour(blocks=blocks)


def sampled(view, rng):
    state = view.sample(rng)
    yield state.seat, state.over, state.scores, [round(each, 9) for each in state.estimate() or ()]
    state.apply(rng.choice(state.legal))
    yield state.over or (state.view().as_dict(), list(state.legal)[:3])
    if view.turns % 8 == 0:
        yield state.clone().playout(), state.playout(rng), state.turns


class Reader(Bot):
    def choose(self, view):
        seen = [getattr(view, name) for name in f"{COMMON} {ATTRIBUTES[view.game]}".split()]
        for action in view.legal[:4]:
            seen += [
                str(action),
                action.code,
                action.verb,
                *[getattr(action, x) for x in OF_ACTIONS[view.game].split()],
            ]
        seen += [view.as_dict(), "pass" in view.legal, *helpers(view), *sampled(view, self.rng)]
        return view.legal[zlib.crc32(ADDED_LATER.sub("", repr(seen)).encode()) % len(view.legal)]
