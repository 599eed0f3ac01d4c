"""Plays a record with gaps on a looser game, whose positions hold little more than whose turn it is.

The engine still says what comes next. But the hands, the blocks, the order of the pile and, between turns, the tokens
are kept out of its state, as facts. Each event says what it needs of those, and what it makes of them.
"""

import operator
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dicecourt.core.engine import constants
from dicecourt.core.engine.changes import change_of
from dicecourt.core.engine.facts import FALSE, TRUE, AnyOf, Choice, Facts, Moves, Need, OneOf, Undecided
from dicecourt.core.engine.positions import members_of, set_of
from dicecourt.core.engine.unseen import Evidence, Gaps, Unseen, Way
from dicecourt.games.ireland import codes, faults
from dicecourt.games.ireland.cards import Step
from dicecourt.games.ireland.changes import IrelandChanges
from dicecourt.games.ireland.hands import Hands, enters_at, exits_at, holds, is_out, keep_only
from dicecourt.games.ireland.rules import Atlas, IrelandState, legal_routes
from dicecourt.support import bitsets
from dicecourt.support.errors import RuleError

_ANY_BLOCK_OF = {-40: codes.CLEAR, -41: codes.REMOVE}  # gaps that only a missed turn has, with their verbs
_ANY_MOVE = -42  # in a missed turn, a move with any lifts that follow it
_MAX_PLACINGS = 20_000
_NEVER_EMPTY = codes.MAX_TOWNS  # the size of every hand, so that the engine lets nobody win


def has_block(square: int) -> Hashable:
    return "block", square


class Place(NamedTuple):
    """The name of the choice of a token's square, as it leaves the state."""

    seat: int
    turn: int
    number: int  # within the turn


