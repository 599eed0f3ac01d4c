import json
import re
import shutil
import warnings
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import PIG, ROOT, cli, need, write_bot

import dicecourt
from dicecourt import DicecourtError, verify_log
from dicecourt.reports.formats import as_json
from dicecourt.reports.gates import format_verification

pytestmark = pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
FLAKY = "if self.rng.random() < 0.03:\n    raise ValueError\nif self.rng.random() < 0.01:\n    return 'no'\n"
FLAKY += "return self.rng.choice(view.legal)"


def play(game="ireland", bots=("greedy", "random"), log="log.txt", **settings):
    results = dicecourt.run_tournament(game, list(bots), log=log, jobs=1, **{"games": 6, "seed": 5} | settings)
    Path("results.json").write_text(as_json(results))
    return results


def games_in(path="log.txt"):
    return re.split(r"(?m)^(?=game: )", Path(path).read_text())[1:]


def discrepancy(games=None, results="results.json", **options):
    if games is not None:
        Path("log.txt").write_text("".join(games))
    found = verify_log("log.txt", results, **options)
    assert not found.ok
    return found.discrepancy


def edit_results(change):
    document = json.loads(Path("results.json").read_text())
    change(document)
    Path("results.json").write_text(json.dumps(document))


@pytest.mark.parametrize(
    "settings",
    [
        {"log": "log.jsonl.gz"},
        {"game": "switchboard", "pairing": False, "max_turns": 20},
        {"bots": ["random", "greedy", "b=random", "c=greedy"], "players": 3, "gauntlet": True, "mirror": True},
        {"games": 12, "shard": (2, 3)},
        {"only": 4},
        {"game": "pig", "bots": ["random", "b=random"], "plugins": [PIG]},
    ],
)
def test_an_honest_run_is_verified(settings):
    results = play(**settings)
    plugins = settings.get("plugins", ())
    found = verify_log(settings.get("log", "log.txt"), "results.json", bot="random=random", plugins=plugins)
    assert (found.discrepancy, found.ok, found.games, found.digest) == (None, True, results.games, results.digest)
    assert found.bot_choices > found.bot_games > 0


@pytest.mark.parametrize(
    ("game", "on_forfeit"),
    [
        ("ireland", "play-on"),
        pytest.param("ireland", "share", marks=pytest.mark.slow),
        pytest.param("switchboard", "play-on", marks=pytest.mark.slow),
        pytest.param("switchboard", "share", marks=pytest.mark.slow),
    ],
)
def test_honest_forfeits_are_verified(game, on_forfeit):
    write_bot("flaky.py", FLAKY)
    write_bot("shy.py", members="def __init__(self):\n    assert self.rng.random() > 0.3")
    results = play(game, ["flaky.py", "b=flaky.py", "shy.py"], games=30, on_forfeit=on_forfeit, out="run")
    assert len(results.forfeited) > 10
    assert verify_log("log.txt", "run", bot="shy=shy.py").discrepancy is None
    assert verify_log("log.txt", "results.json", bot="b=flaky.py").discrepancy is None


@pytest.mark.parametrize("log", ["log.txt", "log.jsonl"])
def test_a_card_used_as_a_second_turn_in_a_row_starts_is_not_taken_for_the_end_of_the_first(log):
    results = play(seed=254014253310824758120396748213315417286, only=711, log=log)
    assert results.decisions == 76
    assert verify_log(log, "results.json", bot="random=random").discrepancy is None


def test_passes_just_before_a_forfeit_are_counted():
    write_bot("wary.py", "assert self.rng.random() > 0.02\nreturn view.legal[-1]")
    play(bots=["wary.py", "b=wary.py"], games=200)
    assert verify_log("log.txt", "results.json").discrepancy is None


def swapped_names(game):
    return re.sub("greedy|random", lambda name: "greedy" if name[0] == "random" else "random", game)


def forfeited_by(game, name, reason="crash"):
    """Cut short at this player's last turn."""
    return re.sub("result: .*", "result: forfeit", game[: game.rindex(f"\n{name} ")]) + f"\n{name} forfeit {reason}\n\n"


def third(change):
    return lambda games: [*games[:2], change(games[2]), *games[3:]]


