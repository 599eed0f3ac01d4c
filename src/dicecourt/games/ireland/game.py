"""Discovering Ireland's parts put together: its built-in bots and the `Game` itself."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import cast

import msgspec

from dicecourt.core.action import Lexicon
from dicecourt.core.bot import CompiledBot
from dicecourt.core.drawing import Marks, PrintedBoard, Scene
from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.changes import change_of
from dicecourt.core.engine.context import Context
from dicecourt.core.engine.facts import Facts
from dicecourt.core.engine.player import Player
from dicecourt.core.engine.positions import Fields
from dicecourt.core.engine.unseen import Gaps, Unseen
from dicecourt.core.game import Game, Option
from dicecourt.core.state import State, checked_refusal, unwrapped
from dicecourt.games.ireland import codes, drawing, faults, order, positions, printing
from dicecourt.games.ireland.board import Board
from dicecourt.games.ireland.champion import ChampionPlayer
from dicecourt.games.ireland.changes import IrelandChanges
from dicecourt.games.ireland.context import TurnSoFar
from dicecourt.games.ireland.judge import IrelandJudge, judge_version
from dicecourt.games.ireland.map import Map
from dicecourt.games.ireland.master import MasterPlayer
from dicecourt.games.ireland.notation import VERBS, Notation
from dicecourt.games.ireland.players import ExpertPlayer, GreedyPlayer
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.games.ireland.tours import Estimator
from dicecourt.games.ireland.view import IrelandAction, IrelandEncoder, IrelandView, Square, squares_by_name
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold


class Greedy(CompiledBot):
    """Follows the shortest tour, allowing for blocks, and puts blocks off its own way. The fixed baseline."""

    games = ("ireland",)

    def player(self) -> Player:
        return GreedyPlayer()


class Expert(CompiledBot):
    """Minimises its expected turns, and puts blocks where it reckons that opponents will go."""

    games = ("ireland",)

    def player(self) -> Player:
        return ExpertPlayer()


class Master(CompiledBot):
    """Infers the opponents' hands from their travels, and puts blocks where they most improve its race."""

    games = ("ireland",)

    def player(self) -> Player:
        return MasterPlayer()


class Champion(CompiledBot):
    """Tries each action on many likely deals, and takes the one that the judge likes best."""

    games = ("ireland",)

    def player(self) -> Player:
        return ChampionPlayer(guesses=4000, deals=512, blocks=64)

    @staticmethod
    def judge_version() -> str:
        return judge_version()


