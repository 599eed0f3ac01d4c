import click

from dicecourt.cli import options


@click.command("report", short_help="Print the standings of a stored run, or of its shards together.")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...")
@options.html
@options.output_format()
def command(folders: tuple[str, ...], html: str | None, form: str) -> None:
    """Print the standings of the run that --out stored in DIR. Give every shard of a sharded run."""
    from dicecourt.reports.text.standings import format_results
    from dicecourt.support.outputs import PAGE, check_outputs
    from dicecourt.workflows.report import load_results

    check_outputs([(html, PAGE)])
    results = load_results(folders)
    if html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, html)
    print(format_results(results, form))
