"""The group of all the commands, and what they share: help, errors and exit statuses."""

import atexit
import gc
import importlib
import os
import sys
import warnings
from collections.abc import Iterator, Mapping

import click

from dicecourt.cli.restart import restart_for_python_bots
from dicecourt.cli.terminal import complain
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.version import __version__

_SECTIONS = {
    "Run a competition": ("run", "league", "seal", "report"),
    "Verify and study games": ("check", "verify", "replay", "analyse", "convert", "board"),
    "Write a bot, and gate it in CI": ("new-bot", "test-bot", "compare", "bench", "list"),
}


class _Commands(Mapping[str, click.Command]):
    """By name. A command's file is imported when it is looked up."""

    _names = [name for names in _SECTIONS.values() for name in names]

    def __getitem__(self, name: str) -> click.Command:
        if name not in self._names:
            raise KeyError(name)
        file = "list_" if name == "list" else name.replace("-", "_")
        command: click.Command = importlib.import_module(f"dicecourt.cli.{file}").command
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class _Group(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:8}", self.commands[name].get_short_help_str(90)) for name in names])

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
    cls=_Group, commands=_Commands(), context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="dicecourt")
def main() -> None:
    """Bot tournaments and a referee for Switchboard and Discovering Ireland."""
    restart_for_python_bots()  # for a script that starts here, and not at `launch`
    atexit.register(gc.freeze)  # collecting garbage on the way out would take a sixth of a short command's time