@pytest.mark.parametrize(
    ("tamper", "kind", "number"),
    [
        (third(lambda game: ""), "missing", 3),
        (lambda games: games[:-1], "missing", 6),
        (third(lambda game: game * 2), "repeated", 3),
        (lambda games: [*games, games[1]], "repeated", 2),
        (lambda games: [*games, games[1].replace("number: 2", "number: 7")], "extra", 7),
        (lambda games: [games[0], games[2], games[1], *games[3:]], "missing", 2),
        (lambda games: [*games[:2], games[0].replace("number: 1", "number: 3"), *games[3:]], "altered", 3),
        (third(swapped_names), "reseated", 3),
        (third(lambda game: re.sub("result: .*", "result: draw", game)), "illegal", 3),
        (third(lambda game: re.sub("seed: .*\n", "", game)), "altered", 3),
        (third(lambda game: re.sub("number: .*\n", "", game)), "missing", 3),
        (third(lambda game: game.replace("max-turns: 1000", "max-turns: 999")), "altered", 3),
        (third(lambda game: forfeited_by(game, "greedy")), "altered", 3),
    ],
)
def test_a_tampered_log_names_its_first_wrong_game(tamper, kind, number):
    play()
    wrong = discrepancy(tamper(games_in()))
    assert (wrong.kind, wrong.game) == (kind, number)


def test_every_figure_of_the_results_is_held_to_the_log():
    play(bots=["greedy", "random", "b=random"], players=2)
    honest = Path("results.json").read_text()
    document = json.loads(honest)
    row = [key for key, value in document["standings"][0].items() if type(value) in (int, float) and "time" not in key]
    places = [("games",), ("decisions",), ("seats", 1), ("lengths", next(iter(document["lengths"])))]
    places += [("standings", 1, key) for key in row] + [("standings", 0, "forfeit_reasons", "crash")]
    for *parents, key in [*places, ("pairs", 2, "a_points"), ("pairs", 0, "games")]:
        holder = document = json.loads(honest)
        for parent in parents:
            holder = holder[parent]
        holder[key] += 1
        Path("results.json").write_text(json.dumps(document))
        assert str(key) in discrepancy().message
    for change in (
        lambda results: results["standings"].reverse(),
        lambda results: results["standings"].pop(),
        lambda results: results["standings"].append(results["standings"][0]),
        lambda results: results["pairs"].pop(),
        lambda results: results.update(digest="0" * 64),
        lambda results: results.update(forfeited={"99": 3}),
    ):
        Path("results.json").write_text(honest)
        edit_results(change)
        assert discrepancy().kind == "results"


def forge(choose):
    """A run whose log and results agree, but in which other code played under the hash of mine.py."""
    write_bot("mine.py")
    (true,) = [row.entry_hash for row in play(bots=["mine.py", "greedy"]).standings if row.name == "mine"]
    write_bot("other.py", choose)
    play(bots=["mine=other.py", "greedy"], move_time=0.3, games=2)
    assert discrepancy(bot="mine=mine.py").kind == "entry"
    edit_results(lambda results: [row.update(entry_hash=true) for row in results["standings"]])
    edit_results(lambda results: results.update(command=""))
    assert verify_log("log.txt", "results.json").ok


@pytest.mark.parametrize(
    ("choose", "words"),
    [("return view.legal[0]", "but mine chooses"), ("raise ValueError", "forfeit crash"), ("time.sleep(9)", "timeout")],
)
@pytest.mark.slow_after_first
def test_a_bot_exposes_a_forgery_that_agrees_with_itself(choose, words):
    forge(choose)
    wrong = discrepancy(bot="mine=mine.py")
    assert (wrong.kind, wrong.game) == ("choice", 1)
    assert words in wrong.message


@pytest.mark.slow
def test_a_real_timeout_is_confirmed_and_a_near_one_is_noted():
    write_bot("slow.py", "time.sleep(0.5)\nreturn view.legal[0]")
    play(bots=["slow.py", "greedy"], move_time=0.2, games=2)
    found = verify_log("log.txt", "results.json", bot="slow=slow.py")
    assert (found.discrepancy, found.notes) == (None, [])
    edit_results(lambda results: results["setup"].update(move_time=3))
    found = verify_log("log.txt", "results.json", bot="slow=slow.py")
    assert found.ok
    assert "2 timeouts did not happen here" in found.notes[0]


def test_a_folder_names_a_game_that_is_legal_but_not_the_one_played():
    play(out="run")
    honest = games_in()
    play(bots=["greedy=random", "random"])
    assert discrepancy([*honest[:3], games_in()[3], *honest[4:]], "run").game == 4
    assert "digest" in discrepancy(results=dicecourt.load_results("run")).message


def test_a_bot_is_confirmed_in_a_sandbox():
    need("bwrap")
    write_bot("mine.py")
    play(bots=["mine.py", "greedy"], games=2)
    assert verify_log("log.txt", "results.json", bot="mine=mine.py", sandbox=True).ok


