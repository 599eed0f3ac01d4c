import sys

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import complain
from dicecourt.support.errors import DicecourtError


@click.command("convert", short_help="Rewrite transcripts as clean text or as JSON Lines.")
@click.argument("file")
@click.option("--to", "form", type=click.Choice(["jsonl", "text"]), required=True, help="The form to write.")
@click.option("--player", "players", multiple=True, metavar="NAME", help="Only this player's games. Repeatable.")
@click.option("--won", is_flag=True, help="Only games that the --player won.")
@click.option("--lost", is_flag=True, help="Only games that the --player lost.")
@click.option("--forfeited", is_flag=True, help="Only games with a forfeit: by the --player, if one is given.")
@click.option("--game", "numbers", type=click.IntRange(1), multiple=True, metavar="N", help="Only game N. Repeatable.")
@shared.rulebook
def command(
    file: str,
    form: str,
    players: tuple[str, ...],
    won: bool,
    lost: bool,
    forfeited: bool,
    numbers: tuple[int, ...],
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
) -> None:
    """Write the games of FILE to standard output.

    Unknown headers and illegal events are kept; comments and titles are not. A game that cannot be read is named
    and left out, and the exit status is then 2. It is 1 if no game matches.
    """
    from dicecourt.support.words import printable
    from dicecourt.transcripts.rulebook import Rulebook
    from dicecourt.transcripts.write.files import encode
    from dicecourt.workflows.convert import Selection, picked_games

    selection, status = Selection(players, frozenset(numbers), won, lost, forfeited), 0
    for game in picked_games(file, selection, Rulebook(boards, options, plugins)):
        if isinstance(game, DicecourtError):
            complain(f"error: {game}")
            status = 2
        else:
            data = encode(game, form)
            sys.stdout.buffer.write(printable(data.decode()).encode() if sys.stdout.isatty() else data)
    sys.stdout.flush()
    sys.exit(status)
