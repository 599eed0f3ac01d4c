"""Plays a record with gaps on a looser game, whose positions hold little more than whose turn it is.

The engine still says what comes next. But the hands, the blocks, the order of the pile and, between turns, the tokens
are kept out of its state, as facts. Each event says what it needs of those, and what it makes of them.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.changes import change_of
from dicecourt.core.engine.facts import FALSE, TRUE, AnyOf, Choice, Facts, Need, OneOf
from dicecourt.core.engine.positions import members_of, set_of
from dicecourt.core.engine.unseen import Evidence, Gaps, Unseen, Way
from dicecourt.games.ireland import codes, faults
from dicecourt.games.ireland.changes import IrelandChanges
from dicecourt.games.ireland.hands import Hands, enters_at, exits_at, holds, is_out, keep_only
from dicecourt.games.ireland.rules import Atlas, IrelandState, legal_routes
from dicecourt.support import bitsets
from dicecourt.support.errors import RuleError

_ANY_BLOCK_OF = {-40: codes.CLEAR, -41: codes.REMOVE}  # gaps that only a missed turn has, with their verbs
_NEVER_EMPTY = codes.MAX_TOWNS  # the size of every hand, so that the engine lets nobody win


def has_block(square: int) -> Hashable:
    return "block", square


class Memory(NamedTuple):
    placed_in: tuple[int, ...]  # for each token, the turn at whose end it left the state
    draws: int = 0  # of Chance cards
    liftable: frozenset[tuple[int, int]] = frozenset()  # squares of this move, with the literal of a block there then


class LooseGame(Unseen):
    changes: IrelandChanges

    def __init__(self, facts: Facts, changes: IrelandChanges, gap_codes: Mapping[int, range], gaps: Gaps) -> None:
        super().__init__(facts, changes, gap_codes)
        self._board = changes.notation.board
        self._has_sizes = gaps.has_deal
        self._written = Counter(code for event in gaps.events for code in event[1:])
        self._stand_ins: list[list[int]] = [[] for _ in range(codes.MAX_PLAYERS)]
        self._hands: Hands | None = None
        is_unsure = any(event[0] in (constants.UNKNOWN_DRAW, constants.UNKNOWN_TURN) for event in gaps.events)
        may_draw_amiss = any(codes.verb_of(code) == codes.DRAW for code in gaps.may_force)
        self._hides_pile = is_unsure and not gaps.has_seed and not may_draw_amiss
        self._goes_back = self._board.has_step(codes.DO_BACK)
        self._flips: dict[tuple[int, bool], OneOf] = {}
        self._beside: dict[tuple[int, ...], AnyOf] = {}

    @property
    def hands(self) -> Hands:
        assert self._hands is not None
        return self._hands

    # The set-up, which is played as it is until the cards have been dealt.

    def start(self, opening: IrelandState) -> Way:
        self._atlas = opening.atlas
        seen = Counter(opening.known_pile())
        seen.update(kind for seat in range(opening.players) for kind in opening.kept_by(seat) + opening.aside_of(seat))
        self._unseen_cards = [card.count - seen[kind] for kind, card in enumerate(self._board.chance)]
        return Way(opening) if opening.is_dealing() else self._loosened(Way(opening))

    def _loosened(self, way: Way) -> Way:
        state = way.state.clone()
        self._hands = Hands(self.facts, state, self._stand_ins[: state.players], self._has_sizes)
        for square in state.blocked_squares():
            self.facts.declare(has_block(square), TRUE)
        lifts = [code - codes.LIFT for code in state.legal_codes() if state.step == codes.LIFTING and code]
        state.blindfold()
        self._reset_hands(state)
        return way._replace(
            state=state, memory=Memory((0,) * state.players, 0, frozenset((each, TRUE) for each in lifts))
        )

    def _reset_hands(self, state: IrelandState) -> None:
        """With the ports for a hand, `visited` and `returned` will list every town at which a token arrives."""
        for seat in range(state.players):
            state.set_towns(seat, self._atlas.ports, _NEVER_EMPTY, 0, 0)

    def _dealt(self, way: Way, code: int) -> list[Way]:
        if code == constants.UNKNOWN_CARD:  # one that nobody is said to hold stands in, so that the rest can be checked
            code = min(way.state.legal_codes(), key=self._written.__getitem__)
            self._written[code] += 1
            self._stand_ins[way.state.seat].append(codes.argument_of(code))
        return [each if each.state.is_dealing() else self._loosened(each) for each in super().play(way, code)]

    # Taking the facts out of the engine's state.

    def after(self, way: Way, action: Callable[[IrelandState], object], keeps_card: bool = False) -> list[Way]:
        before, memory, needs = way.state, way.memory, list(way.needs)
        if memory is None:
            return super().after(way, action)
        state = before.clone()
        if self._hides_pile and not keeps_card:  # I11. This waits, since a change may keep the card just drawn
            first = memory.draws + state.unseen_count
            needs += [(Choice(("pile", first + at), kind), True) for at, kind in enumerate(state.known_pile())]
            state.forget_pile()
        if action(state) is False:
            return []
        state.blindfold()
        if state.turn_step() != codes.LIFTING:
            memory = memory._replace(liftable=frozenset())
        if state.turn_step() not in (codes.MOVING, codes.LIFTING) and not self._goes_back:
            state.forget_move()
        if state.turns != before.turns or state.setting_up != before.setting_up:
            memory = self._lift_tokens(state, memory, -1 if before.setting_up else before.turns, needs)
        arrivals = [one | other for one, other in zip(state.visited, state.returned, strict=True)]
        self._reset_hands(state)
        way = way._replace(state=state, memory=memory, needs=tuple(needs))
        return self._arrived(way, arrivals) if any(arrivals) else [way]

    def _lift_tokens(self, state: IrelandState, memory: Memory, turn: int, needs: list[Need]) -> Memory:
        placed_in = list(memory.placed_in)
        for seat, square in enumerate(state.token[: state.players]):
            if square != codes.NOWHERE:
                needs.append((Choice(("token", seat, turn), square), True))
                placed_in[seat] = turn
                state.set_token(seat, codes.NOWHERE, state.waited[seat])
        return memory._replace(placed_in=tuple(placed_in))

    def _with_tokens(self, way: Way, seats: Iterable[int]) -> list[Way]:
        """Return a way for each set of squares that these tokens may be on."""
        ways = [way]
        for seat in seats:
            if way.state.token[seat] == codes.NOWHERE and not way.state.setting_up:
                name = "token", seat, way.memory.placed_in[seat]
                lifted = [fact.value for fact, _ in way.needs if isinstance(fact, Choice) and fact.name == name]
                ways = [
                    _placing(each, seat, Choice(name, at)) for each in ways for at in lifted or self.facts.values(name)
                ]
        return ways

    def _arrived(self, way: Way, arrivals: list[int]) -> list[Way]:  # I14
        """Return the way in which the game goes on, and one for each exit at which it may have been won."""
        wins = []
        sets = list(way.sets)
        goes_on: list[Need] = []
        for seat, towns in enumerate(arrivals):
            cards = members_of(towns & self._atlas.town_cards)
            sets += [(holds(seat, town), False) for town in cards]
            for port in members_of(towns & self._atlas.ports):
                won = way.state.clone()
                won.set_progress(won.seat, won.previous_seat, won.turns, True, seat)
                # One event may change a hand too. Such an event is given the benefit of the doubt.
                changed = {fact: value for fact, value in sets if fact[:2] == ("holds", seat)}  # type: ignore[index]
                needs = [self.hands.stops_at(seat, port)]
                if changed:
                    others = [holds(seat, town) for town in self.hands.towns if holds(seat, town) not in changed]
                    needs = [(exits_at(seat, port), True), *[(fact, False) for fact in others]]
                if not any(changed.values()):
                    wins.append(way._replace(state=won, needs=(*way.needs, *needs)))
                    goes_on.append(self.hands.stops_at(seat, port, False))
        return [way._replace(needs=(*way.needs, *goes_on), sets=tuple(sets)), *wins]

    def _push(self, way: Way, code: int, needs: Sequence[Need] = (), sets: Sequence[Need] = ()) -> list[Way]:
        way = way._replace(needs=(*way.needs, *needs), sets=(*way.sets, *sets), played=(code,))
        return self.after(way, lambda state: state.push(code))

    # Events.

    def settled(self, way: Way) -> list[Way]:
        """A card's step is skipped if there is no Town card for it to take or give."""
        state = way.state
        if state.over or state.step not in (codes.OBEYING, codes.DRAWING_TOWN):
            return [way]
        if state.card_verb() == codes.DO_TAKE:
            needs = [(self.hands.has_card[state.whom(state.seat)], False)]
        elif state.card_verb() == codes.DO_GIVE and state.passed_on == codes.NOWHERE:
            needs = [(is_out(town), True) for town in self.hands.towns]
        else:
            return [way]
        skipped = self.after(way._replace(needs=(*way.needs, *needs)), lambda state: state.next_step())
        return [way, *[new for each in skipped for new in self.settled(each)]]

    def passed(self, way: Way) -> list[Way]:
        state = way.state
        needs: list[Need] = []
        if state.over or state.chance or state.setting_up or state.step in (codes.MOVING, codes.PUTTING_BLOCK):
            return []
        if codes.is_card_step(state.step):
            if state.may_decline_card():
                needs = [(self.hands.has_card[state.seat], True)] if state.card_verb() == codes.DO_TAKE else []
            elif state.step == codes.GOING_FORWARD:
                needs = [(has_block(each), True) for each in self._board.squares[state.token[state.seat]].neighbours]
            elif state.card_verb() != codes.DO_BACK or not state.allows(codes.PASS):
                return []
        return [each._replace(played=way.played) for each in self._push(way, codes.PASS, needs)]

    def play(self, way: Way, code: int) -> list[Way]:
        state = way.state
        if way.memory is None:
            return self._dealt(way, code)
        verb = _ANY_BLOCK_OF.get(code) or codes.verb_of(self.gap_codes[code][0] if code in self.gap_codes else code)
        argument = codes.argument_of(code) if code >= 0 else None
        if not state.offers(verb):
            return []
        if verb == codes.MOVE and codes.is_move(state.step):
            return [new for each in self._with_tokens(way, [state.seat]) for new in self._moves(each, argument)]
        if verb == codes.WAIT:
            return [new for each in self._with_tokens(way, [state.seat]) for new in self._waits(each)]
        if verb in (codes.LIFT, codes.CLEAR, codes.REMOVE):
            return self._pick_ups(way, verb, argument)
        if verb == codes.BLOCK and argument is None:
            return self._flipped(way, verb, lambda state: state.push(state.nth_legal(0)))
        if code < 0:
            return super().play(way, code)
        return self._others(way, code)

    def _others(self, way: Way, code: int) -> list[Way]:
        state = way.state
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        if verb == codes.ENTER:  # I5
            if not codes.is_in(self._atlas.ports, argument):
                return []
            state = state.clone()
            state.set_ports(state.seat, argument, argument)
            return self._push(way._replace(state=state), code, [(enters_at(state.seat, argument), True)])
        seat, town = codes.holder_in(argument), codes.town_in(argument)
        if verb == codes.TAKE:
            if seat != state.whom(state.seat) or not bitsets.has(self._atlas.town_cards, town):
                return []
            return self._push(
                way, code, [(holds(seat, town), True)], [(holds(seat, town), False), (is_out(town), False)]
            )
        if verb == codes.DRAW and self._hides_pile:
            ways = self.after(way, lambda _: None)  # which forgets the pile
            need = Choice(("pile", way.memory.draws), argument), True
            way = ways[0]._replace(needs=(*ways[0].needs, need), memory=way.memory._replace(draws=way.memory.draws + 1))
        if not way.state.allows(code):
            return []
        if verb == codes.BLOCK:  # I4
            return self._push(way, code, [(has_block(argument), False)], [(has_block(argument), True)])
        if verb == codes.GIVE:
            return self._push(way, code, [(is_out(town), False)], [(holds(seat, town), True), (is_out(town), True)])
        if verb in (codes.DRAW, codes.USE):
            return [new for each in self._for_card(way, argument) for new in self._push(each, code)]
        return self._push(way, code)

    def _for_card(self, way: Way, kind: int) -> list[Way]:
        """Put back the tokens whose squares a card may ask for."""
        steps = self._board.plans[kind].steps
        asks = any(each.verb == codes.DO_SWAP or (each.argument < 0 and each.whom != codes.ME) for each in steps)
        return self._with_tokens(way, range(way.state.players) if asks else [way.state.seat])

    def _moves(self, way: Way, end: int | None) -> Iterator[Way]:  # I7 to I9
        state = way.state
        count, _, blocks_bar, has_waited = state.move_terms()
        routes = _routes(self._atlas, state.token[state.seat], count)
        for square in routes if end is None else [end]:
            moved: list[Way] = []
            for route in routes.get(square, ()):
                for needs in self._terms(route, state.seat, count, blocks_bar, has_waited):
                    moved = moved or self._push(way, codes.MOVE + square)
                    liftable = frozenset() if blocks_bar else self._blocks_on(route[1:])
                    for each in moved:
                        memory = each.memory._replace(liftable=frozenset() if each.state.over else liftable)
                        yield each._replace(needs=(*needs, *each.needs), memory=memory)

    def _terms(
        self, route: tuple[int, ...], seat: int, count: int, blocks_bar: bool, has_waited: bool
    ) -> list[list[Need]]:
        """Return what a route needs: a list for each reason that it may have to end where it does."""
        towns, end = self._atlas.towns, route[-1]
        neighbours = self._board.squares[end].neighbours
        reasons: list[list[Need]] = [[]]
        if len(route) <= count and len(neighbours) > 1:
            reasons = [[self.hands.stops_at(seat, end)]] if end < towns else []
            if blocks_bar:
                beside = self._any_block(tuple(each for each in neighbours if each not in route))
                reasons += [[(beside, True)]] if self.facts.literal(beside) != FALSE else []
        if not reasons:
            return []
        passed = [self.hands.stops_at(seat, square, False) for square in route[1:-1] if square < towns]
        if blocks_bar:
            passed += [(has_block(square), False) for square in route[1 + has_waited :] if square >= towns]
        return [reason + passed for reason in reasons]

    def _any_block(self, squares: tuple[int, ...]) -> AnyOf:
        if squares not in self._beside:
            self._beside[squares] = AnyOf([(has_block(square), True) for square in squares])
        return self._beside[squares]

    def _blocks_on(self, squares: Iterable[int]) -> frozenset[tuple[int, int]]:
        pairs = ((square, self.facts.literal(has_block(square))) for square in squares)
        return frozenset(pair for pair in pairs if pair[1] != FALSE)

    def _waits(self, way: Way) -> list[Way]:  # I9
        state = way.state
        _, _, blocks_bar, has_waited = state.move_terms()
        beside = self._any_block(self._board.squares[state.token[state.seat]].neighbours)
        return self._push(way, codes.WAIT, [(beside, True)]) if blocks_bar and not has_waited else []

    def _pick_ups(self, way: Way, verb: int, square: int | None) -> list[Way]:  # I10, I13
        if not way.state.block_count:
            return []
        if square is None:
            return self._flipped(
                way, verb, lambda state: _with_block(state, self._atlas.towns).push(verb + self._atlas.towns)
            )
        if verb == codes.LIFT:
            was_there = dict(way.memory.liftable).get(square, FALSE)
            memory = way.memory._replace(liftable=way.memory.liftable - {(square, was_there)})
            way = way._replace(memory=memory, needs=(*way.needs, (was_there, True)))
        return self.after(
            _taking_block(way, square, verb), lambda state: _with_block(state, square).push(verb + square)
        )

    def _flipped(self, way: Way, verb: int, action: Callable[[IrelandState], object]) -> list[Way]:
        """Play an event that puts down or picks up some block. Which one is left to the solver."""
        is_placed = verb == codes.BLOCK
        key = verb, is_placed and way.state.blocks_go_anywhere()
        if key not in self._flips:
            squares = range(self._atlas.towns, self._atlas.squares)
            options = way.state.legal_codes() if is_placed else [verb + square for square in squares]
            self._flips[key] = OneOf({has_block(codes.argument_of(code)): code for code in options}, is_placed)
        return self.after(way._replace(flips=self._flips[key]), action)

    def force(self, way: Way, seat: int, code: int) -> list[Way]:
        if way.memory is None:
            return super().force(way, seat, code)
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        way = way._replace(played=(code,))
        if verb in (codes.LIFT, codes.CLEAR):
            if not way.state.block_count or argument < self._atlas.towns or way.state.step == codes.PUTTING_BLOCK:
                return []
            return self.after(
                _taking_block(way, argument, verb), lambda state: _with_block(state, argument).force(seat, code)
            )
        if verb == codes.BLOCK:
            way = way._replace(needs=(*way.needs, (has_block(argument), False)), sets=((has_block(argument), True),))
        ways = self._for_card(way, argument) if verb == codes.DRAW else [way]
        forced = [new for each in ways for new in super(LooseGame, self).force(each, seat, code)]
        if verb == codes.MOVE:  # it has no route, so any block may have been on it
            liftable = self._blocks_on(range(self._atlas.towns, self._atlas.squares))
            forced = [each._replace(memory=each.memory._replace(liftable=liftable)) for each in forced]
        return forced

    def change(self, way: Way, seat: int, code: int) -> list[Way]:
        if way.memory is None:
            return []
        verb, player, argument = change = change_of(code)

        def make(state: IrelandState) -> None:
            self.changes.make_way(state, seat, change)
            if verb in ("give", "take"):
                self.changes.check_has_card(state, argument)
            else:
                self.changes.make(_with_block(state, argument) if verb == "remove" else state, seat, code)

        needs: list[Need] = []
        sets: list[Need] = []
        if verb in ("give", "take"):
            is_given = verb == "give"
            needs = [(holds(each, argument), not is_given) for each in (self.hands.seats if is_given else [player])]
            sets = [(holds(player, argument), is_given), (is_out(argument), is_given)]
        elif verb in ("add", "remove"):
            if verb == "remove" and not way.state.block_count:
                return []
            needs, sets = [(has_block(argument), verb == "remove")], [(has_block(argument), verb == "add")]
        way = way._replace(needs=(*way.needs, *needs), sets=(*way.sets, *sets))
        ways = self._with_tokens(way, self.hands.seats if verb in ("swap", "use") else [])
        return [new for each in ways for new in self.after(each, make, keeps_card=True)]

    def anything(self, way: Way) -> list[int]:
        state = way.state
        if state.step == codes.DRAWING:
            self.is_partial |= self._board.has_step(codes.DO_OTHER)
            return [constants.UNKNOWN_DRAW]
        if state.step == codes.PUTTING_BLOCK:
            return [constants.UNKNOWN_BLOCK]
        if state.step == codes.LIFTING:  # in any one order, since the blocks are alike
            return [codes.LIFT + square for square, _ in sorted(way.memory.liftable)]
        gaps = [gap for gap, verb in _ANY_BLOCK_OF.items() if state.offers(verb)]
        if codes.is_move(state.step):
            return [constants.UNKNOWN_MOVE, codes.WAIT, *gaps]
        if state.offers(codes.TAKE):
            return [codes.TAKE + codes.holding(state.whom(state.seat), town) for town in self.hands.towns]
        return super().anything(way) + gaps

    def options(self, state: IrelandState) -> list[int]:
        if state.step == codes.ENTERING:
            return [codes.ENTER + port for port in members_of(self._atlas.ports)]
        if codes.is_move(state.step):
            ends = _routes(self._atlas, state.token[state.seat], state.move_terms()[0])
            return [*state.legal_codes(), codes.WAIT, *[codes.MOVE + end for end in ends]]
        return state.legal_codes()

    def rule_of(self, code: int) -> str:
        return faults.rule_of(code)

    def is_hidden(self, fact: Hashable) -> bool:
        return not isinstance(fact, Choice)

    # Once every event has been played.

    def close(self) -> None:  # I11: the unseen cards come first
        for kind, count in enumerate(self._unseen_cards if self._hides_pile else []):
            places = [self.facts.values(("pile", place)) for place in range(sum(self._unseen_cards))]
            self.facts.at_most(count, [values[kind] for values in places if kind in values])

    def guess(self, rng: random.Random | None) -> None:
        if self._hands:
            self._hands.guess(rng)

    def deal(self, seat: int, played: tuple[int, ...]) -> tuple[int, ...]:
        return self._hands.deal(seat, codes.verb_of(played[0])) if self._hands and self._hands.is_hidden else played

    def contradiction(
        self, ways: Sequence[Sequence[tuple[Need, int]]], rule: str, evidence: Evidence
    ) -> RuleError | None:
        return self._hands.contradiction(ways, rule, evidence) if self._hands and self._hands.is_hidden else None

    def reworded(self, error: RuleError, state: IrelandState, seat: int, code: int) -> RuleError:
        if not self._hands or (state.setting_up and state.step != codes.ENTERING):
            return error
        if state.step == codes.ENTERING:
            is_guess = seat == state.seat and state.offers(code) and not self._hands.has_seen_ports(seat)
            return RuleError("I5", f"{error.word} is not a port", error.word) if is_guess else error
        if not codes.is_move(state.step) or self._hands.is_seen(state.seat):
            return error
        onlooker = state.clone()
        onlooker.set_towns(state.seat, 0, _NEVER_EMPTY, 0, 0)
        if seat == state.seat and onlooker.allows(code):
            return error
        error = faults.Refusal(onlooker, self.changes.notation, seat, code).fault()
        sooner = (
            f", or sooner at a town whose card {state.names[state.seat]} holds" if " ends on " in error.message else ""
        )
        return RuleError(error.rule, error.message + sooner, error.word)

    def deduce(self) -> list[str]:
        if not self._hands:
            return ["the deal is not complete"] if any(self._stand_ins) else []
        return self._hands.deduce() if self._hands.is_hidden else []

    def shown(self, state: IrelandState) -> IrelandState:
        if self._hands:
            return self._hands.shown(state) if self._hands.is_hidden else state
        shown = state.clone()
        for seat in range(state.players):
            ports = Counter([state.entry[seat], state.exit[seat]]) - Counter(self._stand_ins[seat])
            keep_only(shown, seat, ~set_of(self._stand_ins[seat]), list(ports.elements()))
        return shown


@lru_cache(4096)
def _routes(atlas: Atlas, origin: int, count: int) -> dict[int, list[tuple[int, ...]]]:
    """Return every route of this count or fewer steps over an empty board, by its end."""
    found = defaultdict(list)
    routes = [
        route
        for steps in range(count)
        for route in legal_routes(atlas.board.squares, (origin,), steps + 1, (), (), False)
    ]
    for route in dict.fromkeys(routes):
        found[route[-1]].append(route)
    return dict(found)


def _placing(way: Way, seat: int, place: Choice) -> Way:
    state = way.state.clone()
    state.set_token(seat, place.value, state.waited[seat])
    return way._replace(state=state, needs=(*way.needs, (place, True)))


def _taking_block(way: Way, square: int, verb: int) -> Way:
    block = has_block(square)
    return way._replace(needs=(*way.needs, (block, True)), sets=(*way.sets, (block, False)), played=(verb + square,))


def _with_block(state: IrelandState, square: int) -> IrelandState:
    state.reveal_block(square)
    return state
