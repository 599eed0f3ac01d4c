"""Shortlists actions by estimate(), then seeks green, avoids red and weighs its next-roll chance against its rivals'."""

from dicecourt import Bot

COLOURS = {"green": 0.05, "red": -0.05}


class SwitchboardKeen(Bot):
    name = "c_switchboard_keen"
    games = ("switchboard",)

    def choose(self, view):
        me = view.seat
        sample = view.sample(self.rng)
        actions = list(view.legal)
        if len(actions) > 150:  # to stay quick; the ends are kept for the sake of "pass"
            actions = [actions[0], actions[-1], *self.rng.sample(actions[1:-1], 148)]
        tried = []
        for action in actions:
            state = sample.clone()
            state.apply(action, settle=False)
            if state.winner == me:
                return action
            tried.append((state.estimate()[me], self.rng.random(), action, state))
        tried.sort(key=lambda item: item[:2], reverse=True)

        def worth(item):
            score, _, action, state = item
            after = state.view(me)
            threat = max(after.winning_chance(seat) for seat in range(len(view.players)) if seat != me)
            mine, theirs = (1, 0.3) if after.again else (0.3, 1)  # whoever rolls next matters most
            score += mine * after.winning_chance(me) - theirs * threat
            if action.verb == "move":
                tile, side = action.spot.split(":")
                score += COLOURS.get(view.tiles[tile].spots[side], 0)
            return score

        return max(tried[:10], key=worth)[2]
