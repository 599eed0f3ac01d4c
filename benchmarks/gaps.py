"""How often a record of Ireland with every kind of gap gets a verdict, whether it is right, and how long it takes.

    python benchmarks/gaps.py [GAMES [SEED]]

Half the games have the standard deck, and half `invented-deck.toml`, whose cards change hands. Each is refereed as it
was played and with one planted fault. No card of any hand is seen, nor a tenth of the rolls and draws, a twentieth of
the moves, or a fifth of the blocks. Gaps may hide a planted fault: the game is then legal, as the engine confirms.
"""

import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tabulate import tabulate

import dicecourt
from dicecourt.core.engine.facts import Undecided
from dicecourt.core.game import Game
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame

SHARES = {"roll": 0.1, "draw": 0.1, "move": 0.05, "block": 0.2}
TABLES = [["greedy", "expert"], ["greedy"] * 2, ["greedy", "random", "expert"], ["greedy"] * 4, ["greedy"] * 6]


def write_board(path: Path, chance: str) -> Path:
    """Write the standard board with another list of Chance cards."""
    text = dicecourt.load_game("ireland").boards["ireland-2018"].read_text()
    text = re.sub(r"(?ms)^chance = \[.*?^\]", lambda _: chance, text)
    path.write_text(text.replace('name = "ireland-2018"', 'name = "our-box"'))
    return path


def invented_board(folder: Path) -> Path:
    return write_board(folder / "box.toml", Path(__file__).with_name("invented-deck.toml").read_text())


def played(bots: list[str], board: Path | None, games: int, seed: int, folder: Path) -> list[str]:
    """Return some games as a scorer would have them, with no seed."""
    log = folder / "log.txt"
    entrants = [f"p{seat}={bot}" for seat, bot in enumerate(bots)]
    count = games + -games % len(bots)
    dicecourt.run_tournament(
        "ireland", entrants, players=len(bots), games=count, seed=seed, board=board, pairing=False, log=log, jobs=1
    )
    return [f"game:{text}" for text in re.sub(r"seed: .*\n", "", log.read_text()).split("game:")[1 : games + 1]]


def with_gaps(text: str, rng: random.Random, turns: float = 0, spared: int = 0) -> str:
    """Rub out the cards, some events, and this share of whole turns. The line numbered `spared` is left as it is."""

    def rub(event: re.Match[str]) -> str:
        return f"{event[1]} ?" if rng.random() < SHARES[event[1]] else event[0]

    lines = text.split("\n")
    for at, line in enumerate(lines):
        line = re.sub(r"\b(towns|ports)((?: \w+)+)", lambda deal: deal[1] + " ?" * deal[2].count(" "), line)
        line = re.sub(r"\b((?:give|take) \w+) \w+", r"\1 ?", line)
        if at + 1 != spared:
            line = re.sub(r"(?<!remove )\b(roll|draw|move|block) [^;]+", rub, line)
            if re.search("roll .*; ", line) and rng.random() < turns:
                line = f"{line.split()[0]} ?"
        lines[at] = line
    return "\n".join(lines)


def with_fault(text: str, game: Game, rng: random.Random) -> tuple[str, int]:
    """Return the game with one turn spoilt, as a scorer or a player might spoil it, and that turn's line."""
    lines = text.split("\n")
    at = rng.choice([at for at, line in enumerate(lines) if "; move " in line])
    line = lines[at]
    end = re.findall(r"; move ([^;]+)", line)[0]
    squares = game.describe_board()["squares"]
    lines[at] = rng.choice(
        [
            line.replace(f"move {end}", f"move {rng.choice(list(squares))}", 1),
            line.replace(f"move {end}", f"move {rng.choice(squares[end]['neighbours'])}", 1),
            re.sub(r"roll \d \d", f"roll {rng.randint(1, 6)} {rng.randint(1, 6)}", line),
            re.sub(r"; draw .*", "", line),
            "# a turn was left out",
        ]
    )
    return "\n".join(lines), at + 1


def fault_line(text: str, rulebook: Rulebook) -> int | None:
    """Return the line of the first fault in play, 0 for a wrong result, or None if the game is legal."""
    fault = RefereedGame(Passage("game", 1, 1, text), rulebook).fault()
    return fault and (0 if fault.rule == "G5" else fault.line)


def verdict_on(text: str, first_fault: int | None, rulebook: Rulebook) -> tuple[str, float]:
    """`first_fault` is that of the game without its gaps. Gaps can put a fault off, but never bring one forward."""
    start = time.process_time()
    try:
        line = fault_line(text, rulebook)
    except Undecided:
        return "no verdict", time.process_time() - start
    is_wrong = line is not None and (first_fault is None or 0 < line < first_fault)
    return "wrong" if is_wrong else "legal" if line is None else "illegal", time.process_time() - start


def measure(games: int, seed: int, turns: float = 0) -> dict[str, list[tuple[str, float]]]:
    """Return the verdict and the seconds for each honest game, and for each with a planted fault."""
    rng = random.Random(seed)
    found: dict[str, list[tuple[str, float]]] = {"honest": [], "with a planted fault": []}
    with tempfile.TemporaryDirectory() as folder:
        for board in None, invented_board(Path(folder)):
            rulebook = Rulebook([board] if board else [])
            game = dicecourt.load_game("ireland", board=board)
            for bots in TABLES:
                for text in played(bots, board, games // (2 * len(TABLES)), rng.getrandbits(64), Path(folder)):
                    found["honest"].append(verdict_on(with_gaps(text, rng, turns), None, rulebook))
                    line = None
                    while not line:
                        spoilt, spared = with_fault(text, game, rng)
                        line = fault_line(spoilt, rulebook)
                    rubbed = with_gaps(spoilt, rng, turns, spared)
                    found["with a planted fault"].append(verdict_on(rubbed, line, rulebook))
    return found


def main(games: int = 1000, seed: int = 1) -> None:
    verdicts = "legal", "illegal", "no verdict", "wrong"
    rows = []
    for title, found in ("", measure(games, seed)), (", and a turn in 50 missed", measure(games // 25, seed, 1 / 50)):
        for kind, results in found.items():
            counts = Counter(verdict for verdict, _ in results)
            seconds = [each for _, each in results]
            times = f"{sum(seconds) / len(seconds):.3f}", f"{max(seconds):.2f}"
            rows.append([kind + title, len(results), *(counts[verdict] for verdict in verdicts), *times])
    print(tabulate(rows, ["games", "number", *verdicts, "mean seconds", "longest"], "github", disable_numparse=True))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
