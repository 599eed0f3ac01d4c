import dicecourt
from dicecourt.core.engine.constants import PASS
from dicecourt.referee.replayer import Visitor
from dicecourt.referee.stream import GameStream
from dicecourt.transcripts.rulebook import Rulebook


class TurnsOfLines(Visitor):
    def __init__(self):
        self.seen = set()

    def before(self, replayer, seat, code):
        if code != PASS and not replayer.state.setting_up:
            self.seen.add((replayer.line, replayer.state.turns))


def test_a_card_that_opens_a_second_turn_in_a_row_is_played_in_that_turn():
    dicecourt.run_tournament("ireland", ["random", "random"], games=600, seed=1, max_turns=200, jobs=1, log="log")
    for game in GameStream(Rulebook(), TurnsOfLines).in_files(["log"]):
        seen = game.replayer.visitor.seen
        assert len(seen) == len(dict(seen)) and not game.replayer.breaches
