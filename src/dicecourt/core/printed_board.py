"""A game's board as it is printed, for writing a game down at the table."""

from collections.abc import Sequence
from typing import NamedTuple


class Sheet(NamedTuple):
    """One side of paper. `svg` is markup, with any user's text escaped."""

    title: str
    box: tuple[float, float, float, float]  # left, top, width, height
    svg: str


class PrintedBoard(NamedTuple):
    sheets: Sequence[Sheet]
    key: str = ""  # how to read a square's name off the sheets
    events: Sequence[tuple[str, str]] = ()  # how each is written, and what it means
    lists: Sequence[tuple[str, Sequence[str]]] = ()  # of names to look up, each under a title
    example: str = ""  # one turn's line
