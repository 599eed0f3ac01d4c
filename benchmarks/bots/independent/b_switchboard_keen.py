"""Weighs its chance of an exact winning roll against its rivals', and likes green spots near FINISH."""

from dicecourt import Bot

COLOUR = {"green": 0.5, "red": -0.5}


class SwitchboardKeen(Bot):
    games = ("switchboard",)

    def choose(self, view):
        sample = view.sample(self.rng)
        rivals = [s for s in range(len(view.players)) if s != view.seat]

        def worth(action):
            state = sample.clone()
            state.apply(action, settle=False)
            if state.over:
                return 100 * state.scores[view.seat]
            after = state.view(view.seat)
            # Rivals roll first, so their prospects count for more.
            score = self.prospects(after, view.seat) - 1.5 * max(self.prospects(after, s) for s in rivals)
            if action.verb == "move":
                name, side = action.spot.split(":")
                tile = view.tiles[name]
                row, column = view.tiles[view.finish.split(":")[0]].cell
                score += COLOUR.get(tile.spots[side], 0)
                score -= 0.1 * (abs(tile.cell[0] - row) + abs(tile.cell[1] - column))
            return score

        actions = list(view.legal)
        self.rng.shuffle(actions)
        return max(actions, key=worth)

    def prospects(self, view, seat):
        steps = view.distance_to_finish(seat)
        return 0 if steps is None else 1 + 1 / (1 + steps) + 10 * view.winning_chance(seat)
