"""Finds bots that choose alike, by putting the same positions to each. docs/reference/gates.md has the method."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from dicecourt.core.bot import plays
from dicecourt.core.engine.constants import PASS
from dicecourt.core.engine.player import Forfeit, Player, Recorder
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import new_engine_state, state_around
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import is_compiled, load_here
from dicecourt.games.catalog import BUILT_IN, Catalog
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.tournament.prepare import Run, stand_in_for
from dicecourt.tournament.results.gates import Likeness
from dicecourt.tournament.workers import heartbeat
from dicecourt.tournament.workers.choice_checker import ChoiceChecker
from dicecourt.tournament.workers.in_process import InProcess
from dicecourt.tournament.workers.match import Match

Position = tuple[int, int]  # a game, and how many choices the bot had made in it
Choices = dict[Position, int]
MIN_AGREEMENT = 0.9
MIN_POSITIONS = 20
_CHOICES = 500
_MAX_GAMES = 60
_MAX_TURNS = 80
_OTHER_SEEDS = 3
_WORTH_A_CLOSER_LOOK = 0.6


class Answers(NamedTuple):
    choices: Choices
    by_chance: Collection[Position] = ()  # the unmeasured choices that another seed changes


class _Scribe(Recorder):
    """Writes a game down, with the obvious actions at each of one seat's choices."""

    def __init__(self, record: GameRecord, seat: int) -> None:
        self.record = record
        self.seat = seat
        self.obvious: list[set[int]] = []
        self.unmeasured: list[int] = []  # the choices at which nothing makes one action plainly better

    def note(self, state: EngineState, code: int) -> None:
        self.record.add_event(state.seat, (code,), 1)
        if state.seat == self.seat and not state.chance and state.count_legal() > 1:
            costs = self.record.game.plain_costs(state_around(state.clone()).view(self.seat))
            least = min(costs, default=0)
            best = {code for code, cost in zip(state.legal_codes(), costs, strict=False) if cost == least}
            if not best:
                self.unmeasured.append(len(self.obvious))
            self.obvious.append(best or {PASS, state.nth_legal(0)})


class Exam:
    """Some games of the baseline bot against itself. Each bot is asked for one seat's choices in each of them."""

    def __init__(self, control: Run, catalog: Catalog) -> None:
        self._game = game = control.lineup.game
        self._match = Match(bytearray(8 * heartbeat.LENGTH), None)
        offers = catalog.offers(game.name).bots
        self._built_in = [bot for bot, origin in offers if origin == BUILT_IN and plays(bot, game.name)]
        self._baseline = stand_in_for(self._built_in, game)
        self._papers: list[tuple[GameRecord, int, int]] = []  # each with its seat and its bot seed
        schedule = control.plan.schedule
        names = tuple(f"player-{seat + 1}" for seat in range(schedule.seats))
        self._obvious: dict[Position, set[int]] = {}
        self._unmeasured: set[Position] = set()
        while len(self._obvious) < _CHOICES and (number := len(self._papers)) < _MAX_GAMES:
            seat = number % len(names)
            scribe = _Scribe(GameRecord(game, names, 1), seat)
            scribe.record.max_turns = min(_MAX_TURNS, control.plan.max_turns)
            state = new_engine_state(game, names, scribe.record.max_turns)
            seeds = schedule.bot_seeds(number * len(names))
            source = SeededSource(schedule.game_seed(number * len(names)))
            self._match.reset(0)
            self._match.play(state, source, [self._baseline().player() for _ in names], seeds, scribe)
            self._papers.append((scribe.record, seat, seeds[seat]))
            self._obvious |= {(number, at): codes for at, codes in enumerate(scribe.obvious)}
            self._unmeasured |= {(number, at) for at in scribe.unmeasured}

    def answers_of(self, lineup: Lineup) -> Answers:
        """Return the answers of the lineup's first bot, which runs in its own process and under its limits."""
        with InProcess(lineup) as host:
            try:
                host.load(0)
            except Forfeit:
                return Answers({})
            ask = partial(self._answers, host.runner.match, host.runner.players[0])
            answers = ask()
            # Where the plain measure says nothing, honest bots all call `rng.choice`, and agree if their seeds do.
            host.runner.close()  # a new copy of the bot, since this one has seen the dice
            again = ask(1) if self._unmeasured else {}
        return Answers(answers, {at for at in self._unmeasured if again.get(at) != answers.get(at)})

    def _answers(self, match: Match, bot: Player, salt: int = 0) -> Choices:
        answers: Choices = {}
        for number, (record, seat, seed) in enumerate(self._papers):
            checker = ChoiceChecker(record, seat, match, bot, seed ^ salt)
            checker.run()
            answers |= {(number, at): code for at, code in enumerate(checker.choices) if code is not None}
            if checker.forfeit and checker.forfeit.reason == "timeout":
                break  # each further game could take as long
            if bot.remote and not checker.forfeit:
                bot.finish([1 / len(record.names)] * len(record.names), "")
        return answers

    def likenesses(self, field: Mapping[str, Answers]) -> dict[str, list[Likeness]]:
        """Return, for each entrant, the others and the built-in bots that it plays like, the closest first."""
        found: defaultdict[str, list[Likeness]] = defaultdict(list)
        for one, other in itertools.combinations(field, 2):
            if (agreement := self._agreement(field[one], field[other].choices, self._obvious)) >= MIN_AGREEMENT:
                found[one].append(Likeness(other, agreement))
                found[other].append(Likeness(one, agreement))
        for bot in filter(is_compiled, self._built_in):
            player = load_here(Entry(bot.name, bot=bot), self._game)[0]
            own = self._answers(self._match, player)
            if close := [name for name in field if self._agreement(field[name], own, own) > _WORTH_A_CLOSER_LOOK]:
                # A wrapper gives the bot a seed of its own, so ties that fall at random are left out.
                again = [self._answers(self._match, player, salt + 1) for salt in range(_OTHER_SEEDS)]
                firm = [position for position in own if all(each.get(position) == own[position] for each in again)]
                for name in close:
                    if (agreement := self._agreement(field[name], own, firm)) >= MIN_AGREEMENT:
                        found[name].append(Likeness(bot.name, agreement))
        return {name: sorted(alike, key=lambda each: -each.agreement) for name, alike in found.items()}

    def _agreement(self, answers: Answers, other: Choices, positions: Iterable[Position]) -> float:
        """Return the share of equal choices where either was not obvious, or 0 if too few of those were deliberate."""
        own = answers.choices
        telling = [
            at for at in positions if at in own and at in other and not {own[at], other[at]} <= self._obvious[at]
        ]
        if sum(at not in answers.by_chance for at in telling) < MIN_POSITIONS:
            return 0
        return round(sum(own[at] == other[at] for at in telling) / len(telling), 3)
