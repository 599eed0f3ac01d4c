import sys

import click

from dicecourt.cli import options
from dicecourt.cli.terminal import complain


@click.command("bench", short_help="Measure the engine's speed, and gate CI on it.")
@click.option("--save", metavar="FILE", help="Keep the rates as a baseline.")
@click.option("--against", metavar="FILE", help="Exit 1 if a rate has fallen below this baseline.")
@click.option("--tolerance", default=15.0, show_default=True, metavar="PCT", help="The fall that still passes.")
@options.output_format("junit", "github")
def command(save: str | None, against: str | None, tolerance: float, form: str) -> None:
    """Measure this installation's rates, in a few seconds on one core."""
    from dicecourt.reports.text.rates import format_benchmark
    from dicecourt.workflows.bench import bench

    if not 0 <= tolerance < 100:
        raise click.BadParameter("it is a percentage from 0 to below 100", param_hint="--tolerance")
    found = bench(save, against, tolerance, complain)
    print(format_benchmark(found, form), flush=True)
    sys.exit(0 if found.passed else 1)
