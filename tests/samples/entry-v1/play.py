from dicecourt import Bot


class First(Bot):
    def choose(self, view):
        return view.legal[0]