def test_a_run_that_the_first_release_stored_has_a_setup():
    Path("old").mkdir()
    shutil.copy(ROOT / "tests/release/samples/run.sqlite", "old")
    with warnings.catch_warnings(action="ignore"):
        results = dicecourt.load_results("old")
    assert sorted(results.setup.labels) == sorted(row.name for row in results.standings)
    assert (results.setup.on_forfeit, results.setup.load_time) == ("share", None)


def test_results_of_setup_version_1_still_verify():
    samples = ROOT / "tests/samples/verify"
    assert verify_log(samples / "log.txt.gz", samples / "results.json").games == 2
    assert verify_log(samples / "log.txt.gz", samples / "results.json").ok


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda results: results.pop("setup"), "release 1.0"),
        (lambda results: results.pop("standings"), "not the JSON"),
        (lambda results: results.update(seed="x"), "seed: no run"),
        (lambda results: results.update(games="many"), r"Expected `int`.*\$\.games"),
        (lambda results: results["setup"].update(version=4), "version '4'"),
        (lambda results: results["setup"].update(seats=0), "setup.seats"),
        (lambda results: results["setup"].update(shard=[1, 0]), "setup.shard"),
        (lambda results: results["setup"].update(board_hash="0"), "--board"),
    ],
)
def test_unusable_results_are_refused(change, words):
    play(games=2)
    edit_results(change)
    with pytest.raises(DicecourtError, match=words):
        verify_log("log.txt", "results.json")


def test_the_command():
    play()
    assert "verified: 6 games" in cli("verify", "log.txt", "results.json").stdout
    assert "not the JSON" in cli("verify", "results.json", "log.txt", status=2).stderr
    Path("log.txt").write_text("".join(games_in()[1:]))
    assert "log.txt:1: game 1 is missing" in cli("verify", "log.txt", "results.json", status=1).stdout
    found = verify_log("log.txt", "results.json")
    assert "game 1" in ElementTree.fromstring(format_verification(found, "junit")).find(".//failure").get("message")
    assert format_verification(found, "github").startswith("::error file=log.txt,line=1")
    assert json.loads(format_verification(found, "json"))["discrepancy"]["kind"] == "missing"


def test_a_league_is_verified_from_its_json_and_its_folder():
    field = "ireland random greedy b=random --players 2 --out league --rounds 3 --anchor b --jobs 1 --log log.txt"
    Path("results.json").write_text(cli("league", *field.split(), "--format", "json").stdout)
    assert verify_log("log.txt", "results.json", bot="b=random").discrepancy is None
    assert verify_log("log.txt", "league").discrepancy is None
    assert discrepancy(games_in()[1:], "league").kind == "missing"


def test_a_log_whose_board_was_not_given_is_not_called_altered():
    text = next(iter(dicecourt.load_game("ireland").boards.values())).read_text()
    Path("club.toml").write_text(re.sub(r'(?m)^name = ".*"', 'name = "club"', text, count=1))
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, board="club.toml", log="log", out="out")
    assert verify_log("log", "out", board="club.toml").ok
    with pytest.raises(DicecourtError, match="game 1 names the board 'club'; give its file with --board"):
        verify_log("log", "out")


def test_a_comparison_is_stored_up_to_its_verdict():
    def compare(**bounds):
        return dicecourt.compare_bots("ireland", "greedy", "random", seed=1, out="gate", log="log", **bounds).games

    for bounds, games in [({}, 208), ({}, 208), ({"elo1": 5}, None)]:
        played, found = compare(**bounds), verify_log("log", "gate")
        assert found.ok
        assert found.games == played
        assert played == games if games else played > 208
    assert compare() == 208
    assert dicecourt.load_results("gate").games == played


@pytest.mark.parametrize("on_forfeit", ["share", "play-on"])
@pytest.mark.slow_after_first
def test_a_bot_that_takes_its_worker_down_as_it_begins_is_confirmed(on_forfeit):
    """The run logs that forfeit at a later choice, when it plays the game again."""
    write_bot("dies.py", members="def __init__(self):\n    self.rng.random() < 0.5 and os._exit(1)")
    results = play(bots=["dies.py", "random", "b=random"], games=3, on_forfeit=on_forfeit)
    assert results.forfeited
    assert verify_log("log.txt", "results.json", bot="dies=dies.py").discrepancy is None


def test_a_game_in_another_order_than_the_runs_is_altered():
    play(games=2, options={"setup": "free"})
    first, second = games_in()
    swapped = re.sub(r"(?m)^(\w+ enter .*\n)(\w+ enter .*\n)", r"\2\1", first)
    assert swapped != first
    assert dicecourt.check_transcripts("log.txt").ok
    wrong = discrepancy([swapped, second])
    assert (wrong.kind, wrong.game) == ("altered", 1)
