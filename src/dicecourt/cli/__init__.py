"""The `dicecourt` command. Each command's file imports the rest of the package only once it runs."""

import atexit
import gc
import os
import sys
import warnings

import click

from dicecourt.cli import (
    analyse,
    bench,
    board,
    check,
    compare,
    convert,
    league,
    list_,
    new_bot,
    replay,
    report,
    run,
    seal,
    test_bot,
    verify,
)
from dicecourt.cli.restart import restart_for_python_bots
from dicecourt.cli.terminal import complain
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.version import __version__

_COMMANDS = {
    "Run a competition": (run, league, seal, report),
    "Verify and study games": (check, verify, replay, analyse, convert, board),
    "Write a bot, and gate it in CI": (new_bot, test_bot, compare, bench, list_),
}


class _Group(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, modules in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{each.command.name:8}", each.command.get_short_help_str(90)) for each in modules]
                )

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


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="dicecourt")
def main() -> None:
    """Bot tournaments and a referee for Switchboard and Discovering Ireland."""
    restart_for_python_bots()
    atexit.register(gc.freeze)  # collecting garbage on the way out would take a sixth of a short command's time


for _modules in _COMMANDS.values():
    for _module in _modules:
        main.add_command(_module.command)
