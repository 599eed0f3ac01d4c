import random

import pytest
from helpers import NAMES, game_of

import dicecourt
from dicecourt.core.engine.constants import PASS
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.state import new_engine_state
from dicecourt.referee.replayer import Visitor
from dicecourt.referee.transcripts.files import passages_in
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.record import LogWriter
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame


class TurnsOfLines(Visitor):
    def __init__(self):
        self.seen = set()

    def before(self, replayer, seat, code):
        if code != PASS and not replayer.state.setting_up:
            self.seen.add((replayer.line, replayer.state.turns))


class TurnsOfCodes(Visitor):
    def __init__(self):
        self.seen = []

    def before(self, replayer, seat, code):
        if code != PASS:
            self.seen.append((replayer.state.turns, code))


@pytest.mark.slow
def test_a_card_that_opens_a_second_turn_in_a_row_is_played_in_that_turn():
    dicecourt.run_tournament("ireland", ["random", "random"], games=600, seed=1, max_turns=200, jobs=1, log="log")
    rulebook = Rulebook()
    for passage in passages_in(["log"], rulebook):
        game = RefereedGame(passage, rulebook, TurnsOfLines())
        seen = game.replayer.visitor.seen
        assert len(seen) == len(dict(seen))
        assert not game.replayer.breaches


@pytest.mark.parametrize(("seed", "is_seeded"), [(1012, True), (1012, False), (2120, True), (15, True), (1134, True)])
def test_a_card_opens_its_turn_after_several_passes_or_before_a_forfeit(seed, is_seeded):
    game, names, rng = game_of("ireland"), NAMES[: 2 + seed % 2], random.Random(seed)
    state, source, log = new_engine_state(game, names, 150), SeededSource(seed), LogWriter(names)
    played, forfeiters = [], set()
    while not state.over and len(forfeiters) < len(names) - 1:
        if state.chance:
            code = state.draw(source)
        else:
            legal = state.legal_codes()
            may_forfeit = seed % 4 > 1 and len(legal) > 1 and state.seat not in forfeiters
            if may_forfeit and game.spell(played[-1][1], names).startswith("clear") and rng.random() < 0.5:
                forfeiters.add(state.seat)
                log.note_forfeit(state.seat, "crash")
            code = PASS if PASS in legal and rng.random() < 0.8 else rng.choice(legal)
        if len(forfeiters) < len(names) - 1:
            log.note(state, code)
            if code != PASS:
                played.append((state.turns, code))
            state.push(code)
    text = log.transcript(game, state, 1, seed, "unfinished", "text", True).decode()
    visitor = TurnsOfCodes()
    RefereedGame(Passage("log", 1, 1, text if is_seeded else text.replace("seed:", "note:")), Rulebook(), visitor)
    assert visitor.seen == played
