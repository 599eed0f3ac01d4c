"""The `dicecourt` command. Each subcommand imports its workflow when it runs, so that `--help` is quick."""

from dicecourt.cli.group import main as main
