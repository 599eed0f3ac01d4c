"""Games at a table: changes, cards of any kind, rulings, the newer gaps, and `moves`."""

import csv
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import cli, game_of
from table_games import table_game, with_gaps, write_box

import dicecourt
from dicecourt.cli import main
from dicecourt.support.errors import DicecourtError, DicecourtWarning

HEADING = "game: ireland\nplayers: ann, bob\nresult: unfinished\n"
DEAL = """ann towns Waterford Newry Portlaoise Arklow Longford
bob towns Donegal Tipperary Sligo Enniskillen Derry
ann ports Shannon Dublin
bob ports Cork Belfast
"""
THROWS = "ann roll 1 4\nbob roll 6 2\n"
PIECES = """bob block Letterkenny-Donegal:1
ann block Coleraine-F1:1
bob block Letterkenny-Donegal:4
ann block F1-F2:1
bob block Ballymena-Omagh:3
ann block F2
bob block Omagh-Armagh:3
ann block F4
bob enter Cork
ann enter Shannon
"""
IRELAND = HEADING + DEAL + THROWS + PIECES  # play starts on line 20
UNSEEN = re.sub(r"(towns|ports)(.*)", lambda deal: deal[1] + " ?" * deal[2].count(" "), IRELAND)
DRAWS = "bob roll 4 2; move Clonmel-Youghal:4; draw "
SWITCHBOARD = "game: switchboard\nplayers: ann, bob\nresult: unfinished\nann roll 2 3; move 2-1:C"


@pytest.fixture(autouse=True)
def box(in_scratch_folder):
    write_box()


def command(*words, text=None):
    if text is not None:
        Path("game.txt").write_text(text + "\n")
    done = CliRunner().invoke(main, words, catch_exceptions=False)
    return done.exit_code, done.output


def checked(text, **more):
    Path("game.txt").write_text(text + "\n")
    return dicecourt.check_transcripts("game.txt", board=more.pop("board", "box.toml"), **more)


def verdict(text, **more):
    result = checked(text, **more)
    assert not result.errors
    return f"{result.faults[0].line} {result.faults[0].rule}" if result.faults else "legal"


def moves(text, *words):
    status, printed = command("moves", "game.txt", "--board", "box.toml", "--format", "json", *words, text=text)
    assert status == 0, printed
    return json.loads(printed)


@pytest.mark.parametrize("start", [IRELAND, UNSEEN], ids=["seen", "unseen"])
@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("ferry; put ann Sligo; owes ann 2\nbob roll 1 1; move Youghal\nbob roll 1 1", "legal"),
        ("ferry; owes ann 1\nann roll 1 1", "21 I6"),
        ("Ferry, put ANN on sligo and then owes ann 1 turn.\nbob roll 1 1", "legal"),
        ("ferry;\n  put ann Sligo;\nagain\nbob roll 1 1", "legal"),
        ("tea; again\nann roll 1 1", "21 I6"),
        ("sunshine\nann roll 1 1", "legal"),
        ("puncture; put ann Sligo", "20 G7"),
        ("ferry\nann put ann Sligo", "21 G7"),
        ("ferry\nann roll 1 1\nbob put ann Sligo", "22 G7"),
        ("ferry; put cat Sligo", "20 G1"),
        ("ferry; owes ann 100", "20 G8"),
        ("gift; take bob Sligo; give ann Sligo", "legal"),
        ("gift; take bob Sligo; take bob Sligo", "20 G8"),
        ("gift; give ann Naas; give bob Naas", "20 G8"),
        ("gift; give ann Cork", "20 G8"),
        ("gift; take bob ?; give ann ?", "legal"),
        ("gift; give bob Clonmel; again\nbob roll 2 2; move Clonmel", "legal"),
        ("gift; give bob Clonmel; again\nbob roll 1 2; move F27-Clonmel:2", "21 I7"),
        ("cattle; add block Sligo", "20 G8"),
        ("cattle; add block F2", "20 G8"),
        ("cattle; remove block F26", "20 G8"),
        ("cattle; add F5; add F6; add F7; add F8; add F9", "20 G8"),
        ("cattle; add block F26-Shannon:2\nann roll 2 1; move F26", "21 I8"),
        ("shamrock; keep\nann roll 2 1; move F26; draw flood; owes ann 2\nbob use shamrock; owes ann 0", "legal"),
        ("shamrock; keep; keep", "20 G8"),
        ("shamrock; keep; clear F2", "20 I13"),
        ("shamrock; use shamrock", "20 G8"),
    ],
)
def test_a_card_of_any_kind(start, rest, expected):
    assert verdict(start + DRAWS + rest) == expected


