"""A bot that moves as `expert` does, and leaves blocks and sending to the judge."""

from dicecourt.games.ireland.bots.expert import ExpertPlayer
from dicecourt.games.ireland.judge import trained
from dicecourt.games.ireland.judge.hunches import Hunches
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import native

_DEALS = 64  # on which the last candidates are judged
_FIRST_DEALS = 8
_MOST_CANDIDATES = 48


class MasterPlayer(ExpertPlayer):
    """Candidates are judged on the same likely deals. The worse half is dropped whenever the deals are doubled."""

    def __init__(self) -> None:
        ExpertPlayer.__init__(self)
        self.guessed_in = codes.NOBODY
        if not native.COMPILED:
            self.total = native.zero_floats(codes.MAX_SQUARES)

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        opening = state
        if opening.atlas is not self.atlas:
            self.judge, self.hunches = trained.new_judge(opening.atlas), Hunches(opening.atlas, _DEALS)
        ExpertPlayer.begin(self, state, seat, seed)
        self.hunches.begin(seed)
        self.guessed_in = codes.NOBODY
        self.trial = opening.clone()

    def decide(self, masked: IrelandState) -> int:
        state = masked
        self.hunches.watch(state)
        if state.step != codes.PUTTING_BLOCK and state.step != codes.FIRST_BLOCKS and state.step != codes.SENDING:
            return ExpertPlayer.decide(self, state)
        if self.guessed_in != state.turns:
            self.guessed_in = codes.NOBODY if state.setting_up and state.blocks_due[state.seat] == 1 else state.turns
            self.hunches.guess(state)
        candidates = state.legal_codes()
        if len(candidates) > _MOST_CANDIDATES:
            candidates = self._nearest_to_rivals(state, candidates)
        for code in candidates:
            self.total[codes.argument_of(code)] = 0
        done, deals = 0, _FIRST_DEALS
        while deals <= _DEALS and len(candidates) > 1:
            ranked = []
            for code in candidates:
                self.total[codes.argument_of(code)] += self._chances_after(state, code, done, deals)
                ranked.append((-self.total[codes.argument_of(code)], code))
            ranked.sort()
            candidates = [pair[1] for pair in ranked[: (len(ranked) + 1) // 2]]
            done, deals = deals, 2 * deals
        return candidates[0]

    def _nearest_to_rivals(self, state: IrelandState, candidates: list[int]) -> list[int]:
        """Keeps the work within bounds where blocks may go on very many squares."""
        ranked = []
        for code in candidates:
            nearest = codes.FAR
            for seat in range(state.players):
                if seat != state.seat and state.token[seat] != codes.NOWHERE:
                    nearest = min(nearest, state.atlas.distance(state.token[seat], codes.argument_of(code)))
            ranked.append((nearest, code))
        ranked.sort()
        return [pair[1] for pair in ranked[:_MOST_CANDIDATES]]

    def _chances_after(self, state: IrelandState, code: int, first: int, last: int) -> float:
        """The sum over some of the deals."""
        trial, total = self.trial, 0.0
        for index in range(first, last):
            trial.copy_from(state)
            self.hunches.deal(trial, index * 37 % _DEALS)  # out of order, since like deals are neighbours
            trial.push(code)
            self.judge.weigh(trial)
            total += self.judge.chance[state.seat]
        return total
