import random
import shutil
from pathlib import Path

import pytest
from helpers import SAMPLES

from dicecourt import (
    DicecourtError,
    DicecourtWarning,
    compare_bots,
    load_game,
    load_judge,
    load_results,
    read_games,
    run_league,
    run_tournament,
    verify_log,
)
from dicecourt.analysis.luck import luck_meter
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import weighted_outcomes
from dicecourt.reports.standings import format_results
from dicecourt.tournament.results.adjusted import ADJUSTED_KEYS

BOTS = ["greedy", "expert"]


def figures(results):
    return {row.name: [getattr(row, key) for key in ADJUSTED_KEYS] for row in results.standings}


def run(game="switchboard", bots=BOTS, **more):
    return run_tournament(game, bots, **{"games": 12, "seed": 3, "jobs": 1, "adjust_luck": True} | more)


@pytest.mark.parametrize("game", ["switchboard", "ireland"])
@pytest.mark.slow_after_first
def test_it_narrows_the_interval_and_changes_no_game(game):
    more = {"bots": ["greedy", "greedy"], "games": 120, "pairing": False}
    plain, adjusted = run(game, adjust_luck=False, **more), run(game, **more)
    assert adjusted.digest == plain.digest
    assert plain.standings[0].adjusted_score is None
    row = adjusted.standings[0]
    assert row.adjusted_high - row.adjusted_low < 0.8 * (row.score_high - row.score_low)
    assert abs(row.adjusted_score - 0.5) < row.adjusted_high - row.adjusted_low


@pytest.mark.slow
def test_plain_players_are_expected_to_play_plainly():
    """The judge's values for strong players would save about 30 times the games here."""
    row = run(bots=["greedy", "greedy"], games=200, pairing=False).standings[0]
    assert ((row.score_high - row.score_low) / (row.adjusted_high - row.adjusted_low)) ** 2 > 45


def test_what_the_meter_has_learnt_of_the_players_does_not_stay_in_the_judge():
    game = load_game("switchboard")
    meter, state = luck_meter(game, game._new_judge()), game._new_state("ab", 0)
    meter.begin(state, 0)
    meter.plainness[0] = 1
    meter.note(state, state.draw(QuickSource(1)))
    assert meter.judge.chances(state) == game._new_judge().chances(state)
    meter.judge.plain_seats = 1
    assert meter.judge.chances(state)[0] < game._new_judge().chances(state)[0] - 0.1


@pytest.mark.slow
def test_shards_and_a_resumed_run_add_up_the_same(tmp_path):
    whole = run(html=tmp_path / "page.html")
    for shard in (1, 2):
        run(out=tmp_path / str(shard), shard=(shard, 2))
    assert figures(load_results([tmp_path / "2", tmp_path / "1"])) == figures(whole)
    run(out=tmp_path / "run", games=4)
    assert figures(run(out=tmp_path / "run")) == figures(whole)
    with pytest.raises(DicecourtError, match="--adjust-luck"):
        run(out=tmp_path / "run", adjust_luck=False)
    for form, heading in {"table": "adj. elo", "markdown": "adj. elo", "csv": "adjusted", "json": "adjusted"}.items():
        assert heading in format_results(whole, form)
    assert "Adjusted score" in (tmp_path / "page.html").read_text()


def test_a_league_keeps_its_luck(tmp_path):
    league = run_league("switchboard", [*BOTS, "b=greedy"], out=tmp_path, rounds=3, seed=1, jobs=1, adjust_luck=True)
    assert figures(load_results(tmp_path)) == figures(league)
    assert sum(row.adjusted_score for row in league.standings) == pytest.approx(1.5)


def test_compare_tests_the_adjusted_scores():
    plain, adjusted = [
        compare_bots("switchboard", *BOTS, seed=1, jobs=1, max_games=12, adjust_luck=flag) for flag in (False, True)
    ]
    assert adjusted.score == plain.score
    assert adjusted.llr != plain.llr
    assert adjusted.adjusted_low < adjusted.adjusted_score < adjusted.adjusted_high


def test_a_plugin_needs_an_estimate_and_a_wrong_one_adds_no_bias(tmp_path):
    pig = Path(__file__).parents[2] / "plugins" / "pig"
    more = {"games": 400, "pairing": False, "options": {"target": 10}}
    with pytest.raises(DicecourtError, match="defines no estimate"):
        run("pig", ["holder", "holder"], plugins=pig, **more)
    # It favours one entrant whenever that one has anything at stake.
    estimate = """    def estimate(self, state):
        mine = 0.9 if state.at_stake and state.names[state.seat] == "a" else 0.1
        return tuple(mine if name == "a" else 1 - mine for name in state.names)

    def explain("""
    (tmp_path / "bad_pig.py").write_text((pig / "dicecourt_pig.py").read_text().replace("    def explain(", estimate))
    results = run("pig", ["a=holder", "b=holder"], plugins=tmp_path, **more)
    row = results.standings[0]
    assert results.setup.judge == "estimate"
    assert row.adjusted_score != row.score
    assert row.adjusted_low < 0.5 < row.adjusted_high


