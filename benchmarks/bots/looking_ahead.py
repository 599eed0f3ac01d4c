from dicecourt import Bot


class LookingAhead(Bot):
    def choose(self, view):
        state = view.sample(self.rng)

        def worth(action):
            after = state.clone()
            after.apply(action)
            return after.estimate()[view.seat]

        return max(view.legal, key=worth)
