import click


@click.command("new-bot", short_help="Write a working bot to start from.")
@click.argument("file", metavar="FILE.py")
def command(file: str) -> None:
    """Write a commented bot that plays at once. An existing file is never replaced."""
    import shlex
    from pathlib import Path

    from dicecourt.support.words import printable
    from dicecourt.workflows.new_bot import write_starter

    write_starter(Path(file))
    print(printable(f"Wrote {file}. Next: dicecourt test-bot GAME {shlex.quote(file)}"))
