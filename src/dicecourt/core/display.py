"""How states and views print, and how they draw themselves in a notebook."""

import re
import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dicecourt.core.engine.state import EngineState
from dicecourt.core.scene import Piece, Scene, token_svg
from dicecourt.support.words import counted, printable

_WIDTH, _TALLEST, _LINE, _LETTERS = 640, 640, 20, 80


def status(state: EngineState) -> str:
    """One line. Unlike `legal`, it draws no roll that is due."""
    if state.over:
        now = f"{state.names[state.winner]} won" if state.winner >= 0 else "over, with no one winner"
    else:
        now = "a roll or card is due" if state.chance else f"{state.names[state.seat]} to choose"
    return printable(f"{state.lexicon.game.name} after {counted(state.turns, 'turn')}, {now}")


def text_scene(text: str, players: int) -> Scene:
    """For a game that has no picture."""
    import html

    lines = printable(text).split("\n")
    svg = "".join(f'<text class="plain" y="{24 * row}">{html.escape(line)}</text>' for row, line in enumerate(lines))
    box = -30, -40, max(420, 60 + 10 * max(map(len, lines))), 80 + 24 * len(lines)
    return Scene(box, "", {"text": Piece(0, 0, 0, svg)}, [[] for _ in range(players)])


@cache
def scene_css() -> str:
    return Path(__file__).with_name("scene.css").read_text("utf-8")


def as_svg(scene: Scene, caption: str, names: Sequence[str]) -> str:
    """A picture that stands alone: the board, and under it the caption and what each player holds."""
    import html

    height = min(_TALLEST, round(_WIDTH * scene.box[3] / scene.box[2]))
    pieces = "".join(
        f'<g transform="translate({x} {y}) rotate({degrees})">{svg}</g>' for x, y, degrees, svg in scene.pieces.values()
    )
    box = " ".join(map(str, scene.box))
    parts = [f'<svg class="scene" width="{_WIDTH}" height="{height}" viewBox="{box}">{scene.backdrop}{pieces}</svg>']
    captions = [caption, *[_holdings(name, held) for name, held in zip(names, scene.seats, strict=False)]]
    for seat, text in enumerate(captions, -1):
        if seat >= 0:
            parts.append(f'<g class="scene" transform="translate(18 {height + _LINE - 4})">{token_svg(seat, 8)}</g>')
        for line in textwrap.wrap(printable(text), _LETTERS):
            height += _LINE
            parts.append(f'<text x="34" y="{height}" fill="#fff" font-size="13">{html.escape(line)}</text>')
    height += _LINE // 2
    # An inline picture's styles apply to the whole notebook unless they are confined.
    css = re.sub(r"([^{}]+)\{", lambda rule: _confined(rule[1]) + "{", scene_css())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="dicecourt" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif"><style>{css}</style>'
        f'<rect width="100%" height="100%" rx="10" fill="#1f5160"/>{"".join(parts)}</svg>'
    )


def _confined(selectors: str) -> str:
    return ",".join(f".dicecourt {each.strip().replace('#board', '.scene')}" for each in selectors.split(","))


def _holdings(name: str, held: Sequence[tuple[str, str]]) -> str:
    texts = [f"{text} (returned)" if look == "done" else text for text, look in held]
    return f"{name}: {', '.join(texts)}" if texts else name
