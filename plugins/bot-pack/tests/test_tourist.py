from pathlib import Path

from dicecourt_bot_pack import Tourist

from dicecourt import compare_bots, load_bot, read_transcripts
from dicecourt.testing import check_bot


def test_it_is_fit_to_enter():
    check_bot("ireland", Tourist, games=2, max_turns=100)


def test_it_beats_random():
    assert compare_bots("ireland", Tourist, "random", seed=1)


def test_it_takes_the_win_at_the_end_of_a_logged_game():
    (game,) = read_transcripts(Path(__file__).with_name("game.txt"))
    state, _ = list(game.positions())[-1]
    seat = state.seat
    state.apply(load_bot(Tourist, "ireland").choose(state.view()))
    assert state.winner == seat
