"""The verdict on one game."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from dicecourt.core.built_in_state import state_around
from dicecourt.core.state import new_engine_state
from dicecourt.referee.referee import Referee
from dicecourt.support.errors import RuleError
from dicecourt.support.words import quoted
from dicecourt.transcripts.read.heading import Heading
from dicecourt.transcripts.read.jsonl import as_text_passage
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import COMMON_RULES, Rulebook

Watcher = Callable[[Referee, int, str], None]  # told of each event once it is played, with its seat and text


@dataclass(frozen=True)
class Explanation:
    text: str  # the faulty line
    word: str  # the part of it at fault, if one part is
    rule_text: str
    to_act: str  # the player whose event was due
    legal: tuple[str, ...]  # what that player could have done
    position: str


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


class JudgedGame:
    """One game, judged. `referee` is None if the headers were at fault."""

    def __init__(self, passage: Passage, rulebook: Rulebook, watch: Watcher | None = None) -> None:
        self.source = self.passage = passage
        self.referee: Referee | None = None
        self.error: RuleError | None = None
        self.heading = Heading(passage, rulebook)
        try:
            if passage.is_json:
                self.passage = as_text_passage(passage)
                self.heading = Heading(self.passage, rulebook)
            self.heading.read()
            self.referee = Referee(self.heading, self.heading.game, watch)
            self.referee.follow()
        except RuleError as error:
            self.error = error.with_traceback(None)

    @property
    def text_line(self) -> int:
        """The fault's line in `passage`."""
        return self.referee.line if self.referee else self.heading.line

    def fault(self, explain: bool = False) -> Fault | None:
        if self.error is None:
            return None
        source, message = self.source, self._as_typed(self.error) + self._option_hint()
        line = source.line if source.is_json else self.text_line
        explanation = self._explanation(self.error) if explain else None
        return Fault(source.file, source.number, line, self.error.rule, message, explanation)

    def _faulty_line(self) -> str:
        index = self.text_line - self.passage.line
        return [*self.passage.text.split("\n", index + 1), ""][index][:500]

    def _as_typed(self, error: RuleError) -> str:
        """Words are read in lower case, but the message should quote one as the file has it."""
        if not error.word or quoted(error.word) not in error.message:
            return error.message
        spellings = re.findall(rf"(?<!\w){re.escape(error.word)}(?!\w)", self._faulty_line(), re.IGNORECASE)
        return error.message.replace(quoted(error.word), quoted(spellings[0]), 1) if spellings else error.message

    def _option_hint(self) -> str:
        if self.referee is None or self.referee.refused is None:
            return ""
        game, state, (seat, code) = self.heading.game, self.referee.state, self.referee.refused
        for key, option in game.known_options.items():
            for value in () if isinstance(option.values, range) else option.values:
                variant = self.heading.rulebook.game(type(game), game.board, game.stated_options | {key: value})
                there = new_engine_state(variant, state.names, 0)
                there.load(state.dump())
                if (there.seat == seat or there.give_way(seat)) and there.allows(code):
                    return f" (legal with the option {key}={value})"
        return ""

    def _explanation(self, error: RuleError) -> Explanation:
        text = self._faulty_line()
        if self.referee is None:
            return Explanation(text, error.word, COMMON_RULES[error.rule], "", (), "")
        state, game = self.referee.state, self.heading.game
        rule_text = COMMON_RULES.get(error.rule) or game.rules.get(error.rule, "")
        if self.referee.result() != "unfinished":
            return Explanation(text, error.word, rule_text, "", (), game.draw_text(state_around(state)))
        legal = tuple(dict.fromkeys(game.spell(code, state.names) for code in state.legal_codes()))
        return Explanation(
            text, error.word, rule_text, state.names[state.seat], legal, game.draw_text(state_around(state))
        )
