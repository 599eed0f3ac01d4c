"""`replay --position`, and a game that starts from one."""

from pathlib import Path

import pytest
from helpers import SAMPLES, cli, fault_in, rulebook

import dicecourt
from dicecourt.referee.moments import position_after, replay


@pytest.mark.parametrize("name", ["switchboard", "ireland"])
def test_a_game_can_be_cut_after_any_turn(name):
    path = str(SAMPLES / f"{name}-v1.txt")
    game, whole = replay(path, 1, rulebook()), next(dicecourt.read_transcripts(path))
    headers = "".join(f"{key}: {whole.headers[key]}\n" for key in whole.headers if key != "seed")
    for turn in range(game.moments[-1].turn + 1):
        position = position_after(game, turn)
        assert game.heading.game.from_position(position).turns == turn
        rest = "".join(f"{whole.players[each.seat]} {each.event}\n" for each in game.moments if each.turn > turn)
        text = f"game: {name}\nplayers: {', '.join(whole.players)}\n{headers}from-position: {position}\n\n{rest}"
        assert fault_in(text) is None
        if turn == 2:
            Path("rest.txt").write_text(text)
    Path("rest.jsonl").write_text(cli("convert", "rest.txt", "--to", "jsonl").stdout)
    assert cli("replay", "rest.jsonl", "--turn", 3, "--position").stdout == position_after(game, 3) + "\n"
    with pytest.raises(dicecourt.DicecourtError, match="after turn 2"):
        position_after(replay("rest.txt", 1, rulebook()), 1)


def test_faults_are_found_from_the_position():
    head = "game: switchboard\nplayers: ann, bob\nresult: unfinished\nfrom-position: switchboard/1 "
    assert fault_in(head + "seat=1\n\nbob roll 2 3; move 2-1:C\n") is None
    assert fault_in(head + "seat=1\n\nann roll 2 3\n").rule == "S1"
    assert fault_in(head + "seat=1\nseed: 1\n\nbob roll 6 6\n").rule == "G6"
    for wrong in ("seat=2", "players=3", "turns=9\nmax-turns: 9"):
        fault = fault_in(f"{head}{wrong}\n")
        assert (fault.line, fault.rule) == (4, "G2")


def test_a_position_is_not_made_up_for_a_game_with_gaps():
    Path("g.txt").write_text("game: switchboard\nplayers: ann, bob\nresult: unfinished\n\nann roll 5; move 2-1:C\n")
    with pytest.raises(dicecourt.DicecourtError, match="not noted"):
        position_after(replay("g.txt", 1, rulebook()), 1)
