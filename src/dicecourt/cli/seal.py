import click


@click.command("seal", short_help="Write a secret for a run's seed, and print a commitment to it.")
@click.argument("file")
def command(file: str) -> None:
    """Write a new secret to FILE, and print the commitment to publish before entries close.

    Then play with `run --sealed FILE`. Anyone can confirm the seed with `verify --commitment HASH`.
    """
    from dicecourt.schedule.seals import make_seal

    print(make_seal(file))
