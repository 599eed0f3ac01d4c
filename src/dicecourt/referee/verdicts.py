"""The verdict on one game, with its faults in words, and the totals for many games."""

import copy
import random
import re
from dataclasses import dataclass, field, replace
from itertools import islice

from dicecourt.core.engine.facts import Undecided
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import new_engine_state, state_around
from dicecourt.referee.gaps import Completion, complete
from dicecourt.referee.replayer import Breach, Replayer, Visitor
from dicecourt.referee.transcripts.heading import heading_of
from dicecourt.referee.transcripts.model import MAX_FAULTS
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.reader import read_record
from dicecourt.referee.transcripts.rulebook import COMMON_RULES, Rulebook
from dicecourt.support.errors import RuleError
from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted, quoted


@dataclass(frozen=True)
class Explanation:
    text: str  # the faulty line
    word: str  # the part of it at fault, if one part is
    rule_text: str
    to_act: str  # the player whose event was due
    legal: tuple[str, ...]  # what that player could have done
    position: str
    deduced: tuple[str, ...] = ()  # what is certain about the gaps before it
    card: str | None = None  # the text of the card that was last drawn on that line or the one before


@dataclass(frozen=True)
class Fault:
    file: str
    game: int  # its place in the file, from 1
    line: int
    rule: str
    message: str
    explanation: Explanation | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.rule} {self.message}"


class _KeepGoing(Visitor):
    def __init__(self) -> None:
        self.faults = 0

    def goes_on(self, breach: Breach) -> bool:
        self.faults += 1
        return self.faults < MAX_FAULTS


class RefereedGame:
    """Reads and referees one game. `replayer` is None if its headers are at fault.

    Raises `Undecided` if its gaps leave too much to search.
    """

    def __init__(
        self,
        passage: Passage,
        rulebook: Rulebook,
        visitor: Visitor | None = None,
        keep_going: bool = False,
        allow_rulings: bool = False,
        rng: random.Random | None = None,
    ) -> None:
        """A ruling is a fault like any other, unless `allow_rulings`. With `rng`, gaps are filled at random."""
        self.allow_rulings = allow_rulings
        self.source = passage
        self.replayer: Replayer | None = None
        self.completion: Completion | None = None  # set only for a game with gaps
        self.keep_going = keep_going
        self.header_error: RuleError | None = None
        self.heading = heading_of(passage, rulebook)
        try:
            self.heading.read()
        except RuleError as error:
            self.header_error = error.with_traceback(None)
            return
        record = read_record(self.heading)
        self.completion = complete(record, keep_going, rng, names_gaps=visitor is not None and rng is None)
        self.replayer = Replayer(
            self.completion.record if self.completion else record, _KeepGoing() if keep_going else visitor
        )
        self.replayer.run()

    @property
    def passage(self) -> Passage:
        """The game in the text form."""
        return self.heading.passage

    @property
    def headers(self) -> dict[str, str]:
        """The last value of each header."""
        return {header.key: header.value for header in self.heading.headers}

    @property
    def is_guessed(self) -> bool:
        """Whether the game has gaps that no seed fills, so that its states are only one way it could have gone."""
        return self.completion is not None and self.completion.is_guessed

    def warnings(self) -> list[tuple[str, str]]:
        """Return the place and the message of each warning about the headers."""
        source = self.source
        return [(f"{source.file}:{source.line if source.is_json else at}", text) for at, text in self.heading.warnings]

    @property
    def text_line(self) -> int:
        """The first fault's line in `passage`."""
        return self._breaches()[0].line if self.replayer and self._breaches() else self.heading.line

    def fault(self, explain: bool = False) -> Fault | None:
        return next(iter(self.faults(explain)), None)

    def faults(self, explain: bool = False) -> list[Fault]:
        if self.replayer is None:
            assert self.header_error is not None
            faults = [self._fault(self.header_error, self.heading.line, None, explain)]
        else:
            faults = [self._fault(self._error_of(each), each.line, each, explain) for each in self._breaches()]
        if self.keep_going and (self.replayer is None or self.replayer.gave_up or len(faults) >= MAX_FAULTS):
            why = f"{MAX_FAULTS} faults are enough" if len(faults) >= MAX_FAULTS else "the game cannot go on from here"
            faults[-1] = replace(faults[-1], message=f"{faults[-1].message} ({why}, so the rest is not judged)")
        return faults

    def rulings(self, explain: bool = False) -> list[Fault]:
        """Return the faults that the table let stand."""
        rulings = self.replayer.rulings if self.replayer else []
        return [self._fault(self._error_of(each), each.line, each, explain) for each in rulings]

    def _breaches(self) -> list[Breach]:
        assert self.replayer is not None
        rulings = [] if self.allow_rulings else self.replayer.rulings[:MAX_FAULTS]
        breaches = sorted([*rulings, *self.replayer.breaches], key=lambda each: each.event)
        return breaches[: MAX_FAULTS if self.keep_going else 1]

    def _error_of(self, breach: Breach) -> RuleError:
        assert self.replayer is not None
        error = self.completion.error_of(breach) if self.completion else breach.error
        if not self.allow_rulings and any(breach is each for each in self.replayer.rulings):
            return RuleError(
                error.rule, f"{error.message} (it stands, which only check --allow-rulings accepts)", error.word
            )
        return error

    def shown(self, state: EngineState) -> EngineState:
        """Return the state without the cards that were only guessed."""
        return self.completion.shown(state) if self.completion else state

    def _fault(self, error: RuleError, line: int, breach: Breach | None, explain: bool) -> Fault:
        index = line - self.passage.line
        source = self.source
        found = next(islice(re.finditer(r"(?m)^.{0,500}", self.passage.text), index, None), None)
        text = found[0] if found else ""
        message = _as_typed(error, text) + (self._option_hint(breach) if breach else "")
        explanation = self._explanation(error, text, breach) if explain else None
        return Fault(
            source.file, source.number, source.line if source.is_json else line, error.rule, message, explanation
        )

    def _option_hint(self, breach: Breach) -> str:
        game = self.heading.game
        if breach.state.setting_up and game.has_c_tables and game.options.get("setup") == "strict":
            return " (legal with the option setup=free)" if self._sets_up_freely(breach) else ""
        if breach.refused is None or self.completion:
            return ""
        state = breach.state
        seat, code = breach.refused
        for key, option in game.known_options.items():
            if isinstance(option.values, range):
                continue
            for value in option.values:
                variant = self.heading.rulebook.game(type(game), game.board, game.stated_options | {key: value})
                there = new_engine_state(variant, state.names, 0)
                there.load(state.dump())
                if (there.seat == seat or there.give_way(seat)) and there.allows(code):
                    return f" (legal with the option {key}={value})"
        return ""

    def _sets_up_freely(self, breach: Breach) -> bool:
        """Say whether the game gets past this fault with `setup=free`, which may play its events in another order."""
        heading = copy.copy(self.heading)
        game = heading.game
        heading.game = heading.rulebook.game(type(game), game.board, game.stated_options | {"setup": "free"})
        heading.warnings = []
        record = read_record(heading)
        try:
            completion = complete(record, False)
        except Undecided:
            return False
        replayer = Replayer(completion.record if completion else record)
        replayer.run()
        return all(each.line > breach.line or each.error.rule == "G5" for each in replayer.breaches)

    def _explanation(self, error: RuleError, text: str, breach: Breach | None) -> Explanation:
        if breach is None:
            return Explanation(text, error.word, COMMON_RULES[error.rule], "", (), "")
        state = breach.state
        game = self.heading.game
        rule_text = COMMON_RULES.get(error.rule) or game.rules.get(error.rule, "")
        position = game.draw_text(state_around(self.shown(state)))
        if breach.is_over or self.completion:  # what was legal would depend on the guesses
            deduced = tuple(self.completion.deduced) if self.completion else ()
            return Explanation(text, error.word, rule_text, "", (), position, deduced, self._card_before(breach))
        legal = tuple(dict.fromkeys(game.spell(code, state.names) for code in state.legal_codes()))
        return Explanation(
            text, error.word, rule_text, state.names[state.seat], legal, position, (), self._card_before(breach)
        )

    def _card_before(self, breach: Breach) -> str | None:
        assert self.replayer is not None
        events = [each for each in self.replayer.record.events()[: breach.event + 1] if each.line >= breach.line - 1]
        return next(
            filter(None, (self.heading.game.card_words(each.codes[0]) for each in reversed(events) if not each.note)),
            None,
        )


