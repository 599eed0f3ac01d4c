"""Times a bot on positions that depend neither on the bot nor on the release, so that its times can be compared."""

import contextlib
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from dicecourt.core.engine.player import Forfeit, Player, Recorder
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import new_engine_state, state_around
from dicecourt.entrants.entries.resolving import Entrant
from dicecourt.entrants.hosting.named import named_bot
from dicecourt.games.catalog import BUILT_IN, Catalog
from dicecourt.referee.forfeits import is_choice
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths
from dicecourt.tournament.prepare import stand_in_for
from dicecourt.tournament.workers import heartbeat
from dicecourt.tournament.workers.match import Match

_GAMES_SEARCHED = 40  # for the rarer kinds of decision
_MAX_TURNS = 100


@dataclass
class _FixedGame(Recorder):
    """A game in which the bot is asked for one seat's choices. The game goes on as it did, whatever it answers."""

    seat: int
    seed: int
    events: list[tuple[EngineState, int, bool]] = field(default_factory=list)  # the state, the code, and if it is asked
    decisions: Counter[str] = field(default_factory=Counter)  # by kind

    def note(self, state: EngineState, code: int) -> None:
        is_asked = is_choice(state, self.seat)
        self.events.append((state.clone(), code, is_asked))
        if is_asked:
            self.decisions[_kind_of_decision(state)] += 1

    def put_to(self, player: Player) -> None:
        player.begin(self.events[0][0], self.seat, self.seed)
        recorder = player.recorder or Recorder()
        for state, code, is_asked in self.events:
            if is_asked:
                player.pick(state)
            recorder.note(state, code)


def _kind_of_decision(state: EngineState) -> str:
    view = state_around(state.clone()).view()
    verbs = sorted({action.verb for action in view.legal})
    return str(getattr(view, "decision", " or ".join(verbs)))  # a plugin's view need not name its decisions


def _fixed_games(game: Game, catalog: Catalog, players: int, at_least: int) -> list[_FixedGame]:
    """Return the first seeded games of the baseline bot, and any later one that has a new kind of decision."""
    baseline = stand_in_for([bot for bot, origin in catalog.offers(game.name).bots if origin == BUILT_IN], game)
    names = tuple(f"player-{seat + 1}" for seat in range(players))
    match = Match(bytearray(8 * heartbeat.LENGTH), None)
    kept: list[_FixedGame] = []
    for seed in range(max(at_least, _GAMES_SEARCHED)):
        played = _FixedGame(seed % players, seed)
        match.reset(0)
        state = new_engine_state(game, names, _MAX_TURNS)
        seeds = [seed * players + seat for seat in range(players)]
        match.play(state, SeededSource(seed), [baseline().player() for _ in names], seeds, played)
        if seed < at_least or played.decisions.keys() - {kind for each in kept for kind in each.decisions}:
            kept.append(played)
    return kept


def time_bot(
    benchmark: Any, game: str | Game, bot: Entrant, *, players: int | None = None, games: int = 4, plugins: Paths = ()
) -> None:
    """Have pytest-benchmark's fixture time all of the bot's decisions in the fixed games, as one call."""
    __tracebackhide__ = True
    catalog = Catalog(plugins)
    rules = game if isinstance(game, Game) else catalog.load_game(game, None, None)
    players = players or rules.seats[0]
    rules.check_playable()
    rules.check_players(players)
    named = named_bot(bot, rules, catalog, {})
    fixed = _fixed_games(rules, catalog, players, games)
    # A bot's own process stays in its folder, so the way there and back is taken once, and not for each decision.
    visit = named.visit or contextlib.nullcontext
    player = replace(named, visit=None).new_player(rules)

    def decide() -> None:
        with visit():
            for each in fixed:
                each.put_to(player)

    kinds = sum((each.decisions for each in fixed), Counter[str]())
    benchmark.extra_info.update(game=rules.name, games=len(fixed), decisions=kinds.total(), kinds=dict(kinds))
    try:
        benchmark(decide)
    except Forfeit as forfeit:
        error = forfeit.__cause__ or DicecourtError(f"{named.cls.name}'s choice is not legal: {forfeit.detail}")
        raise error from error.__cause__