def test_a_token_that_is_put_on_a_town_arrives_there():
    towns = ["Donegal", "Tipperary", "Sligo", "Enniskillen", "Derry", "Belfast"]
    tour = DRAWS + "ferry; " + "; ".join(f"put bob {town}" for town in towns)
    for start in IRELAND, UNSEEN:
        assert verdict(start.replace("unfinished", "bob") + tour) == "legal"
    assert verdict(IRELAND.replace("unfinished", "bob") + tour.replace("Sligo", "Naas")) == "3 G5"


def test_a_deck_with_other_cards_shows_their_texts_and_is_not_played():
    status, printed = command("run", "ireland", "greedy", "random", "--board", "box.toml")
    assert status == 2
    assert "ferry" in printed
    assert "roadworks" not in printed
    game = IRELAND + DRAWS + "sunshine; add block F2"
    assert (
        "Card sunshine: Enjoy the view"
        in command("check", "game.txt", "--explain", "--board", "box.toml", text=game)[1]
    )
    assert "Card sunshine: Enjoy the view" in command("replay", "game.txt", "--board", "box.toml")[1]
    command("board", "ireland", "--board", "box.toml", "--html", "board.html")
    assert "sunshine: Enjoy the view &lt;b&gt;&amp; rest" in Path("board.html").read_text()


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (IRELAND + "bob roll 4 2; move Naas stands\nann roll 1 1", ["I7"]),
        (UNSEEN + "bob roll 4 2; move Naas, stands\nann roll 1 1", ["I7"]),
        (IRELAND + "ann roll 2 1 stands; move F26", ["I6"]),
        (IRELAND + "bob roll 4 2; move Clonmel-Youghal:4\nann roll 2 1 (stands)", ["I11"]),
        (IRELAND + "bob roll 6 2; move Clonmel-Youghal:2; draw tea stands; again\nbob roll 1 1", ["I11"]),
        (IRELAND + "bob roll 6 2; move Clonmel-Youghal:2; lift F2 stands; block F5 stands", ["I10", "I4"]),
        (IRELAND + "bob roll 6 2; move Clonmel-Youghal:2; owes ann 1 stands\nbob roll 1 1", ["G7"]),
        (IRELAND.replace("ann block F4", "ann block F5 stands"), ["I4"]),
        (IRELAND + "bob roll 6 2 stands", []),
        (SWITCHBOARD + "; shift 2-3 to 0,1; again stands\nann roll 1 1", ["G7"]),
        (SWITCHBOARD + "; lay 1-1 at 0,0 turned 90 stands; put bob 6-6:C stands\nbob roll 1 1", ["G7", "G7"]),
        (SWITCHBOARD + "; shift 4-4 to 0,1 stands", ["S7"]),
    ],
)
def test_a_ruling_is_a_fault_unless_allowed(text, rules):
    strict, lenient = checked(text), checked(text, allow_rulings=True)
    assert ([fault.rule for fault in strict.faults], strict.ruled) == (rules[:1], 0)
    assert (lenient.ok, lenient.ruled, [each.rule for each in lenient.rulings]) == (True, bool(rules), rules)


@pytest.mark.parametrize(
    "event", ["put bob 2-1:C", "put bob 1-1:E", "lay 1-1 to 2,2", "bump 1-1:N", "shift 2-3 to 1,1"]
)
def test_what_is_impossible_cannot_stand(event):
    assert checked(f"{SWITCHBOARD}; {event} stands", allow_rulings=True).illegal == 1


def test_rulings_have_a_limit():
    (fault,) = checked(SWITCHBOARD + "\nann again stands" * 1001, allow_rulings=True).faults
    assert (fault.line, fault.message) == (1005, "the game is over the limit of 1,000 rulings")


def test_a_spreadsheet_may_hold_changes_and_rulings():
    rows = "game,switchboard\nplayers,ann,bob\nresult,unfinished\n"
    rows += "ann,roll 2 3,move 1-1:C,stands,again stands\nann,roll 1 1,move ?\n"
    Path("game.csv").write_text(rows)
    result = dicecourt.check_transcripts("game.csv", allow_rulings=True)
    assert (result.faults, [each.rule for each in result.rulings]) == ([], ["S4", "G7"])


