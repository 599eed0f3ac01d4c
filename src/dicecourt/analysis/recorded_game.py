"""One recorded game, step by step: what each decision cost, and what each roll and card was worth."""

import contextlib
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from math import fsum
from typing import NamedTuple, cast

from dicecourt.analysis.costs import MAX_DEPTH, cost_of
from dicecourt.analysis.judges import Meters
from dicecourt.analysis.luck import LuckMeter
from dicecourt.analysis.results import GameAnalysis, Skipped, Step
from dicecourt.core.engine.constants import FORFEIT, PASS
from dicecourt.core.engine.facts import Undecided
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.referee.replayer import Replayer, Visitor, opening_of, release_turn
from dicecourt.referee.transcripts.model import MAX_REPLAY_EVENTS
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.typed_lines import spell_event
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError, JudgeError
from dicecourt.support.words import fold

_TURNING_POINTS = 3
_SAMPLES = 8  # ways to fill the gaps of a game


class _Played(NamedTuple):
    """One decision, roll or deal, as the replayer played it."""

    state: EngineState  # the position before it
    codes: list[int]  # a deal has several
    turn: int
    event: int
    line: int
    is_own: bool  # false if a built-in bot made it, playing on for a seat that had forfeited
    text: str = ""  # as written, if that has a gap
    is_made: bool = False  # a change or a ruling, which the engine cannot play; `state` is then the position after it
    is_ruled: bool = False
    seat: int = 0  # of one that `is_made`
    is_guessed: bool = False  # the record does not fix the cards or the choices that its player had


class _Collector(Visitor):
    """Keeps the position before each step of a game."""

    def __init__(self) -> None:
        self.played: list[_Played] = []
        self.events = 0

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        state = replayer.state
        last = self.played[-1] if self.played else None
        turn = 0 if state.setting_up else state.turns + 1
        event = self.events + 1
        line = replayer.line
        if last and state.chance and last.state.chance and last.event == event:
            last.codes.append(code)
            return
        if last and code == PASS and last.turn == turn:  # a pass is seldom written, so it joins the event before
            event = last.event
            line = last.line
        self.played.append(_Played(state.clone(), [code], turn, event, line, seat not in replayer.forfeiters))

    def after(self, replayer: Replayer, index: int) -> None:
        seat, codes, line, note, _, is_written = replayer.record.event_at(index)
        self.events += is_written
        if not is_written and self.played[-1].event > self.events:  # it is part of a missed turn
            self.played[-1] = self.played[-1]._replace(event=self.events)
        text = str(note) if note and codes[0] != FORFEIT else ""
        is_played = (
            bool(self.played) and self.played[-1].event == self.events and self.played[-1].codes[0] == replayer.code
        )
        if is_played:
            self.played[-1] = self.played[-1]._replace(text=text, is_ruled=replayer.is_ruled())
        elif codes[0] != FORFEIT:
            state = replayer.state.clone()
            release_turn(state)
            made = _Played(
                state, list(codes), replayer.turn, self.events, line, False, text, True, replayer.is_ruled(), seat
            )
            self.played.append(made)
        if self.events >= MAX_REPLAY_EVENTS:
            raise _TooLong


class _TooLong(Exception):
    pass


def check_depth(depth: int) -> None:
    if type(depth) is not int or not 0 <= depth <= MAX_DEPTH:
        raise DicecourtError(f"the depth is a whole number from 0 to {MAX_DEPTH}, not {depth!r}")


def analyse_game(
    passage: Passage,
    rulebook: Rulebook,
    meters: Meters,
    depth: int,
    player: str | None = None,
    up_to_fault: bool = False,
) -> GameAnalysis | Skipped | None:
    """Analyse one game. Given a `player`, only that player's decisions get a cost, and a game without them is None."""
    place = (passage.file, passage.number)
    try:
        refereed, played = _followed(passage, rulebook, None)
        replayer = refereed.replayer
        fault = refereed.fault()
        if replayer and player is not None and fold(player) not in refereed.heading.folded_names:
            return None
        if fault and not (up_to_fault and replayer):
            return Skipped(*place, fault.line, True, f"{fault.rule} {fault.message}")
        assert replayer is not None
        meter = meters.of(replayer.record.game)
        if not refereed.is_guessed:
            return _analysed(passage, meter, replayer, played, depth, player)
        samples = []
        for seed in range(_SAMPLES):
            with contextlib.suppress(Undecided):  # a random search may miss what the first one found
                sample, steps = _followed(passage, rulebook, random.Random(seed))
                if sample.replayer and sample.replayer.events == replayer.events:
                    samples.append((sample.replayer, steps))
        known = set(_situations(played)) if samples else set()
        for _, steps in samples:
            known.intersection_update(_situations(steps))
        return _averaged(
            [
                _analysed(passage, meter, sample, _with_guesses_marked(steps, known), depth, player)
                for sample, steps in samples or [(replayer, played)]
            ]
        )
    except _TooLong:
        return Skipped(*place, passage.line, False, f"it has over {MAX_REPLAY_EVENTS:,} events")
    except JudgeError:  # it would fail in every game
        raise
    except DicecourtError as error:  # too many gaps, no judge, or odds that cannot be listed
        return Skipped(*place, passage.line, False, str(error))


def _followed(passage: Passage, rulebook: Rulebook, rng: random.Random | None) -> tuple[RefereedGame, list[_Played]]:
    collector = _Collector()
    return RefereedGame(passage, rulebook, collector, allow_rulings=True, rng=rng), collector.played


