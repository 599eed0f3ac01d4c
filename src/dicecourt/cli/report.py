from pathlib import Path

import click

from dicecourt.cli import options


@click.command("report", short_help="Print the standings of a stored run or league, or of any transcripts.")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...")
@click.option("--feedback", metavar="OUT", help="Write a folder OUT/LABEL for each entrant, with only what is its own.")
@click.option("--site", metavar="OUT", help="Write a static site to publish: standings, entrants and replays.")
@options.anchor
@options.rulebook
@options.html
@options.output_format()
def command(
    folders: tuple[str, ...],
    feedback: str | None,
    site: str | None,
    anchor: str | None,
    options: dict[str, str],
    boards: tuple[str, ...],
    plugins: tuple[str, ...],
    html: str | None,
    form: str,
) -> None:
    """Print the standings of the run that --out stored in DIR. Give every shard of a sharded run.

    Given files or folders of transcripts instead, referee them and rate their players.
    """
    from dicecourt.reports.text.standings import format_results
    from dicecourt.support.files import PAGE, check_outputs
    from dicecourt.workflows.report import are_transcripts, load_results

    check_outputs([(html, PAGE)])
    if site is not None and feedback is not None:
        raise click.UsageError("--site is public and --feedback is private; write them with a command each")
    if feedback is None and site is None and are_transcripts(folders):
        from dicecourt.workflows.rate import rate_transcripts

        check_outputs([(html, PAGE)], folders)
        results = rate_transcripts(folders, anchor=anchor, board=boards, options=options, plugins=plugins)
    elif options:
        raise click.UsageError("--set is for transcripts; a stored run knows its options")
    elif site is not None:
        from dicecourt.workflows.site import write_site

        if html and Path(html).resolve().is_relative_to(Path(site).resolve()):
            raise click.UsageError("--html names local paths, so write it outside the folder of --site")
        results = write_site(folders, site, anchor=anchor, board=boards, plugins=plugins)
    elif feedback is None:
        results = load_results(folders, anchor=anchor)
    else:
        from dicecourt.workflows.feedback import write_feedback

        check_outputs([(html, PAGE)], [feedback])
        results = write_feedback(folders, feedback, anchor=anchor, board=boards, plugins=plugins)
    if html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, html)
    print(format_results(results, form))
