"""What the positions of all games share: the game, its board and options, and how far play has come."""

from collections.abc import Sequence
from typing import Protocol, cast
from urllib.parse import quote

from dicecourt.core.action import Spelling
from dicecourt.core.authoring.state_rules import PluginState
from dicecourt.core.engine.constants import MAX_SEATS, NOBODY
from dicecourt.core.engine.game_engine import EngineOwner, engine_of
from dicecourt.core.engine.position_fields import Fields, require, spell_list
from dicecourt.core.engine.state import EngineState
from dicecourt.core.positions import plugin
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, quoted

VERSION = 1
MAX_CHARACTERS = 60_000  # so that it fits on a transcript's line
MAX_TURNS = 999_999_999


class _Game(Spelling, Protocol):
    board: object

    @property
    def changed_options(self) -> dict[str, int | str]: ...


def position_of(state: EngineState) -> str:
    game, is_plugin = cast(_Game, state.lexicon.game), isinstance(state, PluginState)
    if state.is_masked or (isinstance(state, PluginState) and plugin.lacks_cards(state)):
        raise DicecourtError("a position needs everyone's cards; take a state from view.sample(rng)")
    fields: dict[str, object] = {
        "board": _board_of(game),
        "options": spell_list(_options_of(game)),
        "players": state.players != 2 and state.players,
        "turns": state.turns,
        "seat": state.seat if 0 <= state.seat < state.players else 0,
        "winner": state.over and ("none" if state.winner == NOBODY else str(state.winner)),
    }
    engine = engine_of(cast(EngineOwner, game))
    fields |= plugin.fields_of(cast(PluginState, state)) if is_plugin else engine.position_fields(state)
    words = [f"{key}={'yes' if value is True else value}" for key, value in fields.items() if value]
    text = " ".join([f"{quote(game.name, safe='')}/{VERSION}", *words])
    if len(text) > MAX_CHARACTERS:
        raise plugin.NoPositions(f"this position is over the limit of {MAX_CHARACTERS:,} characters")
    return text


def fields_in(text: str, game: _Game) -> Fields:
    """Those that are left once the text is known to be of this game, board and options."""
    if not isinstance(text, str):
        raise TypeError(f"a position is text, not a {type(text).__name__}")
    require(len(text) <= MAX_CHARACTERS, f"it is over the limit of {MAX_CHARACTERS:,} characters")
    first, *words = text.split() or [""]
    name, slash, version = first.rpartition("/")
    own_name = quote(game.name, safe="")
    require(slash, f"it must start with {own_name}/{VERSION}, not {quoted(first)}")
    require(fold(name) == fold(own_name), f"it is of the game {quoted(name)}, not of {game.name}")
    require(version == str(VERSION), f"this release reads positions of version {VERSION}, not {quoted(version)}")
    fields, own_board, own_options = Fields(words), _board_of(game), _options_of(game)
    board = fields.take("board", str, own_board)
    require(board == own_board, f"it is on the board whose hash is {quoted(board)}, not on this one ({own_board})")
    options = fields.items("options", str)
    stated, own = spell_list(options) or "the defaults", spell_list(own_options) or "the defaults"
    require(sorted(options) == sorted(map(fold, own_options)), f"its options are {stated[:200]}, and the game's {own}")
    fields.players = fields.number("players", 2, MAX_SEATS, 2)
    return fields


def turns_in(fields: Fields) -> int:
    return fields.number("turns", 0, MAX_TURNS, 0)


def arrange(state: EngineState, fields: Fields, turns: int) -> None:
    """Put a new state into the position."""
    is_plugin, over = isinstance(state, PluginState), "winner" in fields.left
    winners = {"none": NOBODY} | {str(seat): seat for seat in range(state.players)}
    winner, seat = fields.choice("winner", winners, NOBODY), fields.seat("seat", 0)
    is_in_time = not state.max_turns or turns < state.max_turns + over
    require(is_in_time, f"{turns} turns have ended, and the game is drawn at {state.max_turns} (max-turns)")
    if is_plugin:
        state.set_progress(seat, fields.seat("previous", NOBODY), turns, over, winner)
        plugin.arrange(cast(PluginState, state), fields)
    else:
        state.set_progress(seat, NOBODY, turns, over, winner)
        engine_of(cast(EngineOwner, state.lexicon.game)).arrange(state, fields)
    fields.finish()


def default_names(players: int) -> Sequence[str]:
    return [f"seat{seat}" for seat in range(players)]


def _board_of(game: _Game) -> str:
    return "" if game.board is None else game.board_hash


def _options_of(game: _Game) -> list[str]:
    return [f"{quote(key)}:{quote(str(value), safe='')}" for key, value in sorted(game.changed_options.items())]
