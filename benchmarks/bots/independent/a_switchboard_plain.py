"""Takes the move or shift that leaves its token the shortest path to FINISH, trying at most 60 actions."""

from dicecourt import Bot


class SwitchboardPlain(Bot):
    games = ("switchboard",)

    def choose(self, view):
        sample = view.sample(self.rng)

        def distance(action):
            state = sample.clone()
            state.apply(action, settle=False)
            if state.over and state.winner == view.seat:
                return -1
            steps = state.view(view.seat).distance_to_finish()
            return 999 if steps is None else steps

        actions = self.rng.sample(view.legal, min(60, len(view.legal)))
        if "pass" in view.legal:
            actions.append("pass")
        return min(actions, key=distance)
