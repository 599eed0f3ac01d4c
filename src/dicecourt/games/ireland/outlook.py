"""What each Chance card would do, found by playing it on a copy. The bots and the judges know no step by its name."""

from dicecourt.games.ireland import codes
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.support import bitsets, native


class Outlook:
    """What drawing each kind of card would mean to one player. Any choice that it offers is taken to be the first."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.trial: IrelandState | None = None
        if not native.COMPILED:
            self.goes_to = native.zeros(codes.MAX_KINDS)  # where the player's token is put, or NOWHERE
            self.sends_to = native.zeros(codes.MAX_KINDS)  # where a rival's is
            self.turns = native.zeros(codes.MAX_KINDS)  # gained on the rivals
            self.steps = native.zeros(codes.MAX_KINDS)  # that the player moves on
            self.kept = native.zeros(codes.MAX_KINDS)  # 1 if the card is kept, or has as much to do with a block

    def update(self, state: IrelandState, seat: int, square: int) -> None:
        """Fill the tables for this seat, with its token on this square."""
        if self.trial is None:
            self.trial = state.clone()
        elif self.atlas.has_usual_cards:  # these mean the same in every position
            return
        for kind in range(self.atlas.kinds):
            self._set_up(self.trial, state, seat, square)
            self._play(self.trial, kind)

    def _set_up(self, trial: IrelandState, state: IrelandState, seat: int, square: int) -> None:
        trial.copy_from(state)
        trial.seat = seat
        trial.setting_up = trial.over = trial.again = False
        trial.holds_turn = trial.is_only_refereed = True
        for each in range(trial.players):
            trial.token[each] = square if each == seat or trial.token[each] == codes.NOWHERE else trial.token[each]
            trial.waited[each] = 1  # it is 0 once the token has been moved, even to where it was

    def _play(self, trial: IrelandState, kind: int) -> None:
        seat = trial.seat
        self.kept[kind] = self.atlas.card_fate[kind] != codes.OBEYED
        self.steps[kind] = 0
        self.turns[kind] = -_lead(trial, seat)
        trial.obey(kind, not self.kept[kind])
        while trial.is_obeying() and not trial.over:
            if trial.chance or trial.step == codes.SENDING or trial.card_verb() in (codes.DO_PUT, codes.DO_TAKE):
                trial.push(trial.nth_legal(0))
            else:  # a move or a block is worth what its player makes of it
                self.kept[kind] |= trial.card_event() != codes.MOVE
                self.steps[kind] += -trial.steps() if trial.card_verb() == codes.DO_BACK else trial.steps()
                trial.next_step()
        self.turns[kind] += _lead(trial, seat) + trial.again
        self.goes_to[kind] = codes.NOWHERE if trial.waited[seat] else trial.token[seat]
        self.sends_to[kind] = codes.NOWHERE
        for other in range(trial.players):
            if other != seat and not trial.waited[other]:
                self.sends_to[kind] = trial.token[other]


def _lead(state: IrelandState, seat: int) -> int:
    """Return the turns by which the rivals are held up on average, less this seat's. Reaching a town adds none."""
    own = rivals = 0
    for each in range(state.players):
        cards = state.hand_size[each] + bitsets.size(state.returned[each])
        turns = state.turns_owed_in(state.owing, each) + codes.TOWN_TURNS * cards
        own += turns if each == seat else 0
        rivals += 0 if each == seat else turns
    return rivals // (state.players - 1) - own


def try_out(trial: IrelandState, state: IrelandState, code: int) -> None:
    """Make `trial` the position once this action, and the rest of its card, are played. The turn is left open."""
    trial.copy_from(state)
    trial.holds_turn = trial.is_only_refereed = True
    if code != codes.PASS or state.step != codes.TURN_END:
        trial.push(code)
    while trial.is_obeying() and not trial.over:
        trial.push(trial.nth_legal(0))


def is_about_card(state: IrelandState) -> bool:
    """Say whether the pending decision is one that the usual cards never give, so that a bot must try each action."""
    if state.atlas.has_usual_cards:
        return False
    return state.step in (codes.OBEYING, codes.SENDING) or (
        state.step == codes.TURN_END and state.usable[state.seat] > 0
    )
