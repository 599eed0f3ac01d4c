"""Takes the action that leaves its own token nearest FINISH by pathway, with ties at random."""

from dicecourt import Bot


class SwitchboardPlain(Bot):
    games = ("switchboard",)

    def choose(self, view):
        sample = view.sample(self.rng)

        def distance(action):
            state = sample.clone()
            state.apply(action, settle=False)
            if state.over:
                return -1 if state.winner == view.seat else 999
            steps = state.view(view.seat).distance_to_finish()
            return 999 if steps is None else steps

        actions = list(view.legal)
        self.rng.shuffle(actions)
        return min(actions, key=distance)
