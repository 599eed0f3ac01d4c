"""The commands for writing a bot and gating it in CI."""

import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from dicecourt.cli import options as shared
from dicecourt.cli.job_summary import print_report
from dicecourt.cli.terminal import Progress, complain
from dicecourt.support.words import printable
from dicecourt.tournament.settings import COMPARE, TEST_BOT


@click.command("new-bot", short_help="Write a working bot to start from.")
@click.argument("file", type=shared.FILE, metavar="FILE.py")
def new_bot(file: str) -> None:
    """Write a commented bot that plays at once. An existing file is never replaced."""

    from dicecourt.entrants.new_bot import write_starter

    write_starter(Path(file))
    print(printable(f"Wrote {file}. Next: dicecourt test-bot GAME {shlex.quote(file)}"))


@click.command("test-bot", short_help="Is this bot fit to enter?")
@shared.settings(TEST_BOT, "GAME BOT...", "junit", "github")
def test_bot(**values: Any) -> None:
    """Play each BOT at every table size, twice over, in a process of its own.

    Exits 1 if one crashes, answers illegally, breaks a limit, or plays differently from the same seed.
    """
    from dicecourt.reports.gates import format_examination, format_examinations
    from dicecourt.tournament.test_bot import examine, examine_all

    settings, form = shared.read_settings(TEST_BOT, values)
    # A config's pattern gives a list, however few it matches.
    is_single = len(settings.bots) == 1 and settings.bots[0] in values["words"] and not settings.roster
    with Progress() as progress:
        found = [examine(settings, progress)] if is_single else examine_all(settings, progress)
    print_report(partial(format_examination, found[0]) if is_single else partial(format_examinations, found), form)
    sys.exit(0 if all(entry.fit for entry in found) else 1)


@click.command("compare", short_help="Is NEW stronger than OLD? Stops as soon as it knows.")
@shared.settings(COMPARE, "GAME NEW OLD", "junit", "github")
def compare(**values: Any) -> None:
    """Play NEW against OLD until a sequential test can tell whether NEW is stronger.

    Exits 0 if it is, 1 if it is not, forfeits a game or is too slow, and 3 at --max-games with no verdict.
    """
    from dicecourt.cli.contests import compare
    from dicecourt.reports.gates import format_comparison

    settings, form = shared.read_settings(COMPARE, values)
    with Progress(show_seed=settings.seed is None and not settings.sandbox) as progress:
        comparison = compare(settings, progress)
    print_report(partial(format_comparison, comparison), form)
    sys.exit({True: 0, False: 1, None: 3}[comparison.passed])


@click.command("bench", short_help="Measure the engine's speed, and gate CI on it.")
@click.option("--save", type=shared.FILE, metavar="FILE", help="Keep the rates as a baseline.")
@click.option("--against", type=shared.FILE, metavar="FILE", help="Exit 1 if a rate has fallen below this baseline.")
@click.option("--tolerance", default=15.0, show_default=True, metavar="PCT", help="The fall that still passes.")
@shared.output_format("junit", "github")
def bench(save: str | None, against: str | None, tolerance: float, form: str) -> None:
    """Measure this installation's rates, in a few seconds on one core."""
    from dicecourt.cli.bench import bench
    from dicecourt.reports.gates import format_benchmark

    if not 0 <= tolerance < 100:
        raise click.BadParameter("it is a percentage from 0 to below 100", param_hint="--tolerance")
    found = bench(save, against, tolerance, complain)
    print_report(partial(format_benchmark, found), form)
    sys.exit(0 if found.passed else 1)


@click.command("list", short_help="Show the games, boards and bots, and where each comes from.")
@shared.plugins
@shared.output_format()
def list_(plugins: tuple[str, ...], form: str) -> None:
    """Show the games, boards and bots, and where each comes from."""
    from dicecourt.games.catalog import Catalog
    from dicecourt.reports.catalog import format_catalog

    print(format_catalog(Catalog(plugins), form))
