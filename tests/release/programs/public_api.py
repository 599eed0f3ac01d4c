"""A script of release 1.0 that uses the names that its manual shows. What it prints must never change."""

import copy
import pickle
import random
import warnings
from pathlib import Path

from dicecourt import (
    Action,
    Bot,
    CheckResult,
    Comparison,
    DicecourtError,
    DicecourtWarning,
    Fault,
    ForfeitError,
    Game,
    IrelandAction,
    IrelandView,
    Option,
    RandomSource,
    Results,
    RuleError,
    Standing,
    State,
    SwitchboardAction,
    SwitchboardView,
    Transcript,
    Turn,
    View,
    check_transcripts,
    compare_bots,
    hookimpl,
    load_game,
    load_results,
    read_transcripts,
    run_tournament,
    write_transcripts,
)

PIG = Path(__file__).with_name("pig")


def show(thing, names):
    print({name: getattr(thing, name) for name in names.split()})


def raised(kind, call):
    try:
        call()
    except kind as error:
        return error
    raise AssertionError(f"no {kind.__name__}")


class Last(Bot):
    name, games = "last", ("ireland", "switchboard")

    def choose(self, view):
        return view.legal[-1]


class Crashes(Bot):
    def choose(self, view):
        raise KeyError


class Counting(RandomSource):
    count = 0

    def word(self, stream):
        self.count += 0x3456789
        return (self.count + stream) % 2**32


class GuessState(State):
    """Overrides all that a game could, and passes the turn in two steps."""

    def __init__(self, game, names, max_turns):
        super().__init__(game, names, max_turns)
        self.secret, self.chance, self.setting_up = None, True, True

    def legal_codes(self):
        return [1, 2, 3] if self.chance else [4, 5, 6, 0]

    def count_legal(self):
        return super().count_legal()

    def nth_legal(self, index):
        return super().nth_legal(index)

    def allows(self, code):
        return super().allows(code)

    def offers(self, code):
        return super().offers(code)

    def owes_event(self):
        return super().owes_event()

    def give_way(self, seat):
        return super().give_way(seat)

    def copy_from(self, other):
        super().copy_from(other)

    def draw(self, luck):
        return 1 + luck.below(0, 3) if luck.word(1) % 2 else super().draw(luck)

    def push(self, code):
        if self.chance:
            self.secret, self.chance, self.setting_up = code, False, False
            self.seat -= 1
            self.seat %= self.players
        elif code - 3 == self.secret:
            self.win(self.seat)
        else:
            self.end_turn(self.seat_after(self.seat))

    def hide(self):
        self.secret = None

    def redeal(self, luck):
        self.secret = 1 + luck.below(0, 3)


class Guess(Game):
    name, title, seats, state_class = "guess", "Guess", range(2, 4), GuessState
    events = ("pass", "draw a", "draw b", "draw c", "say a", "say b", "say c")
    known_options = {"mood": Option("calm", ("calm", "keen"))}

    def estimate(self, state):
        return (state.secret / 10,) * state.players


@hookimpl
def dicecourt_games():
    return [Guess]


