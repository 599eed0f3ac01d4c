import random
from pathlib import Path

import pytest
from helpers import cli, cli_json, row_of, write_bot

import dicecourt
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.entrants.hosting.python_bot import BotRandom
from dicecourt.games.catalog import Catalog


def names(*bots, **settings):
    results = dicecourt.run_tournament("ireland", bots, games=1, seed=1, max_turns=2, players=len(bots), **settings)
    return {row.source: row.name for row in results.standings}, sorted(row.name for row in results.standings)


@pytest.mark.filterwarnings("ignore:--games")
class TestLabels:
    def test_stay_unique(self):
        assert names("a=random", "a=random", "a_2=random", "A=random")[1] == ["A_4", "a", "a_2", "a_3"]

    def test_files_with_one_class_name_take_their_folders_or_their_own(self):
        write_bot("v1/mine.py")
        write_bot("v2/mine.py")
        Path("other.py").write_text(Path("v1/mine.py").read_text())
        assert names("v1/mine.py", "v2/mine.py", "other.py")[0] == {
            "v1/mine.py": "v1",
            "v2/mine.py": "v2",
            "other.py": "other",
        }

    def test_are_always_names_that_a_transcript_takes(self):
        write_bot("draw.py")
        write_bot("odd.py", members="name = '<b>=1+1 \\x1b'")
        assert names("draw.py", "odd.py", log="log")[1] == ["_b__1_1__", "draw_2"]
        assert dicecourt.check_transcripts("log").ok


def test_a_folder_with_a_built_in_bots_name_is_entered_by_its_path():
    write_bot("champion/bot.py")
    resolver = Resolver("ireland", Catalog(()), Path.cwd(), print)
    assert resolver.resolve("champion").bot.name == "champion"
    assert resolver.resolve("./champion").path.name == "bot.py"


def test_a_class_of_several_and_its_parameters():
    write_bot("two.py", top="""
        class Careful(Bot):
            def __init__(self, depth, rate=0.0, mood="calm"):
                assert (depth, rate, mood, self.rng.random() < 1) == (3, 0.5, "keen", True)
            def choose(self, view):
                return str(view.legal[0])
    """)  # fmt: skip
    assert "two.py::Careful or two.py::Mine" in cli("run", "ireland", "two.py", "random", status=2).stderr
    results = cli_json("run", "ireland", "two.py::Careful:depth=3,rate=.5,mood=keen", "random", "--games", 2)
    assert row_of(results, "careful")["forfeits"] == 0


def test_each_file_gets_its_own_neighbours():
    for version in (1, 2):
        write_bot(
            f"v{version}/mine.py", f"assert helper.VERSION == {version}\nreturn view.legal[0]", top="import helper"
        )
        Path(f"v{version}/helper.py").write_text(f"VERSION = {version}")
    results = cli_json("run", "ireland", "v1/mine.py", "v2/mine.py", "--games", 2, "--jobs", 1, "--no-pairing")
    assert [row["forfeits"] for row in results["standings"]] == [0, 0]


def test_choose_is_called_only_with_a_choice_and_each_game_has_a_new_instance():
    class Strict(dicecourt.Bot):
        turn = -1

        def choose(self, view):
            assert len(view.legal) > 1
            assert view.turns >= self.turn
            self.turn = view.turns
            return view.legal[-1]

    results = dicecourt.run_tournament("switchboard", [Strict, "random"], games=10, seed=1, strict=True)
    assert [row.forfeits for row in results.standings] == [0, 0]


@pytest.mark.parametrize("game", ["switchboard", "ireland"])
@pytest.mark.parametrize("keep", ["view", "view.legal"])
@pytest.mark.parametrize("engine", ["compiled", pytest.param("interpreted", marks=pytest.mark.slow)])
def test_what_a_bot_keeps_does_not_follow_the_game(game, keep, engine, request):
    choose = f"""
        for thing, turns, legal in kept[-5:]:
            assert list(getattr(thing, "legal", thing)) == legal and getattr(thing, "turns", turns) == turns
        kept.append(({keep}, view.turns, list(view.legal)))
        return self.rng.choice(view.legal)
    """
    write_bot("keeps.py", choose, top="kept = []")
    run = "run", game, "keeps.py", "random", "--games", 2, "--max-turns", 40, "--seed", 1
    environment = request.getfixturevalue("interpreted") if engine == "interpreted" else None
    assert row_of(cli_json(*run, env=environment), "keeps")["forfeits"] == 0


