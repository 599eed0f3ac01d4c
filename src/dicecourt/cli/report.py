import click

from dicecourt.cli import options


@click.command("report", short_help="Print the standings of a stored run, or of its shards together.")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...")
@click.option("--feedback", metavar="OUT", help="Write a folder OUT/LABEL for each entrant, with only what is its own.")
@click.option("--board", "boards", multiple=True, metavar="NAME_OR_FILE", help="The board that was played on.")
@options.plugins
@options.html
@options.output_format()
def command(
    folders: tuple[str, ...],
    feedback: str | None,
    boards: tuple[str, ...],
    plugins: tuple[str, ...],
    html: str | None,
    form: str,
) -> None:
    """Print the standings of the run that --out stored in DIR. Give every shard of a sharded run."""
    from dicecourt.reports.text.standings import format_results
    from dicecourt.support.outputs import PAGE, check_outputs
    from dicecourt.workflows.report import load_results

    check_outputs([(html, PAGE)])
    if feedback is None:
        results = load_results(folders)
    else:
        from dicecourt.workflows.feedback.writing import write_feedback

        results = write_feedback(folders, feedback, board=boards, plugins=plugins)
    if html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, html)
    print(format_results(results, form))
