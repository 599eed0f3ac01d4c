"""The group of all the commands, and what they share: help, errors and exit statuses."""

import os
import sys
import warnings

import click

from dicecourt.cli import authoring, competition, games
from dicecourt.cli.terminal import complain
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.version import __version__

# Each command, with the example that ends its help.
_SECTIONS = {
    "Run a competition": {
        competition.run: "ireland greedy random mine.py --games 60 --log games.txt --out cup",
        competition.league: "ireland greedy random mine.py --rounds 5 --out term",
        competition.intake: "submissions.zip --out class",
        competition.seal: "final.seal > commitment.txt",
        competition.report: "term --site public",
    },
    "Verify and study games": {
        games.check: "games.txt --explain",
        games.verify: "games.txt cup --bot mine=mine.py",
        games.replay: "games.txt --game 2 --analyse --html game.html",
        games.analyse: "games.txt --game 1",
        games.moves: 'games.txt --turn 3 --roll "2 3"',
        games.convert: "games.txt --to text --player mine --lost > losses.txt",
        games.board: "ireland --html board.html",
    },
    "Write a bot, and gate it in CI": {
        authoring.new_bot: "mine.py",
        authoring.test_bot: "ireland mine.py --games 2",
        authoring.compare: "ireland mine.py random",
        authoring.bench: "--save baseline.json",
        authoring.list_: "--format json",
    },
}


def _with_example(command: click.Command, words: str) -> click.Command:
    command.epilog = f"\b\nExample:\n  dicecourt {command.name} {words}"
    return command


class _Group(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:8}", each.get_short_help_str(90)) for each in commands])

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if sys.stdout is None:
            complain("error: standard output is closed; to discard it, send it to /dev/null")
            context.exit(2)
        return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> object:
        """Turn whatever a user can cause into a message and an exit status."""
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="backslashreplace")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", DicecourtWarning)
                warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
                result = super().invoke(context)
                sys.stdout.flush()
                return result
        except DicecourtError as error:
            complain(f"error: {error}")
            context.exit(error.exit_status)
        except KeyboardInterrupt:
            complain("interrupted")
            context.exit(130)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or what is left unwritten fails again at exit
            if not isinstance(error, BrokenPipeError):
                complain(f"error: {error.filename or 'the system reports'}: {error.strerror or error}")
            context.exit(2)


@click.group(
    cls=_Group,
    commands=[_with_example(*each) for section in _SECTIONS.values() for each in section.items()],
    epilog="`dicecourt COMMAND --help` lists a command's options, and ends with an example.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="dicecourt")
def main() -> None:
    """Bot tournaments and a referee for Switchboard and Discovering Ireland."""
