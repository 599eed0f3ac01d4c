"""Pairs of Ireland games, dealt by script, that differ in one secret of the last seat's."""

import random

from helpers import NAMES, game_of

from dicecourt.core.state import new_engine_state, state_around

SECRETS = ("towns", "exit", "entry")


def dealt(players, hands, ports):
    game = game_of("ireland")
    state = new_engine_state(game, NAMES[:players], 40)
    for event in [f"towns {' '.join(hand)}" for hand in hands] + [f"ports {pair}" for pair in ports]:
        for code in game.read(event, state.names):
            assert state.allows(code), event
            state.push(code)
    return state


def twin_decisions(secret, players, seed):
    """Both states at each decision of another seat, as the same events are played, until the secret is out."""
    game, rng, holder = game_of("ireland"), random.Random(seed), players - 1
    towns = [town.id for town in game.board.towns if not town.port]
    rng.shuffle(towns)
    hands = [towns[5 * seat : 5 * seat + 5] for seat in range(players)]
    harbours = [town.id for town in game.board.towns if town.port]
    entry, one, other = harbours[:3]
    spare = harbours[3:] * 2 + harbours[:3]
    ports = [f"{spare[2 * seat]} {spare[2 * seat + 1]}" for seat in range(holder)]
    first = dealt(players, hands, [*ports, f"{entry} {one}"])
    if secret == "towns":
        second = dealt(players, [*hands[:-1], towns[-5:]], [*ports, f"{entry} {one}"])
    elif secret == "exit":
        second = dealt(players, hands, [*ports, f"{entry} {other}"])
    else:
        second = dealt(players, hands, [*ports, f"{other} {one}"])
    enter, entered = game.read(f"enter {entry}", first.names)[0], False
    while not first.over and (first.seat, first.chance) == (second.seat, second.chance):
        entering = first.seat == holder and not first.chance and first.allows(enter)
        if entering and secret == "entry":
            return
        is_secret = secret != "exit" or entered
        if first.seat != holder and not first.chance and is_secret:
            twins = state_around(first), state_around(second)
            if secret == "towns" and any(state.view().returned[holder] for state in twins):
                return  # a Town card has been handed in
            yield twins
        shared = [code for code in first.legal_codes() if second.allows(code)]
        if not shared:
            return
        code = rng.choice(shared)
        first.push(code)
        second.push(code)
        entered = entered or entering
