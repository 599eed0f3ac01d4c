"""A plugin's game gets what a built-in one does."""

from pathlib import Path

import pytest
from helpers import PIG, game_of

import dicecourt

FORCE = """
    def force(self, seat, code):
        if code > 6:
            return False
        self.seat = {seat}
        self.push(code)
        return True

    def legal_codes("""
OUT_OF_TURN = """game: pig
players: ann, bob
result: unfinished

bob roll 3; hold
bob roll 4; hold
ann hold
ann roll 2
"""


def faults_with(addition):
    Path("plugins").mkdir()
    source = (PIG / "dicecourt_pig.py").read_text()
    Path("plugins/forced_pig.py").write_text(source.replace("\n    def legal_codes(", addition))
    Path("game.txt").write_text(OUT_OF_TURN)
    return dicecourt.check_transcripts("game.txt", plugins="plugins", keep_going=True).faults


def test_check_goes_on_for_as_long_as_a_plugin_offers_to():
    faults = faults_with(FORCE.format(seat="seat"))
    assert [fault.line for fault in faults] == [5, 6, 7]
    assert ["the rest is not judged" in fault.message for fault in faults] == [False, False, True]


def test_check_stops_where_a_plugin_has_no_force():
    (fault,) = faults_with("\n    def legal_codes(")
    assert fault.line == 5
    assert "the rest is not judged" in fault.message


@pytest.mark.parametrize(("name", "count"), [("switchboard", 36), ("ireland", 47), ("pig", 6)])
def test_every_game_knows_its_rolls(name, count):
    game = game_of(name)
    rolls = {*game.rolls_to_try(None), *game.roll_groups()}
    assert len(rolls) == count
    assert all(game.is_roll(code) and game.spell(code, ()).startswith("roll ") for code in rolls)
    state = game.start(["ann", "bob"])
    assert not any(game.is_roll(action.code) for action in state.legal)
    assert not game.is_roll(0)
