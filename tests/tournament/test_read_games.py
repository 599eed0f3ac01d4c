import pytest
from helpers import ROOT

from dicecourt import Bot, DicecourtError, DicecourtWarning, load_results, read_games, run_league, run_tournament
from dicecourt.tournament.stored import StoredShards


class Crasher(Bot):
    def choose(self, view):
        raise RuntimeError


def agrees_with_the_standings(folders):
    rows, results = list(read_games(folders)), load_results(folders)
    assert len(rows) == results.games
    for standing in results.standings:
        own = [(row, key[-1]) for row in rows for key in row if key.startswith("player_") and row[key] == standing.name]
        assert sum(row[f"score_{seat}"] for row, seat in own) / len(own) == pytest.approx(standing.score)
        assert sum(row[f"forfeit_{seat}"] is not None for row, seat in own) == standing.forfeits
        assert sum(row["winner"] == standing.name for row in rows) == standing.wins
    return rows


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("on_forfeit", ["share", "play-on"])
def test_forfeits(tmp_path, on_forfeit):
    run_tournament("ireland", ["greedy", "random", Crasher], games=6, jobs=1, out=tmp_path / "r", on_forfeit=on_forfeit)
    rows = agrees_with_the_standings(tmp_path / "r")
    assert [row["deal"] for row in rows] == [1, 1, 1, 2, 2, 2]


def test_shards_give_the_rows_of_the_whole(tmp_path):
    for name, shard in ("all", None), ("1", (1, 2)), ("2", (2, 2)):
        run_tournament("ireland", ["greedy", "random"], games=8, seed=1, jobs=1, out=tmp_path / name, shard=shard)
    assert agrees_with_the_standings([tmp_path / "2", tmp_path / "1"]) == list(read_games(tmp_path / "all"))
    for row in read_games(tmp_path / "all", transcripts=True):
        assert f"\nnumber: {row['number']}\n" in row["transcript"]
    with pytest.raises(DicecourtError, match="2/2 is missing"):
        read_games(tmp_path / "1")


def test_a_league_of_draws(tmp_path):
    run_league("ireland", ["greedy", "random"], rounds=2, seed=1, jobs=1, max_turns=2, out=tmp_path / "league")
    assert all(row["draw"] for row in agrees_with_the_standings(tmp_path / "league"))


def test_an_unfinished_run_warns(tmp_path, monkeypatch):
    run_tournament("ireland", ["greedy", "random"], games=4, jobs=1, out=tmp_path / "run")
    monkeypatch.setattr(StoredShards, "games", lambda self: iter(()))
    with pytest.warns(DicecourtWarning, match="0 of its 4"):
        assert list(read_games(tmp_path / "run")) == []


def test_a_store_of_version_1():
    assert agrees_with_the_standings(ROOT / "tests/samples/run-v1")