def test_players_may_be_called_put_and_stands():
    game = (IRELAND + DRAWS + "horse-fair; send ann\nann roll 1 1").replace("ann", "stands").replace("bob", "put")
    game = game.replace("Shstandson", "Shannon")
    assert verdict(game, board=()) == "legal"


def test_verify_allows_no_ruling():
    results = dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, seed=1, log="log.txt", jobs=1)
    text = Path("log.txt").read_text()
    Path("log.txt").write_text(re.sub(r"(greedy roll \d \d); move", r"\1; owes random 0 stands; move", text, count=1))
    assert dicecourt.check_transcripts("log.txt", allow_rulings=True).ruled == 1
    assert dicecourt.verify_log("log.txt", results).discrepancy.kind == "illegal"


def test_report_goes_on_through_rulings_and_leaves_out_an_illegal_game():
    games = [table_game(game_of("switchboard"), seed, slips=0.3) for seed in range(3)]
    assert all(rulings for _, rulings in games)
    text = games[0][0] + games[1][0] + games[2][0].replace(" stands", "")
    status, printed = command("report", "game.txt", "--html", "page.html", text=text)
    assert not re.search(r">Bot<|µs|Longest", Path("page.html").read_text())
    assert status == 1
    assert "game 3 is illegal, and is left out" in printed
    assert "rated 2 games with rulings" in printed
    assert "2 games, from transcripts" in printed
    assert not re.search(r"\bbot\b|µs", printed)
    with pytest.raises(DicecourtError, match="game 3 breaks"):
        dicecourt.rate_transcripts("game.txt")


def test_a_game_is_rated_once_however_its_dice_are_written():
    dicecourt.run_tournament("switchboard", ["greedy", "random"], games=2, seed=1, log="log.txt", jobs=1)
    typed = re.sub(r"roll (\d) (\d)", r"roll \2 \1", re.sub(r"seed: .*\n", "", Path("log.txt").read_text()))
    Path("typed.txt").write_text(typed)
    for files in ["log.txt", "typed.txt"], ["typed.txt", "log.txt"]:
        with pytest.warns(DicecourtWarning, match="left out 2 repeated games"):
            assert dicecourt.rate_transcripts(files).games == 2


@pytest.mark.parametrize(
    "gaps",
    [
        {"block": 1},
        pytest.param({}, marks=pytest.mark.slow),
        pytest.param({"hands": True}, marks=pytest.mark.slow),
        pytest.param({"move": 0.1}, marks=pytest.mark.slow),
        pytest.param({"draw": 0.3}, marks=pytest.mark.slow),
        pytest.param({"hands": True, "give": 0.5, "take": 0.5, "roll": 0.05}, marks=pytest.mark.slow),
    ],
    ids=str,
)
@pytest.mark.slow
def test_games_with_a_deck_of_twenty_are_refereed_replayed_analysed_and_converted(gaps):
    game = dicecourt.load_game("ireland", board="box.toml")
    for seed in range(1, 5):
        text, rulings = table_game(game, seed, 2 + seed % 2, slips=0.05)
        result = checked(with_gaps(text, seed, **gaps), allow_rulings=True)
        assert result.ok, (seed, result)
        assert gaps or len(result.rulings) == rulings, (seed, result)
    assert command("replay", "game.txt", "--board", "box.toml", "--html", "game.html")[0] == 0
    (analysed,) = dicecourt.analyse_transcripts("game.txt", board="box.toml", depth=0).games
    assert bool(analysed.samples) == bool(result.incomplete)
    assert analysed.rulings == len(result.rulings)
    assert sum(step.ruled for step in analysed.steps) == len(result.rulings)
    assert all(sum(step.chances) == pytest.approx(1, abs=1e-4) for step in analysed.steps)
    Path("game.jsonl").write_text(command("convert", "game.txt", "--to", "jsonl", "--board", "box.toml")[1])
    again = dicecourt.check_transcripts("game.jsonl", board="box.toml", allow_rulings=True)
    assert (again.ok, again.events, len(again.rulings)) == (True, result.events, len(result.rulings))


