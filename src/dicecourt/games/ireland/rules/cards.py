"""The cards: who holds which, what everyone knows of them, and the Chance pile."""

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import StateCodec
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.support import bitsets, native


def nth_town(towns: int, index: int) -> int:
    for _ in range(index):
        towns = bitsets.after_first(towns)
    return bitsets.first(towns)


class Cards:
    """Until its token has entered, a seat's `entry` and `exit` are its two ports in the order dealt.

    Only `hand`, `entry` and `exit` hold secrets.
    """

    def __init__(self, atlas: Atlas, players: int) -> None:
        self._allocate()
        self.atlas, self.players = atlas, players
        for seat in range(codes.MAX_PLAYERS):
            self.entry[seat] = self.exit[seat] = codes.NOWHERE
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
            self.entry = native.zeros(codes.MAX_PLAYERS)
            self.exit = native.zeros(codes.MAX_PLAYERS)
            self.unseen = native.zeros(codes.MAX_KINDS)  # how many of each kind have never been drawn
            self.pile = native.zeros(codes.MAX_CARDS)  # a ring of the seen cards, which lie under the unseen ones
            self.kept = native.zeros(codes.MAX_CARDS)  # the kinds of those kept, oldest first
            self.keeper = native.zeros(codes.MAX_CARDS)  # and who holds each
            self.keeping = native.zeros(codes.MAX_PLAYERS)

    # Town and Entry/Exit cards.

    def towns_in_deck(self) -> int:
        towns = self.atlas.town_cards
        for seat in range(self.players):
            towns = bitsets.without(towns, bitsets.union(self.hand[seat], self.returned[seat]))
        return towns

    def copies_in_deck(self, port: int) -> int:
        """Of the two Entry/Exit cards that each port has (I2)."""
        copies = 2 * codes.is_in(self.atlas.ports, port)
        for seat in range(self.players):
            copies -= (self.entry[seat] == port) + (self.exit[seat] == port)
        return copies

    def pick_town(self, source: RandomSource, towns: int) -> int:
        return nth_town(towns, source.below(constants.CARD_STREAM, bitsets.size(towns)))

    def pick_port(self, source: RandomSource) -> int:
        ports, in_deck = self.atlas.ports, 2 * bitsets.size(self.atlas.ports)
        for seat in range(self.players):
            in_deck -= (self.entry[seat] != codes.NOWHERE) + (self.exit[seat] != codes.NOWHERE)
        index = source.below(constants.CARD_STREAM, in_deck)
        while index >= self.copies_in_deck(bitsets.first(ports)):
            index -= self.copies_in_deck(bitsets.first(ports))
            ports = bitsets.after_first(ports)
        return bitsets.first(ports)

    def deal_town(self, seat: int, town: int) -> None:
        self.hand[seat] = bitsets.plus(self.hand[seat], town)
        self.hand_size[seat] += 1

    def deal_port(self, seat: int, port: int) -> None:
        if self.entry[seat] == codes.NOWHERE:
            self.entry[seat] = port
        else:
            self.exit[seat] = port

    def hand_back(self, seat: int, town: int) -> None:
        self.hand[seat] = bitsets.minus(self.hand[seat], town)
        self.hand_size[seat] -= 1
        self.returned[seat] = bitsets.plus(self.returned[seat], town)

    def note_visits(self, seat: int, towns: int) -> None:
        self.visited[seat] = bitsets.union(self.visited[seat], bitsets.common(towns, self.atlas.town_cards))

    def stops(self, seat: int) -> int:
        """The towns that end this seat's move (I7a)."""
        return self.hand[seat] if self.hand_size[seat] else bitsets.only(self.exit[seat])

    # The Chance pile (I11, I13).

    def could_be_top(self, kind: int) -> bool:
        if self.unseen_count:
            return self.unseen[kind] > 0
        return self.pile_count > 0 and self.pile[self.pile_top] == kind

    def pick_chance(self, source: RandomSource) -> int:
        if not self.unseen_count:
            return self.pile[self.pile_top]
        index, kind = source.below(constants.CARD_STREAM, self.unseen_count), 0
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
            self.kept[self.kept_count], self.keeper[self.kept_count] = kind, seat
            self.kept_count += 1
            self.keeping[seat] += 1
        else:
            self._put_under(kind)

    def play_kept(self, seat: int) -> None:
        oldest = 0
        while self.keeper[oldest] != seat:
            oldest += 1
        self._put_under(self.kept[oldest])
        self.kept_count -= 1
        self.keeping[seat] -= 1
        for index in range(oldest, self.kept_count):
            self.kept[index], self.keeper[index] = self.kept[index + 1], self.keeper[index + 1]

    def _put_under(self, kind: int) -> None:
        self.pile[(self.pile_top + self.pile_count) % codes.MAX_CARDS] = kind
        self.pile_count += 1

    def known_pile(self) -> list[int]:
        return [self.pile[(self.pile_top + index) % codes.MAX_CARDS] for index in range(self.pile_count)]

    def kept_by(self, seat: int) -> list[int]:
        return [self.kept[index] for index in range(self.kept_count) if self.keeper[index] == seat]

    # Secrets.

    def hide(self, seat: int, entered: bool) -> None:
        """Forget one opponent's secrets."""
        self.hand[seat] = 0
        if not entered:
            self.entry[seat] = codes.NOWHERE
        if self.hand_size[seat]:  # I14: the exit is shown with the last card
            self.exit[seat] = codes.NOWHERE

    def redeal(self, source: RandomSource) -> None:
        """Deal the forgotten cards again, giving nobody a town that their token has entered."""
        for seat in range(self.players):
            if self.entry[seat] == codes.NOWHERE:
                self.entry[seat] = self.pick_port(source)
            if self.exit[seat] == codes.NOWHERE:
                self.exit[seat] = self.pick_port(source)
        self.open_seats = 0
        for seat in range(self.players):
            if not self.hand[seat]:
                self.open_seats = bitsets.plus(self.open_seats, seat)
        for card in range(codes.MAX_TOWNS):  # a card each in turn, so that no seat has first pick of them all
            dealt = False
            for seat in range(self.players):
                if bitsets.has(self.open_seats, seat) and card < self.hand_size[seat]:
                    self.asked = bitsets.only(seat)
                    dealt = self._deal_hidden(source, seat)
            if not dealt:
                return

    def _deal_hidden(self, source: RandomSource, seat: int) -> bool:
        towns = bitsets.without(self.towns_in_deck(), self.visited[seat])
        if towns:
            self.hand[seat] = bitsets.plus(self.hand[seat], self.pick_town(source, towns))
            return True
        # Nothing left in the deck will do, so take a card from a seat that can be dealt another.
        for other in range(self.players):
            towns = bitsets.without(self.hand[other], self.visited[seat])
            if towns and bitsets.has(self.open_seats, other) and not bitsets.has(self.asked, other):
                self.asked = bitsets.plus(self.asked, other)
                if self._deal_hidden(source, other):
                    taken = self.pick_town(source, bitsets.common(towns, self.hand[other]))
                    self.hand[other] = bitsets.minus(self.hand[other], taken)
                    self.hand[seat] = bitsets.plus(self.hand[seat], taken)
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
        self.entry[:] = other.entry
        self.exit[:] = other.exit
        self.unseen[:] = other.unseen
        if other.pile_count:
            self.pile[:] = other.pile
        for index in range(other.kept_count):
            self.kept[index], self.keeper[index] = other.kept[index], other.keeper[index]
        self.keeping[:] = other.keeping

    def transfer(self, codec: StateCodec) -> None:
        for seat in range(self.players):
            self.hand[seat], self.hand_size[seat] = codec.bits(self.hand[seat]), codec.number(self.hand_size[seat])
            self.returned[seat], self.visited[seat] = codec.bits(self.returned[seat]), codec.bits(self.visited[seat])
            self.keeping[seat] = codec.number(self.keeping[seat])
            self.entry[seat], self.exit[seat] = codec.number(self.entry[seat]), codec.number(self.exit[seat])
        self.unseen_count, self.kept_count = codec.number(self.unseen_count), codec.number(self.kept_count)
        self.pile_top, self.pile_count = codec.number(self.pile_top), codec.number(self.pile_count)
        for index in range(self.atlas.kinds):
            self.unseen[index] = codec.number(self.unseen[index])
        for index in range(self.pile_top, self.pile_top + self.pile_count):
            self.pile[index % codes.MAX_CARDS] = codec.number(self.pile[index % codes.MAX_CARDS])
        for index in range(self.kept_count):
            self.kept[index], self.keeper[index] = codec.number(self.kept[index]), codec.number(self.keeper[index])
