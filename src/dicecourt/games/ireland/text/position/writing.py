"""A position's fields. Each is left out where it is empty, or follows from the others."""

from collections.abc import Iterable

from dicecourt.core.engine import dice
from dicecourt.core.engine.position_fields import NONE, members_of, spell_list, spell_seats, spell_set
from dicecourt.games.ireland.rules import arranging, codes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets

STEPS = {
    "towns": codes.DEAL_TOWNS,
    "town-card": codes.TOWN_CARD,
    "ports": codes.DEAL_PORTS,
    "port-card": codes.PORT_CARD,
    "start": codes.START_THROW,
    "first-blocks": codes.FIRST_BLOCKS,
    "enter": codes.ENTERING,
    "before-roll": codes.BEFORE_THROW,
    "roll": codes.THROW,
    "move": codes.MOVING,
    "lift": codes.LIFTING,
    "draw": codes.DRAWING,
    "forward": codes.GOING_FORWARD,
    "send": codes.SENDING,
    "end": codes.TURN_END,
    "block": codes.PUTTING_BLOCK,
}
STEP_NAMES = {step: name for name, step in STEPS.items()}


def fields_of(state: IrelandState) -> dict[str, object]:
    cards, seats, tokens = state.cards, range(state.players), state.token[: state.players]
    fields: dict[str, object] = {}
    if not state.over and state.step != codes.THROW:
        fields = {"step": STEP_NAMES[state.step]} | (_set_up(state) if state.setting_up else _turn(state))
    evident = [cards.returned[seat] | (0 if tokens[seat] == codes.NOWHERE else 1 << tokens[seat]) for seat in seats]
    return fields | {
        "starter": state.starter,
        "tokens": spell_seats([_squares(state, [token]) for token in tokens]),
        "hands": spell_seats([_squares(state, members_of(cards.hand[seat])) for seat in seats]),
        "returned": spell_seats([_squares(state, members_of(cards.returned[seat])) for seat in seats]),
        "ports": spell_seats([_squares(state, [cards.entry[seat], cards.exit[seat]]) for seat in seats]),
        "blocks": _squares(state, state.routes.blocked_squares()),
        "waits": spell_seats(state.waited[: state.players]),
        "owes": spell_set(state.owing),
        "kept": spell_seats([_cards(state, cards.kept_by(seat)) for seat in seats]),
        "pile": _cards(state, cards.known_pile()),
        "visited": spell_seats([_squares(state, members_of(cards.visited[seat] & ~evident[seat])) for seat in seats]),
    }


def _set_up(state: IrelandState) -> dict[str, object]:
    if state.step == codes.TOWN_CARD:
        return {"due": state.cards_due}
    if state.step == codes.START_THROW:
        is_fresh = state.throwing == bitsets.all_below(state.players)
        leading = state.leading if state.best_throw else 0
        to_roll = 0 if is_fresh else state.throwing
        return {"to-roll": spell_set(to_roll), "leading": spell_set(leading), "best": state.best_throw}
    if state.step == codes.FIRST_BLOCKS and state.atlas.free_setup:
        dues = state.blocks_due[: state.players]
        return {"placed": spell_seats([codes.blocks_each(state.players) - due for due in dues])}
    return {}


def _turn(state: IrelandState) -> dict[str, object]:
    throw, is_putting = state.dice_thrown, state.step == codes.PUTTING_BLOCK
    thrown = [state.total] if dice.is_total_only(throw) else [dice.first_die(throw), dice.second_die(throw)]
    fields: dict[str, object] = {
        "then": is_putting and STEP_NAMES[state.resume],
        "dice": throw and spell_list(thrown),
        "card": state.card != codes.NOBODY and state.atlas.card_names[state.card],
    }
    if (state.resume if is_putting else state.step) == codes.LIFTING:
        moved = [
            f"{_squares(state, [old])}@{_squares(state, [new]) or NONE}" for old, new in arranging.lifted_blocks(state)
        ]
        fields |= {"from": _squares(state, [state.origin]), "just-returned": state.returned_card}
        fields["lifted"] = spell_list(moved)
    return fields


def _squares(state: IrelandState, squares: Iterable[int]) -> str:
    return spell_list([state.atlas.square_names[square] for square in squares if square != codes.NOWHERE])


def _cards(state: IrelandState, kinds: Iterable[int]) -> str:
    return spell_list([state.atlas.card_names[kind] for kind in kinds])
