"""Every figure is a ratio of two things timed in this run. The table at the end is the one in docs/speed.md."""

import platform
from importlib.metadata import version

import pytest
from commands import GAMES
from tabulate import tabulate

ROUNDS = 3
rows = {}


@pytest.fixture
def compare(benchmark):
    """Times `ours` and `theirs` in turn, takes the best of each, and holds their ratio to a target."""

    def compare(work, game, ours, theirs, *, at_least=None, at_most=None, best=max, unit="", rounds=ROUNDS):
        our_figures, their_figures = [], []
        benchmark.pedantic(
            lambda: our_figures.append(ours()), setup=lambda: their_figures.append(theirs()), rounds=rounds
        )
        ratio = best(our_figures) / best(their_figures)
        met = ratio >= at_least if at_least else at_most is None or ratio <= at_most
        target = f"at least {at_least}" if at_least else "none" if at_most is None else f"at most {at_most}"
        detail = f" ({best(our_figures) / 1e6:.2f} M{unit})" if unit else ""
        verdict = f"{ratio:.3g}{detail}" + ("" if met else ", **missed**")
        rows.setdefault(work, {})[game] = verdict, target
        benchmark.extra_info.update(ratio=ratio, ours=our_figures, theirs=their_figures)
        assert met, f"{work}: {ratio:.3g}, and the target is {target}"

    return compare


def pytest_terminal_summary(terminalreporter):
    table = [
        [
            work,
            "; ".join(dict.fromkeys(target for _, target in found.values())),
            *[found.get(game, [""])[0] for game in GAMES],
        ]
        for work, found in rows.items()
    ]
    peers = ", ".join(f"{name} {version(name)}" for name in ("open-spiel", "chess", "rust-pgn-reader-python-binding"))
    terminalreporter.write_line("")
    terminalreporter.write_line(
        tabulate(table, ["Ratio", "Target", "Switchboard", "Ireland"], "github", disable_numparse=True)
    )
    terminalreporter.write_line(f"\nPython {platform.python_version()} on {platform.machine()}; {peers}")
