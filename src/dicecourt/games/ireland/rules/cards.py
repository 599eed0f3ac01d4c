"""The cards: who holds which, what everyone knows of them, and the Chance pile."""

from dicecourt.core.engine import codes as shared
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.support import native


def nth_town(towns: int, index: int) -> int:
    for _ in range(index):
        towns &= towns - 1
    return native.lowest_bit(towns)


class Cards:
    """Sets of towns are words of bits. A seat's two ports are `port[seat * 2]` and the next; once its token
    has entered, they are its entry and its exit. Only `hand` and `port` hold secrets.
    """

    def __init__(self, atlas: Atlas, players: int) -> None:
        self._allocate()
        self.atlas, self.players = atlas, players
        for seat in range(codes.MAX_PLAYERS):
            self.port[seat * 2] = self.port[seat * 2 + 1] = codes.NOWHERE
        self.unseen[:] = self.atlas.card_count
        self.unseen_count = 0
        for kind in range(self.atlas.kinds):
            self.unseen_count += self.unseen[kind]
        self.pile_top = self.pile_count = self.kept_count = 0
        self.open_seats = self.asked = 0  # scratch for `redeal`

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.hand = native.zeros(codes.MAX_PLAYERS)
            self.hand_size = native.zeros(codes.MAX_PLAYERS)
            self.returned = native.zeros(codes.MAX_PLAYERS)
            self.visited = native.zeros(codes.MAX_PLAYERS)  # towns that all can see the token has entered
            self.port = native.zeros(codes.MAX_PLAYERS * 2)
            self.unseen = native.zeros(codes.MAX_KINDS)  # how many of each kind have never been drawn
            self.pile = native.zeros(codes.MAX_CARDS)  # a ring of the seen cards, which lie under the unseen ones
            self.kept = native.zeros(codes.MAX_CARDS)  # `kind * 8 + holder`, oldest first
            self.keeping = native.zeros(codes.MAX_PLAYERS)

    # Town and Entry/Exit cards.

    def towns_in_deck(self) -> int:
        towns = self.atlas.town_cards
        for seat in range(self.players):
            towns &= ~(self.hand[seat] | self.returned[seat])
        return towns

    def ports_in_deck(self) -> list[int]:
        """The Entry/Exit cards that nobody holds: two for each port (I2)."""
        ports, deck = self.atlas.ports, []
        while ports:
            deck += [native.lowest_bit(ports)] * 2
            ports &= ports - 1
        for index in range(self.players * 2):
            if self.port[index] != codes.NOWHERE:
                deck.remove(self.port[index])
        return deck

    def pick_town(self, luck: RandomSource, towns: int) -> int:
        return nth_town(towns, luck.below(shared.CARD_STREAM, native.count_bits(towns)))

    def pick_port(self, luck: RandomSource) -> int:
        deck = self.ports_in_deck()
        return deck[luck.below(shared.CARD_STREAM, len(deck))]

    def stops(self, seat: int) -> int:
        """The towns that end this seat's move (I7a)."""
        return self.hand[seat] if self.hand_size[seat] else native.bit(self.port[seat * 2 + 1])

    # The Chance pile (I11, I13).

    def could_be_top(self, kind: int) -> bool:
        if self.unseen_count:
            return self.unseen[kind] > 0
        return self.pile_count > 0 and self.pile[self.pile_top] == kind

    def pick_chance(self, luck: RandomSource) -> int:
        if not self.unseen_count:
            return self.pile[self.pile_top]
        index, kind = luck.below(shared.CARD_STREAM, self.unseen_count), 0
        while index >= self.unseen[kind]:
            index -= self.unseen[kind]
            kind += 1
        return kind

    def take(self, kind: int, seat: int) -> None:
        if self.unseen_count:
            self.unseen[kind] -= 1
            self.unseen_count -= 1
        else:
            self.pile_top = (self.pile_top + 1) % codes.MAX_CARDS
            self.pile_count -= 1
        if self.atlas.card_effect[kind] == codes.KEEP:
            self.kept[self.kept_count] = kind * 8 + seat
            self.kept_count += 1
            self.keeping[seat] += 1
        else:
            self._put_under(kind)

    def play_kept(self, seat: int) -> None:
        oldest = 0
        while self.kept[oldest] & 7 != seat:
            oldest += 1
        self._put_under(self.kept[oldest] >> 3)
        self.kept_count -= 1
        self.keeping[seat] -= 1
        for index in range(oldest, self.kept_count):
            self.kept[index] = self.kept[index + 1]

    def _put_under(self, kind: int) -> None:
        self.pile[(self.pile_top + self.pile_count) % codes.MAX_CARDS] = kind
        self.pile_count += 1

    def known_pile(self) -> list[int]:
        return [self.pile[(self.pile_top + index) % codes.MAX_CARDS] for index in range(self.pile_count)]

    def kept_cards(self) -> list[int]:
        return [self.kept[index] for index in range(self.kept_count)]

    # Secrets.

    def hide(self, seat: int, entered: bool) -> None:
        """Forget one opponent's secrets."""
        self.hand[seat] = 0
        if not entered:
            self.port[seat * 2] = codes.NOWHERE
        if self.hand_size[seat]:  # I14: the exit is shown with the last card
            self.port[seat * 2 + 1] = codes.NOWHERE

    def redeal(self, luck: RandomSource) -> None:
        """Deal the forgotten cards again, giving nobody a town that their token has entered."""
        for index in range(self.players * 2):
            if self.port[index] == codes.NOWHERE:
                self.port[index] = self.pick_port(luck)
        self.open_seats = 0
        for seat in range(self.players):
            if not self.hand[seat]:
                self.open_seats |= 1 << seat
        for card in range(codes.MAX_TOWNS):  # a card each in turn, so that no seat has first pick of them all
            dealt = False
            for seat in range(self.players):
                if self.open_seats >> seat & 1 and card < self.hand_size[seat]:
                    self.asked = 1 << seat
                    dealt = self._deal_hidden(luck, seat)
            if not dealt:
                return

    def _deal_hidden(self, luck: RandomSource, seat: int) -> bool:
        towns = self.towns_in_deck() & ~self.visited[seat]
        if towns:
            self.hand[seat] |= native.bit(self.pick_town(luck, towns))
            return True
        # Nothing left in the deck will do, so take a card from a seat that can be dealt another.
        for other in range(self.players):
            towns = self.hand[other] & ~self.visited[seat]
            if towns and (self.open_seats & ~self.asked) >> other & 1:
                self.asked |= 1 << other
                if self._deal_hidden(luck, other):
                    taken = native.bit(self.pick_town(luck, towns & self.hand[other]))
                    self.hand[other] ^= taken
                    self.hand[seat] |= taken
                    return True
        return False

    # Copies.

    def copy(self) -> "Cards":
        twin = Cards.__new__(Cards)
        twin._allocate()
        twin.copy_from(self)
        return twin

    def copy_from(self, other: "Cards") -> None:
        self.atlas, self.players = other.atlas, other.players
        self.unseen_count, self.kept_count = other.unseen_count, other.kept_count
        self.pile_top, self.pile_count = other.pile_top, other.pile_count
        self.hand[:] = other.hand
        self.hand_size[:] = other.hand_size
        self.returned[:] = other.returned
        self.visited[:] = other.visited
        self.port[:] = other.port
        self.unseen[:] = other.unseen
        self.pile[:] = other.pile
        self.kept[:] = other.kept
        self.keeping[:] = other.keeping

    def tape(self, tape: StateCodec) -> None:
        for seat in range(self.players):
            self.hand[seat], self.hand_size[seat] = tape.bits(self.hand[seat]), tape.number(self.hand_size[seat])
            self.returned[seat], self.visited[seat] = tape.bits(self.returned[seat]), tape.bits(self.visited[seat])
            self.keeping[seat] = tape.number(self.keeping[seat])
        for index in range(self.players * 2):
            self.port[index] = tape.number(self.port[index])
        self.unseen_count, self.kept_count = tape.number(self.unseen_count), tape.number(self.kept_count)
        self.pile_top, self.pile_count = tape.number(self.pile_top), tape.number(self.pile_count)
        for index in range(self.atlas.kinds):
            self.unseen[index] = tape.number(self.unseen[index])
        for index in range(self.pile_top, self.pile_top + self.pile_count):
            self.pile[index % codes.MAX_CARDS] = tape.number(self.pile[index % codes.MAX_CARDS])
        for index in range(self.kept_count):
            self.kept[index] = tape.number(self.kept[index])
