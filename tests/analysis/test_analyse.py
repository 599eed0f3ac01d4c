import json
import re
from xml.etree import ElementTree

import pytest
from helpers import GAMES, ROOT, cli

import dicecourt
from dicecourt import DicecourtError, analyse_transcripts
from dicecourt.reports.analysis import format_analysis


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("analyse") / "games.txt"
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=4, seed=7, log=path, jobs=1, max_turns=20)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_error_rates_rank_the_bots(game, tmp_path):
    bots = ["master", "greedy", f"sloppy={ROOT / 'benchmarks/bots/sloppy.py'}", "random"]
    size = {"games": 24} if game == "ireland" else {"games": 12, "max_turns": 40}
    dicecourt.run_tournament(game, bots, players=2, seed=1, log=tmp_path / "log", jobs=1, **size)
    players = analyse_transcripts(tmp_path / "log").players
    assert [each.name for each in players] == ["master", "greedy", "sloppy", "random"]


def test_the_totals_are_those_of_the_steps(log):
    analysis = analyse_transcripts(log)
    assert analysis == analyse_transcripts(log, jobs=2)
    lines = log.read_text().split("\n")
    for player in analysis.players:
        steps = [step for game in analysis.games for step in game.steps if step.player == player.name]
        costs = [step.cost for step in steps if step.cost is not None]
        assert player.error_rate == pytest.approx(sum(costs) / len(costs))
        assert player.worst_moves[0].cost == max(costs)
        assert all(step.action in lines[step.line - 1] for step in steps if step.action != "pass")
        assert all(step.luck is not None for step in steps if step.action.startswith(("roll", "draw", "towns")))
    first, second = analysis.players
    assert first.luck == pytest.approx(-second.luck, abs=1e-3)
    assert first.luck


def test_one_game_and_one_player(log):
    whole, part = analyse_transcripts(log, game=2), analyse_transcripts(log, game=2, player="random")
    assert [game.game for game in part.games] == [2]
    assert part.players == [each for each in whole.players if each.name == "random"]
    for keywords, message in ({"game": 9}, "no game 9"), ({"player": "x"}, "player 'x'"), ({"depth": 9}, "0 to 3"):
        with pytest.raises(DicecourtError, match=message):
            analyse_transcripts(log, **keywords)


def test_illegal_games_are_named(log, tmp_path):
    path = tmp_path / "bad.txt"
    path.write_text(re.sub(r"move \S+", "move nowhere", log.read_text(), count=1))
    done = cli("analyse", path, "--format", "json", "--jobs", 1, "--depth", 0, status=1)
    assert "game 1 is left out" in done.stderr
    assert len(json.loads(done.stdout)["games"]) == 3


@pytest.mark.slow
def test_a_game_with_gaps_is_averaged_over_samples(tmp_path):
    log = tmp_path / "games.txt"
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, seed=7, log=log, jobs=1, max_turns=2)
    log.write_text(re.sub(r"ports \S+ \S+", "ports ? ?", re.sub(r"(?m)^seed:.*\n", "", log.read_text()), count=1))
    assert [game.samples for game in analyse_transcripts(log, depth=0).games] == [8, 0]


def test_every_format(log):
    analysis = analyse_transcripts(log, game=1)
    for form in ("table", "markdown", "json", "github"):
        assert analysis.players[-1].worst_moves[0].best in format_analysis(analysis, form)
    assert format_analysis(analysis, "csv").startswith("name,games,decisions,error_rate,luck\n")
    assert ElementTree.fromstring(format_analysis(analysis, "junit"))[0].get("failures") == "0"


def test_the_page_has_each_step_at_its_frame(log, tmp_path):
    cli("replay", log, "--analyse", "--html", tmp_path / "page.html")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', (tmp_path / "page.html").read_text())[1])
    for frame, notes in list(zip(data["frames"], data["analysis"], strict=True))[1:]:
        assert [step["action"] for step in notes["steps"] if step["action"] != "pass"] == [frame["event"]]
        assert sum(notes["chances"]) == pytest.approx(1, abs=1e-4)


def test_a_name_is_one_player_in_any_letter_case(tmp_path):
    log = tmp_path / "games.txt"
    dicecourt.run_tournament("switchboard", ["greedy", "random"], games=4, seed=7, log=log, jobs=1, max_turns=20)
    first, second, rest = log.read_text().partition("\ngame: ")
    (tmp_path / "mixed.txt").write_text(first.replace("random", "Random") + second + rest)
    plain = analyse_transcripts(log, depth=0)
    for player in (None, "RANDOM"):
        mixed = analyse_transcripts(tmp_path / "mixed.txt", player=player, depth=0)
        worst = mixed.players[-1]
        assert (worst.name, worst.games, worst.error_rate) == ("Random", 4, plain.players[-1].error_rate)


def test_only_a_player_whose_cards_are_known_gets_costs(tmp_path):
    log = tmp_path / "games.txt"
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, seed=7, log=log, jobs=1, max_turns=4)
    log.write_text(re.sub(r"(?m)^seed:.*\n", "", log.read_text()))
    whole = {row.name: row for row in analyse_transcripts(log, game=1, depth=0).players}
    log.write_text(re.sub(r"(?m)^(greedy towns)( \S+){5}", r"\1 ? ? ? ? ?", log.read_text()))
    gappy = {row.name: row for row in analyse_transcripts(log, game=1, depth=0).players}
    assert (gappy["greedy"].decisions, gappy["greedy"].error_rate, gappy["greedy"].worst_moves) == (0, None, [])
    assert gappy["random"].decisions == whole["random"].decisions > 0
    assert gappy["random"].error_rate == pytest.approx(whole["random"].error_rate)
