"""A bot for Discovering Ireland that works out what its rivals hold, and lets the judge choose.

dicecourt run ireland examples/mind_reader.py expert --games 100 --adjust-luck
"""

import math
from collections import Counter

from dicecourt import Bot, IrelandAction, IrelandState, IrelandView, load_judge

JUDGE = load_judge("ireland")
GUESSES = 400  # hands tried for each rival
DEALS = 64  # the most on which any action is weighed
RECENT_MOVES = 3

Guess = tuple[tuple[str, ...], str]  # a hand and an exit


class MindReader(Bot):
    games = ("ireland",)

    def __init__(self) -> None:
        self.turns = -1
        self.guesses: dict[int, list[Guess]] = {}

    def choose(self, view: IrelandView) -> IrelandAction:
        if view.decision == "clear" and view.dice is None:
            return next(action for action in view.legal if action.verb == "pass")  # see the throw first
        if view.turns != self.turns or view.turns == 0:
            self.turns = view.turns
            rivals = [seat for seat in range(len(view.players)) if seat != view.seat and view.tokens[seat]]
            self.guesses = {seat: self.guess(view, seat) for seat in rivals}

        # Each action meets the same deals, and the worse half is dropped whenever the deals are doubled.
        actions = list(view.legal)
        totals = Counter[IrelandAction]()
        for index in range(DEALS):
            totals.update(JUDGE.values(self.deal(view, index), actions))
            if index + 1 in (4, 8, 16, 32, DEALS):
                actions = sorted(actions, key=totals.__getitem__, reverse=True)[: (len(actions) + 1) // 2]
            if len(actions) == 1:
                break
        return actions[0]

    def guess(self, view: IrelandView, seat: int) -> list[Guess]:
        """Return likely cards for a rival: those whose tour its moves have shortened most."""
        path = [action.square for mover, action in view.history if mover == seat and action.verb in ("enter", "move")]
        guesses = []
        weights = []
        for _ in range(GUESSES):
            rival = view.sample(self.rng).view(seat)
            hand, exit = rival.hand, rival.ports[1]
            left = rival.tour().steps
            in_all = view.tour(view.entries[seat], hand + view.returned[seat], exit).steps - left
            lately = view.tour(path[-RECENT_MOVES - 1 :][0], hand, exit).steps - left
            guesses.append((hand, exit or ""))
            weights.append(math.exp(0.15 * in_all + 0.1 * lately))
        return self.rng.choices(guesses, weights, k=DEALS)

    def deal(self, view: IrelandView, index: int) -> IrelandState:
        hands = {seat: guesses[index][0] for seat, guesses in self.guesses.items()}
        exits = {seat: guesses[index][1] for seat, guesses in self.guesses.items()}
        try:
            return view.sample(self.rng, hands=hands, exits=exits)
        except ValueError:  # the guesses for two rivals share a card, or a card has changed hands since
            return view.sample(self.rng)
