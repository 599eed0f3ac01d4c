import sys

import click

from dicecourt.cli import options as shared


@click.command("replay", short_help="Show a game, in the terminal or as a page.")
@click.argument("file")
@click.option("--game", "number", type=click.IntRange(1), default=1, metavar="N", help="Which game of the file.")
@click.option(
    "--turn", type=click.IntRange(0), metavar="T", help="After this turn; 0 is the set-up. [default: the end]"
)
@click.option("--html", metavar="OUT", help="Write a page that steps through the game.")
@shared.rulebook
def command(
    file: str,
    number: int,
    turn: int | None,
    html: str | None,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
) -> None:
    """Show a game of FILE. An illegal game stops at its fault, and the exit status is then 1."""
    from dicecourt.referee.replaying import replay
    from dicecourt.reports.text.replay import replay_text, verdict_on
    from dicecourt.support.files import replacing
    from dicecourt.support.outputs import PAGE, check_outputs
    from dicecourt.transcripts.rulebook import Rulebook

    rulebook = Rulebook(boards, options, plugins)
    check_outputs([(html, PAGE)], [file, *boards, *rulebook.catalog.files()])
    game = replay(file, number, rulebook)
    if html:
        from dicecourt.reports.pages.replay import replay_page

        with replacing(html) as write:
            write(replay_page(game, turn))
    print(verdict_on(game) if html else replay_text(game, turn))
    sys.stdout.flush()
    sys.exit(1 if game.fault else 0)
