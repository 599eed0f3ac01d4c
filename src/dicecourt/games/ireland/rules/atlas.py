"""A board and its options as flat tables, for the engine to read."""

from collections.abc import Mapping
from typing import Any

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.board import EFFECTS, Board
from dicecourt.support import bitsets, native
from dicecourt.support.errors import DicecourtError


class Atlas:
    def __init__(self, board: Board, options: Mapping[str, Any], hand_size_stated: bool) -> None:
        if not native.COMPILED:
            self.colour = native.zeros(codes.MAX_SQUARES)
            self.degree = native.zeros(codes.MAX_SQUARES)
            self.neighbours = native.zeros(codes.MAX_SQUARES * codes.MAX_NEIGHBOURS)
            self.distances = native.zeros(codes.MAX_SQUARES * codes.MAX_SQUARES)
            self.red_squares = native.zeros(codes.MAX_SQUARES)
            self.queue = native.zeros(codes.MAX_SQUARES)
            self.card_count = native.zeros(codes.MAX_KINDS)
            self.card_effect = native.zeros(codes.MAX_KINDS)
            self.card_argument = native.zeros(codes.MAX_KINDS)
        self.board_name = board.name
        self.hand_size: int = options["town-cards"]
        self.hand_size_stated = hand_size_stated
        self.waits: int = options["waits"]
        self.blocks_anywhere: bool = options["moved-blocks"] == "anywhere"
        self.free_setup: bool = options["setup"] == "free"

        self.towns, self.squares, self.reds, self.kinds = len(board.towns), len(board.squares), 0, len(board.chance)
        self.square_names = tuple([square.name for square in board.squares])
        self.card_names = tuple([card.id for card in board.chance])
        self.ports: int = sum([1 << index for index, town in enumerate(board.towns) if town.port])
        self.town_cards: int = sum([1 << index for index, town in enumerate(board.towns) if not town.port])
        for square, (_, colour, neighbours) in enumerate(board.squares):
            self.colour[square], self.degree[square] = colour, len(neighbours)
            for index, neighbour in enumerate(neighbours):
                self.neighbours[square * codes.MAX_NEIGHBOURS + index] = neighbour
            if colour == codes.RED:
                self.red_squares[self.reds] = square
                self.reds += 1
        for kind, card in enumerate(board.chance):
            self.card_count[kind], self.card_effect[kind] = card.count, EFFECTS.index(card.effect)
            self.card_argument[kind] = board.junctions[card.town] if card.town else card.steps or 0
        for square in range(self.squares):
            self._measure_from(square)
        self.ways: list[Any] = [None] * (2 * self.squares)  # each square's `Ways`, and again with a free first step
        self.ways_size = 0

    def _measure_from(self, start: int) -> None:
        row = start * codes.MAX_SQUARES
        for square in range(self.squares):
            self.distances[row + square] = codes.FAR
        self.distances[row + start], self.queue[0], reached = 0, start, 1
        for done in range(self.squares):  # a board is connected, so the queue never runs dry
            square = self.queue[done]
            for index in range(self.degree[square]):
                beyond = self.neighbours[square * codes.MAX_NEIGHBOURS + index]
                if self.distances[row + beyond] == codes.FAR:
                    self.distances[row + beyond] = self.distances[row + square] + 1
                    self.queue[reached] = beyond
                    reached += 1

    def check_players(self, players: int) -> None:
        if players > codes.MAX_PLAYERS:
            raise DicecourtError(f"ireland has at most {codes.MAX_PLAYERS} seats")
        self._check_enough("Town cards", bitsets.size(self.town_cards), players * self.hand_size, players)
        self._check_enough("Entry/Exit cards", bitsets.size(self.ports) * 2, players * 2, players)
        self._check_enough("red squares", self.reds, players * codes.blocks_each(players), players)

    def _check_enough(self, what: str, has: int, needs: int, players: int) -> None:
        if has < needs:
            raise DicecourtError(f"{players} players need {needs} {what}, and board {self.board_name} has {has}")

    def distance(self, start: int, end: int) -> int:
        """Steps by the shortest way, blocks aside. Quickest when `start` stays the same."""
        return self.distances[start * codes.MAX_SQUARES + end]
