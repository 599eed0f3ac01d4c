"""The `dicecourt` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

from dicecourt.cli.group import main as main
