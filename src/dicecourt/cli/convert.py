import sys

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import complain
from dicecourt.support.errors import DicecourtError


@click.command("convert", short_help="Rewrite transcripts as clean text or as JSON Lines.")
@click.argument("file")
@click.option("--to", "form", type=click.Choice(["jsonl", "text"]), required=True, help="The form to write.")
@shared.rulebook
def command(file: str, form: str, boards: tuple[str, ...], options: dict[str, str], plugins: tuple[str, ...]) -> None:
    """Write the games of FILE to standard output.

    Unknown headers and illegal events are kept; comments and titles are not. A game that cannot be read is named
    and left out, and the exit status is then 2.
    """
    from dicecourt.support.words import printable
    from dicecourt.transcripts.read.inputs import passages_in
    from dicecourt.transcripts.read.records import transcript_of
    from dicecourt.transcripts.rulebook import Rulebook
    from dicecourt.transcripts.write.files import encode

    rulebook, status = Rulebook(boards, options, plugins), 0
    for passage in passages_in([file], rulebook):
        try:
            data = encode(transcript_of(passage, rulebook), form)
            sys.stdout.buffer.write(printable(data.decode()).encode() if sys.stdout.isatty() else data)
        except DicecourtError as error:
            complain(f"error: {error}")
            status = 2
    sys.stdout.flush()
    sys.exit(status)