def _as_typed(error: RuleError, line: str) -> str:
    """Return the message with its word quoted as the file has it, since words are read in lower case."""
    if not error.word or quoted(error.word) not in error.message:
        return error.message
    spellings = re.findall(rf"(?<!\w){re.escape(error.word)}(?!\w)", line, re.IGNORECASE)
    return error.message.replace(quoted(error.word), quoted(spellings[0]), 1) if spellings else error.message


@dataclass
class CheckResult(Summarised):
    """The verdicts on many games, added up."""

    games: int = 0
    legal: int = 0
    illegal: int = 0
    unfinished: int = 0  # legal games that stop before their end
    seed_verified: int = 0  # legal games whose dice and cards are their seed's
    events: int = 0
    faults: list[Fault] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # files that could not be read whole, or hold no game
    incomplete: int = 0  # legal games with gaps
    warnings: list[tuple[str, str]] = field(default_factory=list)  # the first place of each kind, and its message
    ruled: int = 0  # games that count as legal only because their rulings were allowed
    rulings: list[Fault] = field(default_factory=list)  # theirs
    trusted: int = 0  # legal games in which only the record says what some card did

    @property
    def ok(self) -> bool:
        return self.games > 0 and not self.illegal and not self.errors

    def __bool__(self) -> bool:
        return self.ok

    def add(self, other: "CheckResult") -> None:
        for name, value in vars(other).items():
            vars(self)[name] += value

    def _summary(self) -> Summary:
        ruled = f", {self.ruled:,} ruled" if self.ruled else ""
        ruled += f", {self.trusted:,} with cards taken on trust" if self.trusted else ""
        legal = f"{self.legal:,} legal ({self.unfinished:,} unfinished, {self.incomplete:,} with gaps{ruled})"
        notes = [
            *self.errors,
            *map(str, self.faults),
            *[f"{each} (stands)" for each in self.rulings],
            *[f"{place}: {message}" for place, message in self.warnings],
        ]
        return Summary(f"{counted(self.games, 'game')}: {legal}, {self.illegal:,} illegal", (), notes)
