"""A test for whoever adds a game. It plays random games, and checks the properties that every game must have."""

import copy
import json
import math
import pickle
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from dicecourt.core.action import Action
from dicecourt.core.engine import constants
from dicecourt.core.engine.positions import NoPositions, position_of
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.game import Game, state_at
from dicecourt.core.state import PluginState, State, engine_state_of, own_attributes
from dicecourt.core.view import View
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame

_MAX_EVENTS_IN_A_TURN = 2000


def check_game(
    game: Game | type[Game], *, players: int | Iterable[int] | None = None, games: int = 3, seed: int = 0,
    max_turns: int = 100,
) -> None:  # fmt: skip
    """Play `games` random games at each table size, and raise `AssertionError` at the first broken property.

    A class is played with its standard board and options. `players` defaults to every size in `game.seats`.
    The games' seeds count up from `seed`, and each is drawn after `max_turns` turns.
    """
    if isinstance(game, type) and issubclass(game, Game):
        game = game()
    if not isinstance(game, Game):
        raise TypeError(f"check_game takes a Game or a subclass of it, not {game!r}")
    sizes = [players] if isinstance(players, int) else list(game.seats if players is None else players)
    if not sizes or games < 1 or max_turns < 1 or not 0 <= seed <= 2**128 - games:
        raise ValueError("check_game needs at least one table size, game and turn, and a seed from 0 to 2**128 - 1")
    for size in sizes:
        game.check_players(size)
    for size in sizes:
        for number in range(games):
            _check_properties(RandomGame(game, size, seed + number, max_turns))


def _check_properties(played: "RandomGame") -> None:
    for name, check in _PROPERTIES.items():
        try:
            check(played)
        except Exception as error:
            cause = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
            raise AssertionError(f"{played.game.name} breaks '{name}': {cause}\n{played.describe()}") from error


def _require(holds: object, otherwise: str) -> None:
    """Do as `assert` does, but under `python -O` too."""
    if not holds:
        raise AssertionError(otherwise)


class _Event(NamedTuple):
    seat: int
    code: int
    text: str
    is_card: bool


class RandomGame:
    """One seeded game of random choices, which each property goes through again."""

    def __init__(self, game: Game, players: int, seed: int, max_turns: int) -> None:
        self.game = game
        self.seed = seed
        self.max_turns = max_turns
        self.names = tuple(f"p{seat + 1}" for seat in range(players))
        self.events: list[_Event] = []
        self.reached = 0  # how many events lead to the position under test
        self.rng = random.Random(seed)

    def new_state(self) -> State:
        return self.game.state_class(self.game, self.names, self.max_turns)

    def play(self) -> State:
        """Choose the events, with a tournament's dice, and return the last position."""
        position = self.new_state()
        state = engine_state_of(position)
        source = SeededSource(self.seed)
        turns = turn_start = 0
        while not state.over:
            _require(0 <= state.seat < len(self.names), f"there is no seat {state.seat}")
            _require(state.chance or state.legal_codes(), "the game is not over, but no action is legal")
            code = state.draw(source) if state.chance else self.rng.choice(state.legal_codes())
            is_card = state.chance and self.game.is_card(code)
            self.events.append(_Event(state.seat, code, self.game.spell(code, self.names), is_card))
            self.reached += 1
            state.push(code)
            if state.turns != turns:
                turns = state.turns
                turn_start = self.reached
            _require(state.over or turns < self.max_turns, "it goes on past max_turns")
            _require(self.reached - turn_start < _MAX_EVENTS_IN_A_TURN, "a turn never ends; call end_turn")
        return position

    def positions(self) -> Iterator[State]:
        """Yield the same state object before each event and after the last."""
        self.reached = 0
        position = self.new_state()
        state = engine_state_of(position)
        for event in self.events:
            yield position
            _require(state.seat == event.seat and state.allows(event.code), f"on replay, '{event.text}' is refused")
            state.push(event.code)
            self.reached += 1
        yield position

    def decisions(self, every: int = 1) -> Iterator[State]:
        due = (state for state in self.positions() if not state.chance and not state.over)
        return (state for number, state in enumerate(due) if number % every == 0)

    def lines(self, passes: bool) -> list[str]:
        """Return the events so far, as a transcript has them."""
        lines: list[str] = []
        for event in self.events[: self.reached]:
            if event.is_card and lines:
                lines[-1] += f" {event.text}"
            elif passes or event.code != constants.PASS:
                lines.append(f"{self.names[event.seat]} {event.text}")
        return lines

    def describe(self) -> str:
        again = f"players={len(self.names)}, seed={self.seed}, games=1, max_turns={self.max_turns}"
        return "\n  ".join([f"With {again}. The events so far:", *(self.lines(passes=True) or ["none"])])


