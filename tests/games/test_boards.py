import re
from pathlib import Path

import pytest
from helpers import SAMPLES, cli, game_of

import dicecourt


def edited(game, old, new):
    text = next(iter(game_of(game).boards.values())).read_text()
    assert old in text
    Path("board.toml").write_text(text.replace(old, new, 1))
    return "board.toml"


@pytest.mark.parametrize(
    ("game", "old", "new", "message"),
    [
        ("switchboard", '1-2 = { E = "Y"', '1-2 = { E = "Q"', "tiles.1-2.E: a colour is Y, G, R or F"),
        (
            "switchboard",
            '1-2 = { E = "Y", S = "Y", ',
            "1-2 = { ",
            "tiles.1-2: a tile has a centre C and one to four",
        ),
        ("switchboard", "6-6 =", "7-1 =", "tiles.7-1: tiles are named"),
        ("switchboard", 'C = "F"', 'C = "Y"', "tiles: one centre spot must be FINISH"),
        ("switchboard", "[tiles]", "[tiles", "not TOML"),
        ("switchboard", "version = 1", "version = 2", "version: this release reads boards of version 1"),
        (
            "ireland",
            'to = "Derry"',
            'to = "Dery"',
            "roads[2].to: there is no town or fork 'Dery'; did you mean Derry?",
        ),
        ("ireland", '"BYR"', '"BYX"', "roads[2].squares: squares are Y, R or B"),
        ("ireland", '"BYR"', f'"{"Y" * 300}"', "over the limit of 512"),
        ("ireland", "number = 2,", "number = 1,", "towns[1].number: '1' names two places"),
        ("ireland", "number = 2,", 'number = "two",', "Expected `int | null`, got `str` - at `$.towns[1].number`"),
        ("ireland", "port = true", "prot = true", "unknown field `prot` - at `$.towns[4]`"),
        ("ireland", "steps = 3", "steps = 99", "Expected `int` <= 12 - at `$.chance[4].steps`"),
        ("ireland", ", steps = 3", "", "chance[4].steps: a forward card"),
        (
            "ireland",
            '"forward"',
            '"ferry"',
            "chance[4].effect: an effect is keep, miss, again, forward, go, send or other",
        ),
        ("ireland", '"forward"', '"go"', "chance[4].steps: a forward card, and no other"),
        ("ireland", '"miss"', '"send"', ".town: a go or send card, and no other, has a town"),
        ("ireland", "count = 4", "count = 120", "chance: 140 cards is over the limit of 128"),
        (
            "ireland",
            '{ from = "Belmullet", to = "F11", squares = "" },',
            "",
            "no road leads from Ballycastle to Belmullet",
        ),
    ],
)
def test_a_faulty_board_gets_its_file_key_and_cause(game, old, new, message):
    with pytest.raises(dicecourt.DicecourtError, match=f"^board.toml: .*{re.escape(message)}"):
        dicecourt.load_game(game, board=edited(game, old, new))


def test_a_tangle_of_roads_is_refused():
    towns = ", ".join(f'{{ id = "T{n}" }}' for n in range(9))
    roads = ", ".join(f'{{ from = "T{a}", to = "T{b}" }}' for a in range(9) for b in range(a))
    Path("board.toml").write_text(f'game = "ireland"\nname = "x"\ntowns = [{towns}]\nroads = [{roads}]')
    with pytest.raises(dicecourt.DicecourtError, match="routes of 12 steps, the most from T0; the limit is 1,000,000"):
        dicecourt.load_game("ireland", board="board.toml")


def test_a_log_is_tied_to_its_board():
    board = edited("ireland", '"BYR"', '"BYRY"')
    cli("run", "ireland", "greedy", "random", "--games", 2, "--board", board, "--log", "log")
    assert "2 legal" in cli("check", "log", "--board", board).stdout
    assert "G2 the game was played on a different board" in cli("check", "log", status=1).stdout


def test_only_what_bears_on_play_is_hashed():
    moved = dicecourt.load_game("ireland", board=edited("ireland", "at = [558, 40]", "at = [1, 2]"))
    assert moved.board_hash == game_of("ireland").board_hash


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_board_saved_on_windows(encoding):
    text = next(iter(game_of("ireland").boards.values())).read_text()
    Path("board.toml").write_text(text, encoding=encoding, newline="\r\n")
    assert dicecourt.load_game("ireland", board="board.toml").board_hash == game_of("ireland").board_hash


def test_logs_check_on_a_board_of_tight_loops():
    board = SAMPLES / "clover-v1.toml"
    dicecourt.run_tournament("ireland", ["random"] * 2, games=600, seed=1, board=board, log="log", max_turns=200)
    assert dicecourt.check_transcripts("log", board=board).legal == 600


def test_a_board_may_name_its_game_by_title():
    text = (SAMPLES / "clover-v1.toml").read_text().replace('game = "ireland"', 'game = "Discovering Ireland"')
    Path("board.toml").write_text(text)
    assert "Discovering" in text
    assert dicecourt.load_game("ireland", board="board.toml").board.name == "clover"