def _situations(played: list[_Played]) -> Iterator[Hashable]:
    """Yield for each step its place, the secrets that its player has been told, and the choices on offer."""
    secrets: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for step in played:
        state = step.state
        game = cast(Game, state.lexicon.game)
        choices = () if state.chance or step.is_made else tuple(state.legal_codes())
        yield step.event, step.codes[0], frozenset(secrets[state.seat].items()), choices
        for code in [] if step.is_made else step.codes:
            if game.is_card(code):
                secrets[state.seat][code] += 1
            elif code >= game._first_secret:
                for seat in range(state.players):
                    secrets[seat][game._as_seen_by(seat, code)] += 1


def _with_guesses_marked(played: list[_Played], known: set[Hashable]) -> list[_Played]:
    """A good move looks bad with other cards, so only a decision that is the same in every guess can have a cost."""
    situations = _situations(played)
    return [step._replace(is_guessed=each not in known) for step, each in zip(played, situations, strict=True)]


def _analysed(
    passage: Passage, meter: LuckMeter, replayer: Replayer, played: list[_Played], depth: int, player: str | None
) -> GameAnalysis:
    record = replayer.record
    names = list(replayer.record.names)
    place = (passage.file, passage.number)
    is_wanted = [player is None or fold(player) == fold(name) for name in names]
    meter.begin(opening_of(record), 0)
    judge = meter.judge
    steps = list[Step]()
    opening = chances = _rounded(judge.chances(opening_of(record)))
    for state, codes, turn, event, line, is_own, written, is_made, is_ruled, maker, is_guessed in played:
        seat = maker if is_made else state.seat
        cost = None
        best = None
        luck = None
        is_judged = not is_made and not is_ruled
        is_known = not is_guessed and not written.endswith("?")
        if is_judged and state.chance:
            luck = _rounded(_luck_of(meter, state.clone(), codes))
        elif is_judged and is_own and is_wanted[seat] and is_known and state.count_legal() > 1:
            cost, code = cost_of(judge, state, codes[0], depth)
            best = str(state.lexicon.action(code, state.names)) if cost else None
        text = "pass" if codes == [PASS] else written or spell_event(tuple(codes), record.game, record.names)
        for code in [] if is_made else codes:
            state.push(code)
        before = chances
        chances = _rounded(judge.chances(state))
        swing = round(chances[seat] - before[seat], 6)
        line = passage.line if passage.is_json else line
        own_luck = luck[seat] if luck else None
        steps.append(
            Step(*place, line, turn, event, names[seat], text, chances, swing, cost, best, own_luck, luck, is_ruled)
        )
    totals = [fsum(step.luck_by_seat[seat] for step in steps if step.luck_by_seat) for seat in range(len(names))]
    result = "illegal" if replayer.breaches else replayer.result()
    return GameAnalysis(
        *place,
        names,
        result,
        judge.version,
        opening,
        _rounded(totals),
        _turning_points(steps),
        steps,
        rulings=len(replayer.rulings),
    )


def _averaged(games: list[GameAnalysis]) -> GameAnalysis:
    """Return the mean of the analyses of one game with its gaps filled in different ways.

    A step that one way lacks, such as an unwritten pass, or in which there was no choice, costs nothing there.
    """
    alike: defaultdict[tuple[int, str, int], list[Step]] = defaultdict(list)
    for game in games:
        seen = Counter[tuple[int, str]]()
        for step in game.steps:
            seen[step.event, step.action] += 1
            alike[step.event, step.action, seen[step.event, step.action]].append(step)
    steps = [_mean_step(alike[key], len(games)) for key in alike if 2 * len(alike[key]) >= len(games)]
    steps.sort(key=lambda step: (step.event, step.turn, step.action == "pass"))
    opening, luck = _mean([game.opening for game in games]), _mean([game.luck for game in games])
    return replace(
        games[0], opening=opening, luck=luck, turning_points=_turning_points(steps), steps=steps, samples=len(games)
    )


def _mean_step(steps: list[Step], samples: int) -> Step:
    costs = [step.cost for step in steps if step.cost is not None]
    better = Counter[str]()
    for step in steps:
        if step.best:
            better[step.best] += round(1e6 * (step.cost or 0))
    lucks = [step.luck_by_seat for step in steps if step.luck_by_seat]
    return replace(
        steps[0],
        chances=_mean([step.chances for step in steps]),
        swing=_mean([[step.swing] for step in steps])[0],
        cost=round(fsum(costs) / samples, 6) if costs else None,
        best=max(better, key=better.__getitem__, default=None),
        luck=_mean([[step.luck] for step in steps if step.luck is not None])[0] if lucks else None,
        luck_by_seat=_mean(lucks) if lucks else None,
    )


def _mean(rows: list[list[float]]) -> list[float]:
    return _rounded([fsum(column) / len(rows) for column in zip(*rows, strict=True)])


def _luck_of(meter: LuckMeter, state: EngineState, codes: list[int]) -> list[float]:
    each = []
    for code in codes:
        each.append(meter.measure(state, code))
        state.push(code)
    return [fsum(seat) for seat in zip(*each, strict=True)]


def _turning_points(steps: list[Step]) -> list[Step]:
    """Return the greatest strokes of luck and errors.

    Swings are not used, as the judge may only be catching up with a forced move.
    """

    def size(step: Step) -> float:
        return abs(step.cost or step.luck or 0)

    greatest = sorted(range(len(steps)), key=lambda at: -size(steps[at]))[:_TURNING_POINTS]
    return [steps[at] for at in sorted(greatest) if size(steps[at])]


def _rounded(values: list[float]) -> list[float]:
    return [round(value, 6) + 0.0 for value in values]  # adding 0.0 turns -0.0 into 0.0
