"""Each player is dealt one card face down, and raises or passes. After two rounds the best card plus raises wins."""

from dicecourt import Game, State, View, hookimpl

CARDS = range(3, 11)
EVENTS = ("pass", "raise", "deal", *[f"c{card}" for card in CARDS])
RAISE, DEAL = 1, 2


class HighCardState(State):
    def __init__(self, game, names, max_turns):
        super().__init__(game, names, max_turns)
        self.cards = [None] * len(names)
        self.raises = [0] * len(names)
        self.dealing = False
        self.chance = self.setting_up = True

    def deck(self):
        return [card for card in CARDS if card not in self.cards]

    def legal_codes(self):
        if self.chance:
            return self.deck() if self.dealing else [DEAL]
        return [RAISE, 0]

    def push(self, code):
        if code == DEAL:
            self.dealing = True
        elif self.dealing:
            self.cards[self.seat], self.dealing = code, False
            self.seat = self.seat_after(self.seat)
            self.chance = self.setting_up = self.seat != 0
        else:
            self.raises[self.seat] += code == RAISE
            if self.turns + 1 < 2 * self.players:
                self.end_turn(self.seat_after(self.seat))
            else:
                self.win(max(range(self.players), key=lambda seat: self.cards[seat] + self.raises[seat]))

    def hide(self):
        self.cards = [card if seat == self.seat else None for seat, card in enumerate(self.cards)]

    def redeal(self, luck):
        for seat in range(self.players):
            if self.cards[seat] is None:
                self.cards[seat] = self.deck()[luck.below(0, len(self.deck()))]


class HighCardView(View):
    def as_dict(self):
        return super().as_dict() | {"card": self._state.cards[self.seat], "raises": list(self._state.raises)}


class HighCard(Game):
    name = "high-card"
    seats = range(2, 5)
    state_class = HighCardState
    view_class = HighCardView
    events = EVENTS

    def verbs(self):
        return ["raise", "deal"]

    def is_card(self, code):
        return code in CARDS

    def parse(self, verb, rest, names):
        if verb == "deal" and rest in EVENTS[CARDS[0] :]:
            return DEAL, EVENTS.index(rest)
        return super().parse(verb, rest, names)


@hookimpl
def dicecourt_games():
    return [HighCard]