def states():
    games = [load_game("switchboard", board="switchboard-standard"), load_game("ireland", options={"waits": 1})]
    for game in [*games, load_game("pig", plugins=[PIG]), Guess(None, {"mood": "keen"})]:
        show(game, "name title seats options board_hash")
        print(sorted(game.rules), list(game.boards), game.verbs(), game.code_count(), game.known_options)
        game.check_players(2)
        state = game.start(["ann", "bob", "cat"], seed=3, max_turns=50)
        assert isinstance(game, Game) and isinstance(state, State) and state.game is game
        for _ in range(1 if game.name == "guess" else 15):
            state.apply(state.legal[-1])
        show(state, "names players max_turns seat previous_seat turns chance setting_up over winner scores")
        view, action = state.view(), state.legal[0]
        assert isinstance(view, View) and isinstance(action, Action) and isinstance(view, game.view_class)
        print(isinstance(view, SwitchboardView), isinstance(view, IrelandView), game.view_class(state).as_dict())
        print(isinstance(action, SwitchboardAction), isinstance(action, IrelandAction), repr(action), hash(action))
        print(list(game.read(str(action).upper(), state.names)), game.spell(action.code, state.names))
        print(view.legal.index(action))
        print([round(each, 9) for each in state.estimate() or ()], raised(ValueError, lambda s=state: s.apply("no")))
        twins = [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
        print([(twin.playout(), twin.turns) for twin in twins])
        if game.name in ("pig", "guess"):  # these methods are a plugin's own
            fresh = game.state_class(game, state.names, 9)
            print(game.explain(fresh, 1, action.code).rule, fresh.draw(Counting()), fresh.legal)
            print(state.legal_codes()[:5], state.allows(0))
            state.hide()
            state.redeal(Counting())
        print(state.playout(random.Random(1)), view.sample(random.Random(2)).playout(), state.turns)
    error = raised(RuleError, lambda: game.read("jump", ["a", "b"]))
    show(error, "rule message word exit_status")
    print(list(game.read("drew b", ["a", "b"])), Action(0, "pass") == game.start("ab").legal[-1])


def tournaments():
    results = run_tournament(
        "ireland", [Last, "g=greedy", "random"], games=12, seed=7, players=2, jobs=1, log="games.txt",
        board="ireland-2018", options={"waits": 1}, max_turns=40, plugins=[PIG], pairing=False, mirror=True,
        gauntlet=True, only=None, strict=True, skip_broken=True, out="run", shard=(1, 1), scheduler=None,
        html="run.html", move_time=9, game_time=99, memory=999, isolate=False, sandbox=False, folder=".",
    )  # fmt: skip
    assert isinstance(results, Results) and isinstance(results.standings[0], Standing) and results.seconds > 0
    show(results, "game seed games decisions digest seats lengths skipped")
    show(results.pairs[0], "a b games a_points b_points")
    for row in load_results(["run"]).standings:
        show(row, "name games wins draws forfeits forfeit_reasons score score_low score_high elo elo_low elo_high")
        assert row.source and row.longest_time >= row.mean_time
    found = compare_bots("ireland", "greedy", "random", seed=7, elo0=0, elo1=50, alpha=0.1, beta=0.1, max_games=500)
    assert isinstance(found, Comparison) and found.elo_low <= found.elo <= found.elo_high
    show(found, "verdict passed game new old seed games forfeits score elo0 elo1")
    print([round(each, 6) for each in (found.llr, found.llr_low, found.llr_high)])
    print(compare_bots(game="ireland", new="greedy", old="greedy", seed=7, no_worse=True, players=3, jobs=1).games)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DicecourtWarning)
        print(raised(ForfeitError, lambda: run_tournament("ireland", [Crashes, "random"], strict=True)).exit_status)
    assert any("KeyError" in str(each.message) for each in caught)
    print(raised(DicecourtError, lambda: run_tournament(game="chess", bots=["random", "random"])).exit_status)


def transcripts():
    games = list(read_transcripts("games.txt", board=(), options={}, plugins=[PIG]))
    show(games[0], "version game players")
    print(games[0].headers["seed"], games[0].turns[0], games[0].text().count("\n"), games[0].json()[:30])
    wrong = Transcript(game="switchboard", players=["ann", "bob"], turns=[Turn("bob", ["roll 1 2"])])
    write_transcripts([*games, wrong], "games.jsonl.gz")
    checked = check_transcripts(
        ["games.jsonl.gz"], board="ireland-2018", options={}, plugins=PIG, require_seed=False, explain=True, jobs=2
    )
    assert isinstance(checked, CheckResult) and isinstance(checked.faults[0], Fault)
    show(checked, "games legal illegal unfinished seed_verified events errors ok")
    show(checked.faults[0], "file game line rule message")
    show(checked.faults[0].explanation, "text word rule_text to_act legal")


if __name__ == "__main__":
    warnings.simplefilter("ignore", DicecourtWarning)
    states()
    tournaments()
    transcripts()
