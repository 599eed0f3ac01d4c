"""Weighs its winning chance and pathway against its rivals', likes green, shuns red, and tries shifts near FINISH first."""

from dicecourt import Bot


class SwitchboardKeen(Bot):
    games = ("switchboard",)

    def choose(self, view):
        sample = view.sample(self.rng)
        me = view.seat

        def worth(action):
            state = sample.clone()
            state.apply(action, settle=False)
            if state.over:
                return 1000 * state.scores[me]
            after = state.view(me)
            rival = max(self.outlook(after, s) for s in range(len(view.players)) if s != me)
            score = self.outlook(after, me) - 1.2 * rival  # the rival usually rolls first
            if view.decision == "move":
                score += 0.5 * after.again - 0.5 * after.losing_turn[me] + 0.8 * (after.bumped is not None)
            return score

        actions = list(view.legal)
        self.rng.shuffle(actions)
        if view.decision == "shift":
            row, column = view.tiles[view.finish.split(":")[0]].cell
            actions.sort(key=lambda a: -1 if a.cell is None else abs(a.cell[0] - row) + abs(a.cell[1] - column))
        return max(actions[:50], key=worth)

    def outlook(self, view, seat):
        steps = view.distance_to_finish(seat)
        return 0 if steps is None else 1 + 10 / (10 + steps) + 10 * view.winning_chance(seat)