# Comparing states and views.


def _alike(one: State, other: State) -> bool:
    if one.dump() == other.dump():
        return True
    # Equal sets and strings may pickle differently, so a plugin's own attributes are also compared by value.
    return isinstance(engine_state_of(one), PluginState) and _values(one) == _values(other)


def _is_ours(value: object) -> bool:
    return type(value).__module__.startswith("dicecourt.")


def _values(state: State) -> object:
    own = {name: value for name, value in own_attributes(state).items() if not _is_ours(value)}
    return own, state.seat, state.previous_seat, state.chance, state.turns, state.over, state.winner


def _shown(view: View) -> tuple[str, list[Action]]:
    return json.dumps(view.as_dict(), allow_nan=False), list(view.legal)


def _look_alike(one: State, other: State) -> bool:
    return _shown(one.view()) == _shown(other.view()) and _alike(one.masked(), other.masked())


def _require_scores(state: State) -> None:
    scores = state.scores
    fair = state.over and len(scores) == len(state.names) and min(scores) >= 0 and math.isclose(sum(scores), 1)
    _require(fair, f"the scores are {scores}")


# The properties that must hold of every game.


def _games_end(played: RandomGame) -> None:
    _require_scores(played.play())


def _events_round_trip(played: RandomGame) -> None:
    game = played.game
    seen = set()
    for state in played.positions():
        if state.over:
            break
        offered = [played.events[played.reached].code] if state.chance else engine_state_of(state).legal_codes()
        for code in offered:
            dealing = played.reached + 1 < len(played.events) and played.events[played.reached + 1].is_card
            if code not in seen and not (state.chance and (dealing or game.is_card(code))):  # the log covers deals
                text = game.spell(code, state.names)
                read = list(game.read(text, state.names))
                _require(read == [code], f"'{text}' is the text of code {code}, but is read as {read}")
                seen.add(code)


def _copies_are_independent(played: RandomGame) -> None:
    for state in played.positions():
        if not state.over:
            before = state.dump()
            engine_state_of(state).clone().push(played.events[played.reached].code)
            state.masked()
            _require(state.dump() == before, "playing or hiding in a copy changed the original")
    for decision in played.decisions(every=25):
        state = decision.view().sample(played.rng)
        before = state.dump()
        twins = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
        _require(all(_alike(twin, state) for twin in twins), "a copy or pickle differs from the original")
        _require(all(list(twin.legal) == list(state.legal) for twin in twins), "a copy has other legal actions")
        _require(len({twin.playout() for twin in twins}) == 1, "copies with the same dice score differently")
        _require(all(_alike(twin, twins[0]) for twin in twins), "copies with the same dice end differently")
        _require(state.dump() == before, "playing a copy out changed the original")
        for twin in twins:
            _require_scores(twin)


def _views_never_change(played: RandomGame) -> None:
    kept = []
    for state in played.decisions():
        view = state.view()
        kept.append((view, _shown(view)))
    for view, shown in kept:
        _require(_shown(view) == shown, f"the view after {view.turns} turns has changed since")
    for view, shown in kept[-1:]:
        twin = pickle.loads(pickle.dumps(view))
        _require(_shown(twin) == shown, "a pickled view differs from the original")
        try:
            twin.seat = 1
        except AttributeError:
            continue
        raise AssertionError("a view's seat can be assigned")


def _cards_are_hidden(played: RandomGame) -> None:
    """A sample is made from the view, so it cannot show a leak. Instead, deal another card and compare the views."""
    for state in played.positions():
        if state.over or not (card := played.events[played.reached]).is_card:
            continue
        others = sorted(set(engine_state_of(state).legal_codes()) - {card.code})
        dealt = _at_next_decision(played, state, card.code)
        if dealt is None or dealt.seat == card.seat:
            continue
        for code in played.rng.sample(others, min(len(others), 4)):
            if (other := _at_next_decision(played, state, code)) is not None and other.seat == dealt.seat:
                cards = f"'{card.text}' or '{played.game.spell(code, played.names)}'"
                leak = f"{played.names[dealt.seat]} can tell whether {played.names[card.seat]} is now dealt {cards}"
                _require(_look_alike(dealt, other), leak)


def _at_next_decision(played: RandomGame, before: State, code: int) -> State | None:
    """Return the state after this card and the game's later rolls and cards, if they can follow it."""
    position = before.clone()
    state = engine_state_of(position)
    state.push(code)
    for event in played.events[played.reached + 1 :]:
        if state.over or not state.chance or state.seat != event.seat or not state.allows(event.code):
            break
        state.push(event.code)
    return None if state.over or state.chance else position


