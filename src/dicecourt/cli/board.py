import click

from dicecourt.cli import options as shared


@click.command("board", short_help="Write the board as a page to print, with every square's name.")
@click.argument("game")
@click.option("--html", required=True, metavar="OUT", help="The page to write.")
@click.option("--board", metavar="NAME_OR_FILE", help="Print this board.")
@shared.game_options
@shared.plugins
def command(game: str, html: str, board: str | None, options: dict[str, str], plugins: tuple[str, ...]) -> None:
    """Write GAME's board as a page to print, with every square's name and how to write a game down."""
    from dicecourt.catalog import Catalog
    from dicecourt.reports.pages.board import board_page
    from dicecourt.support.files import PAGE, check_outputs, replacing

    catalog = Catalog(plugins)
    check_outputs([(html, PAGE)], [board, *catalog.files()])
    page = board_page(catalog.load_game(game, board, options))
    with replacing(html) as write:
        write(page)