class Ireland(Game):
    name = "ireland"
    title = "Discovering Ireland"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = State
    verb_aliases = {"town": "towns", "port": "ports"}
    view_class = IrelandView
    action_class = IrelandAction
    dice_in_roll = 2
    rules = faults.RULES
    known_options = {
        "town-cards": Option(5, range(codes.MIN_TOWN_CARDS, codes.MAX_TOWNS // 2 + 1)),
        "moved-blocks": Option("red", ("red", "anywhere")),
        "waits": Option(2, (1, 2)),
        "setup": Option("strict", ("strict", "free")),
        "six": Option("total", ("total", "either-die")),
    }
    boards = {"ireland-2018": Path(__file__).with_name("ireland-2018.toml")}
    board_class = Board
    board: Board

    has_c_tables = True
    dealing_verbs = ("towns", "ports")
    _policies = {bot.name: bot().player for bot in (Greedy, Expert, Master, Champion)}
    _changes: IrelandChanges
    _first_secret = codes.GIVE

    def __init__(self, board: Board | None = None, options: Mapping[str, int | str] | None = None) -> None:
        super().__init__(board, options)
        # The tables are built at once, so that nothing assigned to the game later can reach them.
        self._board = self.board
        self._atlas = Atlas(self.board, self.options, "town-cards" in self.stated_options)
        self._lexicon = Lexicon(self)
        self._notation = Notation(self.board)
        self._changes = IrelandChanges(self._notation)
        self._open_distances: dict[int, dict[str, int]] = {}  # the answers that `view.distances` gave without blocks
        self.total_is_a_gap = self._atlas.either_six
        self.gap_codes = {
            constants.UNKNOWN_MOVE: range(codes.MOVE, codes.MOVE + self._atlas.squares),
            constants.UNKNOWN_DRAW: range(codes.DRAW, codes.DRAW + self._atlas.kinds),
            constants.UNKNOWN_BLOCK: range(codes.BLOCK, codes.BLOCK + self._atlas.squares),
            constants.UNKNOWN_TURN: range(codes.ROLL + dice.throw_of(1, 1), codes.BLOCK),
        }

    def check_players(self, players: int) -> None:
        super().check_players(players)
        self._atlas.check_players(players)

    def code_count(self) -> int:
        return codes.CHOOSE if self._atlas.has_usual_cards else codes.CODE_COUNT

    def verbs(self) -> Sequence[str]:
        return [verb for verb in VERBS if verb != "choose" or not self._atlas.has_usual_cards]

    def read(self, text: str, names: Sequence[str]) -> Sequence[int]:
        """Some of a card's events are written as changes are."""
        if not self._atlas.has_usual_cards and fold(text).partition(" ")[0] in ("give", "take", "remove", "use"):
            event = self._changes.as_event(change_of(self._changes.read(fold(text), names)))
            if event is not None:
                return (event,)
        return super().read(text, names)

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self._notation.spell(code, names)

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        return self._notation.parse(verb, rest, names)

    def names_player(self, code: int) -> bool:
        """Nor may an event that is written as a change be cached by its text."""
        return codes.verb_of(code) == codes.SEND or code >= codes.CHOOSE

    def is_card(self, code: int) -> bool:
        return codes.verb_of(code) == codes.CARD

    def agrees(self, written: int, drawn: int) -> bool:
        if codes.verb_of(written) == codes.ROLL and dice.is_total_only(written - codes.ROLL):
            return dice.total_of(written - codes.ROLL) == dice.total_of(drawn - codes.ROLL)
        return written == drawn or codes.verb_of(written) == codes.TOWNS  # the seed does not decide a hand's size

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        refused = checked_refusal(state, seat, code)
        return faults.Refusal(unwrapped(state, IrelandState), _game_of(state)._notation, *refused).fault()

    def estimate(self, state: State) -> tuple[float, ...]:
        return self._estimator.estimate(state)

    def plain_costs(self, view: IrelandView) -> list[float]:
        if view.decision not in ("enter", "move", "forward", "back", "go"):
            return []
        costs: list[float] = []
        for action in cast("Sequence[IrelandAction]", view.legal):
            square = action.square if action.verb in ("enter", "move") else view.tokens[view.seat]
            exit = next((port for port in view.ports if port != square), None) if action.verb == "enter" else None
            tour = view.tour(square, [town for town in view.hand if town != square], exit)
            costs.append(tour.steps if tour else math.inf)
        return costs

    def deal_of(self, deal: int, cards: int) -> int:
        return codes.verb_of(deal) + min(cards, codes.ARGUMENT)

    def card_words(self, code: int) -> str:
        card = self.board.chance[codes.argument_of(code)] if codes.verb_of(code) == codes.DRAW else None
        return card.words if card and card.text else ""

    def is_roll(self, code: int) -> bool:
        return codes.verb_of(code) == codes.ROLL

    def roll_groups(self) -> dict[int, int]:
        """Only the total of the dice makes a difference, and with `six=either-die` whether one shows a six."""
        throws = [dice.throw_of(first, second) for first in range(1, 7) for second in range(1, 7)]
        throws += [dice.TOTAL_ONLY + total for total in range(2, 13)]
        leaders: dict[tuple[int, bool], int] = {}
        kinds = {each: (dice.total_of(each), self._atlas.either_six and dice.shows_six(each)) for each in throws}
        return {codes.ROLL + each: codes.ROLL + leaders.setdefault(kind, each) for each, kind in kinds.items()}

    def rolls_to_try(self, total: int | None) -> list[int]:
        if not self._atlas.either_six:
            return [codes.ROLL + dice.TOTAL_ONLY + each for each in range(2, 13)]
        leaders = dict.fromkeys(self.roll_groups().values())
        throws = [code for code in leaders if dice.is_two_dice(code - codes.ROLL)]
        return [code for code in throws if total in (None, dice.total_of(code - codes.ROLL))]

    def cards_read_singly(self) -> bool:
        return self._notation.towns_read_singly()

    def draw_text(self, state: State) -> str:
        position = unwrapped(state, IrelandState)
        return drawing.as_text(_game_of(state)._map, position)

    def draw_board(self, state: State) -> PrintedBoard:
        return printing.printed_board(_game_of(state)._map)

    def draw_scene(self, state: State) -> Scene:
        position = unwrapped(state, IrelandState)
        return drawing.as_scene(_game_of(state)._map, position)

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> Marks:
        position = unwrapped(before, IrelandState)
        game = _game_of(before)
        return drawing.marks_of(game._map, game._notation, position, seat, event, previous)

    def board_essentials(self) -> object:
        squares = [[name, colour, sorted(neighbours)] for name, colour, neighbours in self.board.squares]
        cards = [
            [card.id, card.count, card.effect, card.steps, card.town]
            if card.effect
            else [card.id, card.count, card.does]
            for card in self.board.chance
        ]
        return [squares, [town.port for town in self.board.towns], cards]

    def describe_board(self) -> object:
        squares = {name: square._asdict() for name, square in self._squares.items()}
        deck = [msgspec.structs.asdict(card) for card in self.board.chance]
        return {"name": self.board.name, "squares": squares, "deck": deck}

    # The engine's side.

    def _new_state(self, names: Sequence[str], max_turns: int) -> IrelandState:
        return IrelandState(self._lexicon, self._atlas, names, max_turns)

    def _new_encoder(self, players: int) -> IrelandEncoder:
        return IrelandEncoder(self._atlas, players)

    def _new_judge(self) -> IrelandJudge:
        return IrelandJudge(self._atlas)

    def _position_fields(self, state: IrelandState) -> dict[str, object]:
        return positions.fields_of(state)

    def _arrange(self, state: IrelandState, fields: Fields) -> None:
        positions.PositionReader(state, self._notation, fields).arrange()

    def _as_seen_by(self, seat: int, code: int) -> int:
        holder = codes.holder_in(codes.argument_of(code))
        return code if holder == seat else codes.verb_of(code) + codes.SECRET + holder

    def _untold_cards(self) -> list[str]:
        return [card.id for card in self.board.chance if card.count and "other" in (card.does or ())]

    def _context(self, opening: IrelandState | None, names: Sequence[str]) -> Context:
        return TurnSoFar(self._notation, self._atlas.free_setup and opening is None)

    def _order_of_play(self, opening: IrelandState | None, events: Sequence[tuple[int, int]]) -> list[int]:
        if opening is not None and self._atlas.free_setup:
            return order.lift_order(events, order.set_up_order(opening, events))
        return order.lift_order(events, list(range(len(events))))

    def _missing_deal(self, opening: IrelandState, first_event: int) -> list[tuple[int, tuple[int, ...]]]:
        is_roll = self.is_roll_or_its_gap(first_event)
        is_unwritten = is_roll or (not opening.throwing and codes.verb_of(first_event) != codes.TOWNS)
        if opening.step != codes.DEAL_TOWNS or opening.seat or not is_unwritten:
            return []
        deals = (codes.TOWNS, self._atlas.hand_size), (codes.PORTS, 2)
        seats = range(opening.players)
        return [(seat, (verb + n, *[constants.UNKNOWN_CARD] * n)) for verb, n in deals for seat in seats]

    def _unseen(self, facts: Facts, gaps: Gaps) -> Unseen:
        from dicecourt.games.ireland.loose import LooseGame

        if gaps.has_seed and self.board.has_step(codes.DO_GIVE, codes.DO_TAKE):  # the seed picks from the real hands
            return super()._unseen(facts, gaps)
        return LooseGame(facts, self._changes, self.gap_codes, gaps)

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator()

    @cached_property
    def _map(self) -> Map:
        return Map(self._board)

    @cached_property
    def _squares(self) -> Mapping[str, Square]:
        return squares_by_name(self._atlas)


def _game_of(state: State) -> Ireland:
    """Return the state's own game, which may be on another board than the game that was asked."""
    return cast(Ireland, state.game)