def _samples_agree(played: RandomGame) -> None:
    for state in played.decisions():
        view = state.view()
        sample = view.sample(played.rng)
        _require(list(view.legal) == list(state.legal), "the view has other legal actions than the state")
        _require(list(sample.legal) == list(view.legal), "a sample has other legal actions than its view")
        _require(_look_alike(sample, state), "a sample's view differs from the view that it came from")


def _offered_actions_apply(played: RandomGame) -> None:
    for decision in played.decisions():
        state = decision.view().sample(played.rng)  # for dice of its own
        legal = list(state.legal)
        _require(legal == [state.legal[index] for index in range(len(state.legal))], "indexing gives other actions")
        _require(len(set(legal)) == len(legal) > 0, f"an action is offered twice, or none is, in {legal}")
        for action in legal:
            _require(action.verb == str(action).split()[0], f"the verb of '{action}' is '{action.verb}'")
            by_text = state.clone()
            by_action = state.clone()
            by_text.apply(str(action))
            by_action.apply(action)
            _require(_alike(by_text, by_action), f"'{action}' plays differently as text")
            _require(by_action.dump() != state.dump(), f"'{action}' changes nothing")


def _other_actions_are_refused(played: RandomGame) -> None:
    every_code = [-1, -(2**31), *range(played.game.code_count() + 4096), 2**31 - 1]
    for state in played.decisions(every=7):
        wrong = set(filter(engine_state_of(state).allows, every_code)) ^ {action.code for action in state.legal}
        _require(not wrong, f"allows and legal disagree on the codes {sorted(wrong)[:10]}")
        before = state.dump()
        answers: list[Any] = ["", "no such event", None, 0, Action(10**9, "no such event")]
        answers += sorted({event.text for event in played.events[:20]} - {str(action) for action in state.legal})
        for answer in answers:
            try:
                state.apply(answer)
            except ValueError as error:
                _require("is not legal" in str(error), f"{answer!r} is not refused as illegal: {error}")
            else:
                raise AssertionError(f"{answer!r} is played, though it is not offered")
        _require(state.dump() == before, "a refused action changed the state")


def _positions_round_trip(played: RandomGame) -> None:
    expected = None
    for position in played.positions():
        state = engine_state_of(position)
        try:
            text = position_of(state)
        except NoPositions:  # a game need not have them
            return
        _require(expected in (None, text), f"read from its text, the last position leads to {expected}, not {text}")
        twin = engine_state_of(state_at(played.game, text, played.names, played.max_turns))
        _require(position_of(twin) == text, f"{text} is read as another position")
        if not state.over:
            _require(twin.legal_codes() == state.legal_codes(), f"read back, {text} has other legal events")
            twin.push(played.events[played.reached].code)
            try:
                expected = position_of(twin)
            except NoPositions:
                return


class _OneGame(Rulebook):
    """Has the referee use this game, whether or not it is installed."""

    def __init__(self, game: Game) -> None:
        super().__init__(require_seed=True, quiet=True)
        self._game = game

    def game_class(self, name: str) -> type[Game]:
        return type(self._game)

    def board(self, game: type[Game], name: str | None) -> Any:
        return self._game.board

    def game(self, game: type[Game], board: Any, options: Mapping[str, int | str] | None) -> Game:
        return self._game


def _log_is_legal(played: RandomGame) -> None:
    *_, end = played.positions()
    headers = {
        "game": played.game.name,
        "players": ", ".join(played.names),
        "seed": played.seed,
        "max-turns": played.max_turns,
        "result": "draw" if end.winner == constants.NOBODY else played.names[end.winner],
    }
    lines = [*[f"{key}: {value}" for key, value in headers.items()], "", *played.lines(passes=False), ""]
    refereed = RefereedGame(Passage("log", 1, 1, "\n".join(lines)), _OneGame(played.game))
    if fault := refereed.fault():
        raise AssertionError(f"at '{lines[fault.line - 1]}': {fault.rule} {fault.message}")
    _require(refereed.heading.seed == played.seed, "the seed was not verified")


# The first plays the game. The rest are in the order that names a fault's cause before its effects.
_PROPERTIES: dict[str, Callable[[RandomGame], None]] = {
    "games end, with scores that sum to 1": _games_end,
    "events round-trip as text": _events_round_trip,
    "copies are independent and alike": _copies_are_independent,
    "views are JSON, and never change": _views_never_change,
    "hidden cards do not reach the view": _cards_are_hidden,
    "samples agree with their view": _samples_agree,
    "offered actions apply": _offered_actions_apply,
    "other actions are refused": _other_actions_are_refused,
    "the log is legal and agrees with its seed": _log_is_legal,
    "positions round-trip as text": _positions_round_trip,
}
