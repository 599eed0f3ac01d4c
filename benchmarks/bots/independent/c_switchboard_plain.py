"""Takes a win, or else the action that leaves its token nearest FINISH by pathway, with ties at random."""

from dicecourt import Bot


class SwitchboardPlain(Bot):
    name = "c_switchboard_plain"
    games = ("switchboard",)

    def choose(self, view):
        sample = view.sample(self.rng)

        def distance(action):
            state = sample.clone()
            state.apply(action, settle=False)
            if state.winner == view.seat:
                return -1
            steps = state.view(view.seat).distance_to_finish(view.seat)
            return 999 if steps is None else steps

        actions = list(view.legal)
        if len(actions) > 200:  # to stay quick
            actions = self.rng.sample(actions, 200)
        return min(actions, key=lambda action: (distance(action), self.rng.random()))
