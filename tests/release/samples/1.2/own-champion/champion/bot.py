from dicecourt import Bot


class Mine(Bot):
    def choose(self, view):
        return view.legal[0]