@pytest.mark.slow
def test_unseen_hands_hardly_change_the_winners_error_rate():
    text = table_game(game_of("ireland"), 3)[0]
    rates = []
    for record in text, with_gaps(text, 0, hands=True):
        assert "averaged over 8" in command("analyse", "game.txt", text=record)[1] or record == text
        rates.append({each.name: each.error_rate for each in dicecourt.analyse_transcripts("game.txt").players})
    winner = re.search(r"result: (\w+)", text)[1]
    assert rates[1][winner] == pytest.approx(rates[0][winner], abs=0.002)
    assert rates[1] != rates[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (IRELAND + "bob roll 4 2; move ?; draw ?\nann roll 1 1", "legal"),
        (IRELAND + "bob roll 6 2; move ?\nann roll 1 1; move ?\nbob roll 1 1; move Sligo", "22 I7"),
        (IRELAND + "bob roll 6 2; move Clonmel-Youghal:2; draw ?", "20 I11"),
        (IRELAND + DRAWS + "?; put ann Sligo", "legal"),
        (IRELAND.replace("block F4", "block ?") + DRAWS + "tea\nann roll 2 1; wait", "legal"),
        (IRELAND + DRAWS + "tea\nann roll 2 1; wait", "21 I9"),
        (IRELAND.replace("block F4", "block ?") + DRAWS + "roadworks; clear F5; block F4", "20 I13"),
        (SWITCHBOARD.replace("2-1:C", "?") + "\nbob roll 2 3; move 2-1:C; bump 1-1:C", "legal"),
    ],
)
def test_gaps(text, expected):
    assert verdict(text) == expected


def test_a_resignation_has_a_column_in_the_csv():
    Path("club.txt").write_text(IRELAND.replace("unfinished", "ann") + "bob resigns")
    rows = csv.DictReader(cli("report", "club.txt", "--format", "csv").stdout.splitlines())
    assert [(row["forfeits"], row["forfeits_other"]) for row in rows] == [("0", "0"), ("1", "1")]


def test_a_seed_fills_the_dice_around_a_move_that_was_not_seen():
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, seed=1, max_turns=60, log="log.txt", jobs=1)
    text = with_gaps(Path("log.txt").read_text(), 1, hands=True, move=0.1, roll=0.5, draw=1)
    result = checked(text, board=())
    assert (result.ok, result.incomplete, result.seed_verified) == (True, 2, 2)
    assert verdict(text.replace("seed: ", "seed: 1", 1), board=()) != "legal"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (IRELAND.replace("unfinished", "ann") + "bob resigns", "legal"),
        (IRELAND.replace("unfinished", "bob") + "bob resigned.", "3 G5"),
        (IRELAND.replace("unfinished", "ann") + "bob forfeit timeout", "3 G5"),
        (IRELAND + "bob roll 6 2\nmove Clonmel", "21 G1"),
        (IRELAND + "bob roll 6 2; # a note\n\nmove Clonmel-Youghal:2", "legal"),
        (IRELAND + DRAWS + "ferry\nput ann Sligo\n" + IRELAND, "21 G1"),
        (IRELAND + DRAWS + "ferry\nTake two\n" + IRELAND, "legal"),
        (IRELAND + DRAWS + "tea\nann roll 2 2; move Shannon-Limerick:4", "legal"),
        (SWITCHBOARD + "; shift 2-3 above 1-1\nbob roll 1 3; move 1-1:N", "legal"),
        (SWITCHBOARD + "; shift 2-3 below 1-1", "4 S8"),
    ],
)
def test_as_people_write_it(text, expected):
    assert verdict(text) == expected


def test_a_cell_is_named_by_where_a_tile_lies_now():
    text = SWITCHBOARD + "; lay 6-6 to 0,0 stands; shift 2-3 to the right of 6-6, turned 270"
    assert checked(text, allow_rulings=True).ok
    assert "shift 2-3 to 0,1 turned 270" in command("replay", "game.txt")[1]


def test_a_square_past_a_fork_is_read_if_only_one_can_be_meant():
    game = game_of("ireland")
    read = [game.spell(game.read(f"move Dublin-Naas:{count}", ())[0], ()) for count in (1, 2, 3)]
    assert len(set(read)) == 3
    assert all("F21" in each for each in read)
    assert "between Dublin and Naas has" in checked(IRELAND + "bob roll 1 1; move Dublin-Naas:40").faults[0].message