class Memory(Struct, frozen=True, gc=False):
    places: tuple[Place | None, ...]  # for each token, where it was when it last left the state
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
        self._tokens_read = [_tokens_read(plan.steps) for plan in self._board.plans]
        firsts = [event[0] for event in gaps.events]
        gives = max((sum(step.verb == codes.DO_GIVE for step in plan.steps) for plan in self._board.plans), default=0)
        self._most_given = gives * firsts.count(constants.UNKNOWN_TURN)
        self._most_given += sum(code >= constants.FIRST_CHANGE and change_of(code).verb == "give" for code in firsts)
        self._missed_turn: int | None = None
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
        return replace(
            way, state=state, memory=Memory((None,) * state.players, 0, frozenset((each, TRUE) for each in lifts))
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
        if not keeps_card:  # this has waited, since a change may keep the card just drawn
            self._forget_pile(state, memory, needs)
        if action(state) is False:
            return []
        state.blindfold()
        step = state.turn_step()
        if memory.liftable and step != codes.LIFTING:
            memory = replace(memory, liftable=frozenset())
        if step not in (codes.MOVING, codes.LIFTING) and not self._may_go_back(state):
            state.forget_move()
        is_over = state.turns != before.turns or state.setting_up != before.setting_up
        if before.turns == self._missed_turn and not state.holds_turn:  # it has very many ways, which must join early
            self._forget_pile(state, memory, needs)
            if state.step == codes.TURN_END:
                state.set_turn(codes.TURN_END, 0, codes.NOBODY)
                state.set_card_step(0, codes.NOBODY, codes.NOWHERE, codes.NOWHERE)
            is_over |= not self._needs_tokens(state)
        if is_over:
            memory = self._lift_tokens(state, memory, -1 if before.setting_up else before.turns, needs)
        arrivals = list(map(operator.or_, state.visited, state.returned))
        if any(arrivals) or state.hand != before.hand or state.hand_size != before.hand_size:
            self._reset_hands(state)
        way = replace(way, state=state, memory=memory, needs=tuple(needs))
        return self._arrived(way, arrivals) if any(arrivals) else [way]

    def _forget_pile(self, state: IrelandState, memory: Memory, needs: list[Need]) -> None:  # I11
        """The pile is one long row of choices. A card that goes under it is needed at the row's end."""
        if self._hides_pile and (cards := state.known_pile()):
            first = memory.draws + state.unseen_count
            needs += [(Choice(("pile", first + at), kind), True) for at, kind in enumerate(cards)]
            state.forget_pile()

    def _may_go_back(self, state: IrelandState) -> bool:
        if not self._goes_back or not state.is_obeying():
            return self._goes_back and state.step == codes.DRAWING
        return any(step.verb == codes.DO_BACK for step in self._board.plans[state.card].steps)

    def _needs_tokens(self, state: IrelandState) -> bool:
        if state.is_obeying():
            return bool(self._tokens_read[state.card])
        return state.step == codes.LIFTING or self._may_go_back(state)

    def _lift_tokens(self, state: IrelandState, memory: Memory, turn: int, needs: list[Need]) -> Memory:
        places = list(memory.places)
        for seat, square in enumerate(state.token[: state.players]):
            if square != codes.NOWHERE:
                last = places[seat]
                places[seat] = Place(seat, turn, last.number + 1 if last and last.turn == turn else 0)
                needs.append((Choice(places[seat], square), True))
                state.set_token(seat, codes.NOWHERE, state.waited[seat])
        return replace(memory, places=tuple(places))

    def _with_tokens(self, way: Way, seats: Iterable[int]) -> list[Way]:
        """Return a way for each set of squares that these tokens may be on."""
        ways = [way]
        for seat in seats:
            if way.state.token[seat] == codes.NOWHERE and not way.state.setting_up:
                place = way.memory.places[seat]
                lifted = [fact.value for fact, _ in way.needs if isinstance(fact, Choice) and fact.name == place]
                squares = lifted or list(self.facts.values(place))
                if way.state.step == codes.DRAWING and seat == way.state.seat:  # I11
                    squares = [square for square in squares if self._board.squares[square].colour == codes.BLUE]
                if len(ways) * len(squares) > _MAX_PLACINGS:
                    raise Undecided("a card depends on too many tokens whose squares were not seen")
                ways = [_placing(each, seat, Choice(place, square)) for each in ways for square in squares]
        return ways

    def _arrived(self, way: Way, arrivals: list[int]) -> list[Way]:  # I14
        """Return the way in which the game goes on, and one for each exit at which it may have been won."""
        wins = []
        sets = list(way.sets)
        goes_on: list[Need] = []
        for seat, towns in enumerate(arrivals):
            if not towns:
                continue
            cards = members_of(towns & self._atlas.town_cards)
            sets += [(holds(seat, town), False) for town in cards]
            for port in members_of(towns & self._atlas.ports):
                won = way.state.clone()
                won.set_token(seat, codes.NOWHERE, 0)  # so that all its wins are one position
                won.forget_move()
                won.set_progress(won.seat, won.previous_seat, won.turns, True, seat)
                # One event may change a hand too. Such an event is given the benefit of the doubt.
                changed = {fact: value for fact, value in sets if fact[:2] == ("holds", seat)}  # type: ignore[index]
                needs = [self.hands.stops_at(seat, port)]
                if changed:
                    others = [holds(seat, town) for town in self.hands.towns if holds(seat, town) not in changed]
                    needs = [(exits_at(seat, port), True), *[(fact, False) for fact in others]]
                if not any(changed.values()):
                    wins.append(replace(way, state=won, needs=(*way.needs, *needs)))
                    goes_on.append(self.hands.stops_at(seat, port, False))
        return [replace(way, needs=(*way.needs, *goes_on), sets=tuple(sets)), *wins]

    def _push(self, way: Way, code: int, needs: Sequence[Need] = (), sets: Sequence[Need] = ()) -> list[Way]:
        way = replace(way, needs=(*way.needs, *needs), sets=(*way.sets, *sets), played=(code,))
        return self.after(way, lambda state: state.push(code))

    # Events.

    def offers(self, state: IrelandState, code: int) -> bool:
        return state.offers(code)  # the engine cannot list the moves of a token that is not in the state

    def settled(self, way: Way) -> list[Way]:
        """A card's step is skipped if there is no Town card for it to take or give."""
        state = way.state
        if state.over or state.step not in (codes.OBEYING, codes.DRAWING_TOWN):
            return [way]
        if state.card_verb() == codes.DO_TAKE:
            needs = [(self.hands.has_card[state.whom(state.seat)], False)]
        elif state.card_verb() == codes.DO_GIVE and state.passed_on == codes.NOWHERE and self._may_run_out():
            needs = [(is_out(town), True) for town in self.hands.towns]
        else:
            return [way]
        skipped = self.after(replace(way, needs=(*way.needs, *needs)), lambda state: state.next_step())
        return [way, *[new for each in skipped for new in self.settled(each)]]

    def _may_run_out(self) -> bool:
        """Say whether the deck of Town cards could be empty, by counting. The solver is slow to count."""
        return self.hands.most_dealt + self._most_given >= len(self.hands.towns)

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
        return [replace(each, played=way.played) for each in self._push(way, codes.PASS, needs)]

    def play(self, way: Way, code: int) -> list[Way]:
        state = way.state
        if way.memory is None:
            return self._dealt(way, code)
        if code == _ANY_MOVE:
            return [new for each in self._with_tokens(way, [state.seat]) for new in self._moves(each, None, True)]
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
            return self.after(replace(way, flips=self._placings(state)), lambda state: state.push(state.nth_legal(0)))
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
            return self._push(replace(way, state=state), code, [(enters_at(state.seat, argument), True)])
        seat, town = codes.holder_in(argument), codes.town_in(argument)
        if verb == codes.TAKE:
            if seat != state.whom(state.seat) or not bitsets.has(self._atlas.town_cards, town):
                return []
            return self._push(
                way, code, [(holds(seat, town), True)], [(holds(seat, town), False), (is_out(town), False)]
            )
        if verb == codes.DRAW and self._hides_pile:
            needs: list[Need] = [*way.needs, (Choice(("pile", way.memory.draws), argument), True)]
            state = state.clone()
            self._forget_pile(state, way.memory, needs)
            way = replace(way, state=state, needs=tuple(needs), memory=replace(way.memory, draws=way.memory.draws + 1))
        if not way.state.allows(code):
            return []
        if verb == codes.BLOCK:  # I4
            return self._push(way, code, [(has_block(argument), False)], [(has_block(argument), True)])
        if verb == codes.GIVE:
            return self._push(way, code, [(is_out(town), False)], [(holds(seat, town), True), (is_out(town), True)])
        if verb in (codes.DRAW, codes.USE):
            return [new for each in self._for_card(way, argument) for new in self._push(each, code)]
        if verb in (codes.SEND, codes.CHOOSE):
            return [new for each in self._for_card(way, state.card, argument) for new in self._push(each, code)]
        return self._push(way, code)

    def _for_card(self, way: Way, kind: int, rival: int = codes.NOBODY) -> list[Way]:
        """Put back the tokens whose squares a card may ask for before its rival is chosen, or after."""
        state, places = way.state, self._tokens_read[kind]
        seats = [(state.seat + each) % state.players for each in sorted(places) if 0 <= each < state.players]
        if codes.CHOSEN in places and rival != codes.NOBODY:
            seats.append(rival)
        return self._with_tokens(way, seats)

    def _moves(self, way: Way, end: int | None, with_lifts: bool = False) -> Iterator[Way]:  # I7 to I9
        state = way.state
        count, _, blocks_bar, has_waited = state.move_terms()
        routes = _routes(self._atlas, state.token[state.seat], count)
        for square in routes if end is None else [end]:
            moved: list[Way] = []
            for route in routes.get(square, ()):
                for needs in self._terms(route, state.seat, count, blocks_bar, has_waited):
                    moved = moved or self._moved(way, square, with_lifts)
                    liftable = frozenset() if blocks_bar else self._blocks_on(route[1:])
                    for each in moved:
                        each = replace(each, needs=(*needs, *each.needs))
                        if not liftable or each.state.winner != codes.NOBODY:
                            yield each
                        elif with_lifts:
                            yield replace(each, flips=self._lifts_of(liftable, state))
                        else:
                            yield replace(each, memory=replace(each.memory, liftable=liftable))

    def _moved(self, way: Way, end: int, with_lifts: bool) -> list[Way]:
        moved = self._push(way, codes.MOVE + end)
        if not with_lifts or moved[0].state.step != codes.LIFTING:
            return moved
        return self.passed(moved[0]) + moved[1:]  # the rest have won

    def _lifts_of(self, liftable: frozenset[tuple[int, int]], state: IrelandState) -> Moves:  # I10
        sources = {has_block(square): codes.LIFT + square for square, _ in sorted(liftable)}
        return Moves(sources, self._placings(state).codes)

    def _placings(self, state: IrelandState) -> OneOf:  # I4
        anywhere = state.blocks_go_anywhere()
        if (codes.BLOCK, anywhere) not in self._flips:
            roads = range(self._atlas.towns, self._atlas.squares)
            squares = [each for each in roads if anywhere or self._board.squares[each].colour == codes.RED]
            self._flips[codes.BLOCK, anywhere] = OneOf({has_block(each): codes.BLOCK + each for each in squares}, True)
        return self._flips[codes.BLOCK, anywhere]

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
        if square is None:  # which block it is, is left to the solver
            roads = range(self._atlas.towns, self._atlas.squares)
            if (verb, True) not in self._flips:
                self._flips[verb, True] = OneOf({has_block(each): verb + each for each in roads}, False)
            way = replace(way, flips=self._flips[verb, True])
            return self.after(way, lambda state: _with_block(state, roads[0]).push(verb + roads[0]))
        if verb == codes.LIFT:
            was_there = dict(way.memory.liftable).get(square, FALSE)
            memory = replace(way.memory, liftable=way.memory.liftable - {(square, was_there)})
            way = replace(way, memory=memory, needs=(*way.needs, (was_there, True)))
        return self.after(
            _taking_block(way, square, verb), lambda state: _with_block(state, square).push(verb + square)
        )

    def force(self, way: Way, seat: int, code: int) -> list[Way]:
        if way.memory is None:
            return super().force(way, seat, code)
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        way = replace(way, played=(code,))
        if verb in (codes.LIFT, codes.CLEAR):
            if not way.state.block_count or argument < self._atlas.towns or way.state.step == codes.PUTTING_BLOCK:
                return []
            return self.after(
                _taking_block(way, argument, verb), lambda state: _with_block(state, argument).force(seat, code)
            )
        if verb == codes.BLOCK:
            way = replace(way, needs=(*way.needs, (has_block(argument), False)), sets=((has_block(argument), True),))
        ways = self._for_card(way, argument) if verb == codes.DRAW else [way]
        forced = [new for each in ways for new in super(LooseGame, self).force(each, seat, code)]
        if verb == codes.MOVE:  # it has no route, so any block may have been on it
            liftable = self._blocks_on(range(self._atlas.towns, self._atlas.squares))
            forced = [replace(each, memory=replace(each.memory, liftable=liftable)) for each in forced]
        return forced

    def for_change(self, way: Way, code: int) -> list[Way]:
        state, player = way.state, change_of(code).player
        ways = self._for_card(way, state.card, player) if state.step == codes.SENDING and way.memory else [way]
        return [new for each in ways for new in self.settled(each)]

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
        way = replace(way, needs=(*way.needs, *needs), sets=(*way.sets, *sets))
        ways = self._with_tokens(way, self.hands.seats if verb == "use" else [seat, player] if verb == "swap" else [])
        return [new for each in ways for new in self.after(each, make, keeps_card=True)]

    def anything(self, way: Way) -> list[int]:
        state = way.state
        self._missed_turn = state.turns
        if state.step == codes.DRAWING:
            self.is_partial |= self._board.has_step(codes.DO_OTHER)
            return [constants.UNKNOWN_DRAW]
        if state.step == codes.PUTTING_BLOCK:
            return [constants.UNKNOWN_BLOCK]
        gaps = [gap for gap, verb in _ANY_BLOCK_OF.items() if state.offers(verb)]
        if codes.is_move(state.step):
            return [_ANY_MOVE, codes.WAIT, *gaps]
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


def _tokens_read(steps: Sequence[Step]) -> set[int]:
    """Return whose squares a card's steps depend on, as `Step.whom` names them."""
    reading = (codes.DO_MOVE, codes.DO_BACK, codes.DO_SWAP)
    seats = {each.whom for each in steps if each.verb in reading or each.argument < 0}
    return seats | {codes.ME for each in steps if each.verb == codes.DO_SWAP}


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
    return replace(way, state=state, needs=(*way.needs, (place, True)))


def _taking_block(way: Way, square: int, verb: int) -> Way:
    block = has_block(square)
    return replace(way, needs=(*way.needs, (block, True)), sets=(*way.sets, (block, False)), played=(verb + square,))


def _with_block(state: IrelandState, square: int) -> IrelandState:
    state.reveal_block(square)
    return state
