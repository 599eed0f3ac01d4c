import sys

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import complain


@click.command("replay", short_help="Show a game, in the terminal or as a page.")
@click.argument("file")
@click.option("--game", "number", type=click.IntRange(1), default=1, metavar="N", help="Which game of the file.")
@click.option(
    "--turn", type=click.IntRange(0), metavar="T", help="After this turn; 0 is the set-up. [default: the end]"
)
@click.option("--html", metavar="OUT", help="Write a page that steps through the game.")
@click.option("--position", is_flag=True, help="Print only the position, as one line of text.")
@shared.rulebook
def command(
    file: str,
    number: int,
    turn: int | None,
    html: str | None,
    position: bool,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
) -> None:
    """Show a game of FILE. An illegal game stops at its fault, and the exit status is then 1."""
    from dicecourt.referee.replay_position import position_after
    from dicecourt.referee.replaying import replay
    from dicecourt.reports.text.replay import replay_text, verdict_on
    from dicecourt.support.files import replacing
    from dicecourt.support.outputs import PAGE, check_outputs
    from dicecourt.transcripts.rulebook import Rulebook

    if html and position:
        raise click.UsageError("give --html or --position, not both")
    rulebook = Rulebook(boards, options, plugins)
    check_outputs([(html, PAGE)], [file, *boards, *rulebook.catalog.files()])
    game = replay(file, number, rulebook)
    if html:
        from dicecourt.reports.pages.replay import replay_page

        with replacing(html) as write:
            write(replay_page(game, turn))
    if position:
        print(position_after(game, turn))
        if game.fault:
            complain(verdict_on(game))
    else:
        print(verdict_on(game) if html else replay_text(game, turn))
    sys.stdout.flush()
    sys.exit(1 if game.fault else 0)
