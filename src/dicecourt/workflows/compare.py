"""Is a new bot stronger than an old one? Plays only until a sequential test can tell."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from dicecourt.core.bot import Bot
from dicecourt.execution.jobs import Plan, play_deals
from dicecourt.scheduling import outcomes
from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.outcomes import OUTCOME
from dicecourt.scheduling.schedule import rotated
from dicecourt.scheduling.seeds import given_or_random
from dicecourt.statistics.intervals import elo_interval, score_interval
from dicecourt.statistics.sequential import SequentialTest
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, as_list
from dicecourt.tournament.results.comparison import Comparison
from dicecourt.tournament.settings import OnForfeit, Settings
from dicecourt.tournament.setup import Listener, Tournament, WarningListener


@dataclass(frozen=True)
class Gate:
    elo0: float | None = None  # default: 0, or -10 with `no_worse`
    elo1: float | None = None  # default: 10, or 0
    alpha: float = 0.05
    beta: float = 0.05
    max_games: int = 100_000
    no_worse: bool = False

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = (-10, 0) if self.no_worse else (0, 10)
        return low if self.elo0 is None else self.elo0, high if self.elo1 is None else self.elo1

    def __post_init__(self) -> None:
        if not -2000 <= self.bounds[0] < self.bounds[1] <= 2000:
            raise DicecourtError("--elo0 must be below --elo1, and both within -2000 to 2000")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise DicecourtError("--alpha and --beta lie between 0 and 0.5")
        if not 1 <= self.max_games <= 10**12:
            raise DicecourtError(f"--max-games takes a whole number from 1, not {self.max_games}")


def compare_bots(
    game: str,
    new: str | type[Bot],
    old: str | type[Bot],
    *,
    elo0: float | None = None,
    elo1: float | None = None,
    no_worse: bool = Gate.no_worse,
    alpha: float = Gate.alpha,
    beta: float = Gate.beta,
    max_games: int = Gate.max_games,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int = Settings.max_turns,
    plugins: Paths = (),
    pairing: bool = Settings.pairing,
    on_forfeit: OnForfeit = Settings.on_forfeit,
    move_time: float = Settings.move_time,
    game_time: float = Settings.game_time,
    load_time: float = Settings.load_time,
    memory: int = Settings.memory,
    isolate: bool = Settings.isolate,
    sandbox: bool = Settings.sandbox,
    folder: str | Path = Settings.folder,
) -> Comparison:
    """Play two bots until it is clear whether the new one is stronger, as `dicecourt compare` does.

    :param game: The game's name.
    :param new: The bot on trial, named as on the command line or a subclass of `Bot`.
    :param old: The bot to beat, likewise.
    :param elo0: `new` fails if it is no better than this. Default: 0, or -10 with `no_worse`.
    :param elo1: `new` passes if it is at least this much better. Default: 10, or 0 with `no_worse`.
    :param no_worse: Ask only that `new` is no worse, which an unchanged bot passes.
    :param alpha: The chance of passing at `elo0`.
    :param beta: The chance of failing at `elo1`.
    :param max_games: Give up, undecided, after this many.
    :param seed: Makes the comparison repeatable. Default: 128 random bits.
    :param players: Seats at the table, of which `old` takes all but one. Default: 2.
    :param jobs: Worker processes. Default: one for each core.
    :param board: A board's name or file.
    :param options: The game's options, as for `--set`.
    :param max_turns: Turns after which a game is drawn.
    :param plugins: A folder of plugins, or several.
    :param pairing: Play each seed once for every rotation of the seats.
    :param on_forfeit: `share` ends the game; with `play-on` a built-in bot finishes that seat.
    :param move_time: Seconds for one decision.
    :param game_time: Seconds for all of a bot's decisions in a game.
    :param load_time: Seconds for a bot to start.
    :param memory: Megabytes for each bot.
    :param isolate: Give each bot a process of its own.
    :param sandbox: Isolate each bot, and take away files and network.
    :param folder: What the bots' paths are relative to, and where programs run.
    """
    gate = Gate(elo0=elo0, elo1=elo1, no_worse=no_worse, alpha=alpha, beta=beta, max_games=max_games)
    settings = Settings(
        game,
        [new, old],
        seed=seed,
        players=players or None,
        jobs=jobs,
        board=board,
        options=options or {},
        max_turns=max_turns,
        plugins=as_list(plugins or ()),
        pairing=pairing,
        on_forfeit=on_forfeit,
        move_time=move_time,
        game_time=game_time,
        load_time=load_time,
        memory=memory,
        isolate=isolate,
        sandbox=sandbox,
        folder=folder,
    )
    return compare(settings, gate, WarningListener())


def compare(settings: Settings, gate: Gate, listener: Listener) -> Comparison:
    """The settings' two bots are the new and the old."""
    (new, old), seats = settings.bots, settings.players or 2
    bots = [new, *[old] * max(seats - 1, 1)]
    tournament = Tournament(replace(settings, bots=bots, players=seats, mirror=True), listener)
    test, seed = SequentialTest(*gate.bounds, gate.alpha, gate.beta, seats), tournament.settings.seed
    passed, forfeits = None, 0
    with tournament.worker_pool() as pool:
        plan = tournament.plan(given_or_random(seed))
        deals = range(max(1, gate.max_games // seats))
        listener.begin(len(deals) * seats, plan.schedule.seed)
        for score, forfeits in _new_bots_deals(tournament, plan, play_deals(pool, plan, deals)):
            passed = test.add(score)
            if forfeits or passed is not None:
                passed = False if forfeits else passed
                break
    tournament.show_held_commands()
    verdicts = {True: "no worse", False: "worse"} if gate.no_worse else {True: "stronger", False: "not stronger"}
    return Comparison(
        "undecided" if passed is None else verdicts[passed],
        passed,
        tournament.game.name,
        plan.labels[0],
        plan.labels[1],
        str(plan.schedule.seed),
        test.deals.total() * seats,
        forfeits,
        score_interval(test.deals).value,
        *elo_interval(test.deals, seats),
        *gate.bounds,
        test.llr,
        test.lower,
        test.upper,
    )


def _new_bots_deals(tournament: Tournament, plan: Plan, batches: Iterable[Batch]) -> Iterator[tuple[float, int]]:
    """Its points a game and its forfeits, deal by deal in order."""
    seats = plan.schedule.seats
    for batch in batches:
        played = OUTCOME.iter_unpack(batch.outcomes)
        for deal in batch.deals:
            seating, points, forfeits = plan.schedule.seating(deal), 0, 0
            for rotation in range(seats):
                ending, seat = next(played)[0], rotated(seating, rotation).index(0)
                points += outcomes.shares(ending, seats)[seat]
                forfeits += seat in outcomes.forfeits_in(ending)
            tournament.show([each for each in batch.incidents if (each.game - 1) // seats == deal], plan)
            yield points / (outcomes.point(seats) * seats), forfeits
        tournament.listener.advance(len(batch.deals) * seats)
