from typing import Any

import click

from dicecourt.cli import options, run_config
from dicecourt.cli.terminal import Progress, prepare_output


@click.command("run", short_help="Play a tournament and print the standings.")
@click.argument("game", required=False, metavar="GAME")
@click.argument("bots", nargs=-1, metavar="BOT BOT...")
@click.option("--games", type=int, metavar="N", help="Games in all, rounded up to whole rounds. [default: 1000]")
@options.players
@click.option("--log", metavar="FILE", help="Write every transcript; .gz compresses, and .jsonl picks that form.")
@options.play
@options.pairing
@options.adjust_luck
@click.option("--only", type=int, metavar="N", help="Play game N alone, in this process, with no limits.")
@click.option("--expect", metavar="HASH", help="Refuse if a bot, board or game has changed. Repeat commands give it.")
@click.option("--sealed", metavar="FILE", help="Derive the seed from this seal, the entries' hashes and the beacon.")
@click.option("--beacon", metavar="TEXT", help="With --sealed: a public value that nobody knew when entries closed.")
@click.option("--mirror", is_flag=True, help="Give the games of a deal the same bot seeds too.")
@click.option("--gauntlet", is_flag=True, help="Play only the tables of the first entrant.")
@click.option("--strict", is_flag=True, help="Stop at the first forfeit, with exit status 1.")
@options.on_forfeit
@click.option("--skip-broken", is_flag=True, help="Play on without the entrants that cannot be loaded.")
@click.option("--out", metavar="DIR", help="Store the run. The same command again resumes it.")
@click.option("--shard", metavar="I/N", help="Play every N-th deal, from the I-th.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option("--config", metavar="FILE.toml", help="Read options from this file. The command line wins.")
@click.option("--folder", metavar="DIR", help="Where the bots' files are, and where programs run. [default: here]")
@click.option("--top", type=int, metavar="N", help="Play a final among the N best of --from.")
@click.option("--from", "from_", metavar="DIR", help="The stored run or league whose best play the final.")
@options.anchor
@options.html
@options.output_format()
def command(config: str | None, expect: str | None, **values: Any) -> None:
    """Play a tournament of GAME, and print the standings.

    \b
    A BOT is a name (greedy), a name with parameters (search:playouts=200),
    a Python file (mine.py, mine.py::Careful) or a program ("exec:node bot.js").
    Put LABEL= before any of these to choose its name in the results.
    """
    from dicecourt.reports.text.standings import format_results
    from dicecourt.tournament.settings import Settings
    from dicecourt.workflows.run import run

    given = run_config.on_command_line(values)
    if "shard" in given:
        from dicecourt.tournament.config import read_shard

        given["shard"] = read_shard(given["shard"])
    if config:
        if "only" in given:  # the file's log and page are the whole run's
            given = {"log": None, "html": None} | given
        given = run_config.with_file(config, given)
    if "rounds" in given:
        raise click.UsageError(f"{config}: rounds is for league; run takes games")
    if "top" in given or "from_" in given:
        given.setdefault("game", "")  # the stored run's
    elif not given.get("game"):
        raise click.UsageError("name a GAME and its bots, or give --config")
    form = given.pop("form", "table")
    prepare_output(form)
    settings = Settings(given.pop("game"), given.pop("bots", ()), **given)
    with Progress(show_seed=settings.seed is None and not (settings.sandbox or settings.sealed)) as progress:
        results = run(settings, progress, config, expect)
    print(format_results(results, form))