def test_a_free_set_up_may_be_written_player_by_player_and_with_no_throws():
    deal = DEAL.splitlines()
    by_player = "".join(f"{deal[seat]}; {deal[seat + 2][4:]}\n" for seat in (1, 0))
    for written in by_player, "":
        text = HEADING + "options: setup=free\n" + written + PIECES + "ann roll 2 1; move F26"
        assert verdict(text) == "legal"
        assert verdict(text.replace("free", "strict")) != "legal"


def test_a_six_on_either_die():
    blocked = IRELAND.replace("block F4", "block F26-Shannon:2") + DRAWS + "tea\nann roll "
    either = {"six": "either-die"}
    assert "wait" in moves(blocked + "6 1")["legal"]
    passing = moves(blocked + "6 1", "--set", "six=either-die")["legal"]
    assert "wait" not in passing
    move = next(each for each in passing if each not in moves(blocked + "6 1")["legal"])
    assert "six=either-die" in checked(f"{blocked}6 1; {move}").faults[0].message
    assert [verdict(f"{blocked}{dice}; {move}", options=either) for dice in ("6 1", "7", "4 3")] == [
        "legal",
        "legal",
        "21 I8",
    ]


@pytest.mark.parametrize(
    ("game", "options"), [("switchboard", {"turn-shifted": "no"}), ("ireland", {"six": "either-die"})]
)
@pytest.mark.slow_after_first
def test_the_readings_play_and_referee(game, options):
    bots = ["random", "greedy", "expert", "master"]
    results = dicecourt.run_tournament(
        game, bots, players=2, games=12, seed=1, options=options, max_turns=60, log="log", jobs=1
    )
    assert dicecourt.verify_log("log", results).ok
    assert not any(row.forfeits for row in results.standings)
    assert "turned" not in Path("log").read_text()


def test_a_shifted_tile_may_keep_its_direction():
    assert verdict(SWITCHBOARD + "; shift 2-3 to 0,1", options={"turn-shifted": "no"}) == "legal"
    assert verdict(SWITCHBOARD + "; shift 2-3 to 0,1 turned 90", options={"turn-shifted": "no"}) == "4 S8"


def test_moves_at_the_end_at_a_turn_and_with_a_supposed_throw():
    game = SWITCHBOARD.replace("result: unfinished\n", "")
    at_end = moves(game)
    assert (at_end["player"], at_end["decision"], at_end["legal"][-1]) == ("ann", "shift", "pass")
    assert moves(game, "--roll", "2 3") == {
        "player": "bob",
        "decision": "move",
        "legal": ["move 2-1:C"],
        "depends": [],
        "turn": 2,
    }
    disputed = game + "\nbob roll 1 1; move 6-6:C"
    assert moves(disputed, "--turn", "2")["legal"] == ["move 1-1:C"]
    assert moves(disputed, "--turn", "1", "--roll", "1+1")["legal"] == ["move 1-1:C"]
    assert command("moves", "game.txt")[0] == 1
    assert command("moves", "game.txt", "--turn", "9", text=game)[0] == 2
    assert "ann is to move" in command("moves", "game.txt", "--roll", "1 1", text=game.partition(";")[0])[1]


def test_moves_says_which_actions_depend_on_unseen_cards():
    seen, unseen = [moves(start, "--roll", "4 2") for start in (IRELAND, UNSEEN)]
    assert not seen["depends"]
    assert set(seen["legal"]) < set(unseen["legal"])
    assert {"move Youghal", "move Clonmel-Youghal:4"} <= set(unseen["depends"])
    assert moves(UNSEEN, "--roll", "1 1")["legal"] != moves(UNSEEN, "--roll", "1 1")["depends"]
    assert moves(HEADING + THROWS + PIECES, "--roll", "4 2") == unseen


def test_moves_takes_a_position():
    state = dicecourt.load_game("ireland", options={"waits": 1}).start(["a", "b", "c"], 5)
    for _ in range(14):
        state.apply(state.legal[0])
    for given in state.position(), "game.txt":
        printed = command("moves", given, "--format", "json", text=state.position())[1]
        assert json.loads(printed)["legal"] == list(map(str, state.legal))


def test_a_position_is_refused_if_it_would_lose_a_change():
    words = "replay", "game.txt", "--board", "box.toml", "--position"
    assert "tokens=Sligo/" in command(*words, text=IRELAND + DRAWS + "ferry; put ann Sligo")[1]
    assert command(*words, text=IRELAND + DRAWS + "shamrock; keep")[0] == 2