def test_every_broken_entrant_is_listed_with_its_line():
    write_bot("a.py", top="import no_such_module")
    write_bot("b.py", "return (")
    write_bot("c.py", members="games = ('switchboard',)")
    errors = cli("run", "ireland", "a.py", "b.py", "c.py", "nobody", "random", status=2).stderr
    for part in (
        "a.py:3: ModuleNotFoundError",
        "b.py:8: SyntaxError",
        "plays switchboard, not ireland",
        "no bot 'nobody'",
    ):
        assert part in errors


@pytest.mark.slow
def test_installed_plugins_add_bots_and_a_game(installed_plugins):
    listed = cli_json("list", env=installed_plugins)
    assert {bot["name"]: bot["source"] for bot in listed["bots"]}["tourist"] == "bot-pack (dicecourt-bot-pack)"
    assert (
        cli_json("run", "ireland", "tourist", "dice", "--games", 40, "--seed", 1, env=installed_plugins)["games"] == 40
    )
    results = cli_json(
        "run", "pig", "holder", "dice", "--games", 200, "--seed", 1, "--log", "log", env=installed_plugins
    )
    assert row_of(results, "holder")["score"] > 0.8
    assert cli_json("check", "log", env=installed_plugins)["seed_verified"] == 200
    Path("bad").write_text("game: pig\nplayers: a, b\na roll 3\nb roll 2\n")
    assert "bad:4: P3" in cli("check", "bad", status=1, env=installed_plugins).stdout


def test_an_entry_point_adds_a_bot(monkeypatch):
    hook = "import dicecourt\n@dicecourt.hookimpl\ndef dicecourt_bots(): return [Mine]"
    write_bot("site/tripper.py", top=hook)
    Path("site/tripper-1.dist-info").mkdir()
    Path("site/tripper-1.dist-info/METADATA").write_text("Name: tripper\nVersion: 1\n")
    Path("site/tripper-1.dist-info/entry_points.txt").write_text("[dicecourt]\ntrips = tripper\n")
    monkeypatch.syspath_prepend("site")
    assert {bot["name"]: bot["source"] for bot in cli_json("list")["bots"]}["tripper"] == "trips (tripper)"
    assert cli_json("run", "ireland", "tripper", "random", "--games", 2, "--max-turns", 4)["games"] == 2


def test_a_broken_plugin_is_a_warning_and_stops_nothing_else():
    write_bot("more/good.py", top="print('noise')")
    write_bot("more/crashes.py", top="sys.exit(3)")
    write_bot("more/hook.py", top="import dicecourt\n@dicecourt.hookimpl\ndef dicecourt_bots(): return [7]")
    done = cli("run", "ireland", "good", "random", "--plugins", "more", "--games", 2, "--format", "json")
    assert "crashes.py is left out" in done.stderr
    assert "hook.py is left out" in done.stderr
    assert done.stdout.startswith("{")


def test_two_bots_of_one_name_are_reported_and_neither_is_chosen():
    write_bot("more/greedy.py")
    assert "2 bots are named greedy" in cli("list", "--plugins", "more").stderr
    assert "cannot be loaded" in cli("run", "ireland", "greedy", "random", "--plugins", "more", status=2).stderr
    assert cli_json("run", "ireland", "random", "random", "--plugins", "more", "--games", 2)["games"] == 2


def test_a_bots_generator_chooses_as_the_standard_one_does():
    ours, standard = BotRandom(5), random.Random(5)
    sizes = [*range(1, 70), 2**40]
    assert [ours.choice(range(size)) for size in sizes] == [standard.choice(range(size)) for size in sizes]
    assert ours.random() == standard.random()
    with pytest.raises(IndexError):
        ours.choice([])