def test_a_plugins_judge_values_a_decision_by_an_estimate_that_takes_views(tmp_path):
    pig = Path(__file__).parents[2] / "plugins" / "pig" / "dicecourt_pig.py"
    estimate = """    def estimate(self, state):
        return (0.25, 0.75) if state.view().seat else (0.5, 0.5)

    def explain("""
    (tmp_path / "viewing_pig.py").write_text(pig.read_text().replace("    def explain(", estimate))
    game = load_game("pig", plugins=tmp_path)
    state = game.start(["a", "b"], seed=1)
    while state.seat or len(state.legal) < 2:
        state.apply(state.legal[-1])
    values = load_judge(game).values(state)
    assert {str(action): value for action, value in values.items()} == {"continue": 0.5, "hold": 0.25}


def test_a_stored_sample_keeps_its_luck_and_extends():
    shutil.copytree(SAMPLES / "run-v2-luck", "out")
    stored = sorted(row.adjusted_score for row in load_results("out").standings)
    assert stored == pytest.approx([0.478432, 0.521568], abs=1e-6)
    finished = run("ireland", games=4, out="out")
    assert finished.setup.judge == "ireland-1-f3d109b8"
    assert figures(finished) == figures(load_results("out"))

    with pytest.warns(DicecourtWarning, match="the stored games keep the luck that ireland-1-f3d109b8 found"):
        longer = run("ireland", games=8, out="out")
    fresh = run("ireland", games=8)
    assert longer.setup.judge == f"ireland-1-f3d109b8+{fresh.setup.judge}" == load_results("out").setup.judge
    later_games = figures(fresh)["expert"][0] - figures(run("ireland", games=4))["expert"][0] / 2
    assert figures(longer)["expert"][0] == pytest.approx(figures(finished)["expert"][0] / 2 + later_games)


@pytest.mark.parametrize("game", ["switchboard", "ireland"])
def test_the_luck_of_a_roll_has_a_mean_of_zero_whichever_reply_is_used(game):
    game, kinds = load_game(game), set()
    rng = random.Random(1)
    players = [game._policy("greedy")(), game._policy("expert")()]
    state, events = game._new_state("ab", 0), []
    for seat, player in enumerate(players):
        player.begin(state, seat, 1)
    meter = luck_meter(game, game._new_judge())

    def luck_of(code):
        again = game._new_state("ab", 0)
        meter.begin(again, 0)
        for event in events:
            meter.note(again, event)
            again.push(event)
        return meter.measure(again, code)[0]

    while not state.over and state.turns < 16:
        if state.chance and state.turns >= 14:
            lucks = [weight * luck_of(code) for code, weight in weighted_outcomes(state)]
            assert sum(lucks) == pytest.approx(0, abs=1e-9)
            assert any(lucks)
            kinds.add(meter.plainness[state.seat] > 0)
        if state.chance:
            events.append(state.draw(QuickSource(rng.getrandbits(64))))
        else:
            events.append(players[state.seat].pick(state) if state.count_legal() > 1 else state.nth_legal(0))
        state.push(events[-1])
    assert True in kinds


@pytest.mark.parametrize("play", [run_tournament, run_league])
def test_stored_games_have_their_luck(play):
    size = {"games": 12} if play is run_tournament else {"rounds": 2}
    bots = ["greedy", "random", "other=greedy"]
    results = play("ireland", bots, players=3, seed=3, jobs=1, max_turns=60, adjust_luck=True, out="run", **size)
    rows = list(read_games("run"))
    own = [row[f"adjusted_{seat}"] for row in rows for seat in range(3) if row[f"player_{seat}"] == "greedy"]
    greedy = next(row for row in results.standings if row.name == "greedy")
    assert sum(own) / len(own) == pytest.approx(greedy.adjusted_score)
    assert all(row["adjusted_1"] == pytest.approx(row["score_1"] - row["luck_1"]) for row in rows)
    assert any(row["luck_1"] for row in rows)


def test_a_plain_run_has_no_luck():
    run(games=2, adjust_luck=False, out="run")
    assert [(row["luck_0"], row["adjusted_1"]) for row in read_games("run")] == [(None, None)] * 2


@pytest.mark.parametrize("game", ["ireland", "switchboard"])
@pytest.mark.slow_after_first
def test_the_depth_is_stored_and_verify_follows_it(game):
    more = {"bots": ["greedy", "random"], "games": 2, "max_turns": 10}
    quick, deep = run(game, **more), run(game, luck_depth=1, out="run", log="log.txt", **more)
    assert (quick.setup.luck_depth, deep.setup.luck_depth, deep.digest) == (0, 1, quick.digest)
    assert figures(deep) != figures(quick)
    assert verify_log("log.txt", "run")
    Path("shallow.json").write_text(format_results(deep, "json").replace('"luck_depth": 1', '"luck_depth": 0'))
    assert not verify_log("log.txt", "shallow.json")
    assert figures(run_tournament(out="run", games=4, jobs=2)) == figures(
        run(game, luck_depth=1, **more | {"games": 4})
    )
    with pytest.raises(DicecourtError, match="--luck-depth is 0, not 1"):
        run(game, luck_depth=0, out="run", **more)
    with pytest.raises(DicecourtError, match="--luck-depth goes with --adjust-luck"):
        run(game, luck_depth=1, adjust_luck=False)
