import click

from dicecourt.cli import options


@click.command("list", short_help="Show the games, boards and bots, and where each comes from.")
@options.plugins
@options.output_format()
def command(plugins: tuple[str, ...], form: str) -> None:
    """Show the games, boards and bots, and where each comes from."""
    from dicecourt.catalog import Catalog
    from dicecourt.reports.text.catalog import format_catalog

    print(format_catalog(Catalog(plugins), form))
