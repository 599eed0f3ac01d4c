"""The commands that run a competition."""

import sys
import warnings
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import Progress, complain
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import GRADEBOOK, PAGE, check_outputs
from dicecourt.tournament.settings import LEAGUE, RUN

if TYPE_CHECKING:
    from dicecourt.entrants.entries.roster import Roster
    from dicecourt.referee.verdicts import Fault
    from dicecourt.tournament.results.standings import Results


@click.command("run", short_help="Play a tournament and print the standings.")
@shared.settings(RUN, "GAME BOT BOT...")
def run(**values: Any) -> None:
    """Play a tournament of GAME, and print the standings.

    \b
    A BOT is a name (greedy), a name with parameters (search:playouts=200),
    a Python file (mine.py, mine.py::Careful) or a program ("exec:node bot.js").
    Put LABEL= before any of these to choose its name in the results.
    """
    from dicecourt.cli.contests import run
    from dicecourt.reports.standings import format_results

    settings, form = shared.read_settings(RUN, values)
    with Progress(show_seed=settings.seed is None and not (settings.sandbox or settings.sealed)) as progress:
        results = run(settings, progress)
    print(format_results(results, form))


@click.command("league", short_help="Keep a league up to date, playing only the games that it lacks.")
@shared.settings(LEAGUE, "GAME BOT BOT...")
def league(**values: Any) -> None:
    """Bring the league in --out up to date for today's field of BOTs, and print the standings.

    Only the tables with a new or changed entry are played. A BOT is named as for run.
    """
    from dicecourt.cli.contests import league
    from dicecourt.reports.standings import format_results

    settings, form = shared.read_settings(LEAGUE, values)
    with Progress() as progress:
        results = league(settings, progress)
    print(format_results(results, form))


@click.command("intake", short_help="Turn a download of hand-ins into folders and a roster.")
@click.argument("source", type=shared.FILE)
@click.option("--out", type=shared.FILE, metavar="DIR", required=True, help="Where the folders and roster.csv go.")
@click.option(
    "--labels",
    type=click.Choice(["aliases", "names"]),
    help="How new entrants are labelled. [default: as at the last call, or aliases]",
)
@click.option(
    "--match",
    "matches",
    metavar="ID=LABEL",
    multiple=True,
    help="If this hand-in is in doubt, it is that entrant's newest. May be repeated.",
)
@click.option("--new", metavar="ID", multiple=True, help="If this hand-in is in doubt, it is from a new entrant.")
@shared.output_format()
def intake(
    source: str, out: str, labels: str | None, matches: tuple[str, ...], new: tuple[str, ...], form: str
) -> None:
    """Write a folder for each student in SOURCE, and a roster that gives each a label. No code is run.

    SOURCE is the download of all submissions from Moodle, Canvas, Blackboard or Gradescope, or a folder of hand-ins.
    Run it again on a later download to update what has changed. It exits with 1 if it is in doubt whose a hand-in is.
    """
    from dicecourt.entrants.intake.matching import NEW
    from dicecourt.entrants.intake.taking import intake
    from dicecourt.reports.intake import format_intake, notes_on

    answers = dict.fromkeys(new, NEW)
    for match in matches:
        key, _, label = match.rpartition("=")
        if not (key and label) or key in answers:
            raise DicecourtError(f"--match {match}: give each id once, as ID=LABEL")
        answers[key] = label
    found = intake(Path(source), Path(out), complain, labels, answers)
    print(format_intake(found, form), flush=True)
    for note in notes_on(found):
        complain(note)
    sys.exit(1 if found.doubts else 0)


@click.command("seal", short_help="Write a secret for a run's seed, and print a commitment to it.")
@click.argument("file", type=shared.FILE)
def seal(file: str) -> None:
    """Write a new secret to FILE, and print the commitment to publish before entries close.

    Then play with `run --sealed FILE`. Anyone can confirm the seed with `verify --commitment HASH`.
    """
    from dicecourt.tournament.schedule.seals import make_seal

    print(make_seal(file))


@click.command("report", short_help="Print the standings of a stored run or league, or of any transcripts.")
@click.argument("folders", type=shared.FILE, nargs=-1, required=True, metavar="DIR...")
@click.option(
    "--feedback",
    type=shared.FILE,
    metavar="OUT",
    help="Write a folder OUT/LABEL for each entrant, with only what is its own.",
)
@click.option(
    "--site", type=shared.FILE, metavar="OUT", help="Write a static site to publish: standings, entrants and replays."
)
@click.option(
    "--roster", "roster_file", type=shared.FILE, metavar="FILE", help="The roster: who is who, and who takes no place."
)
@click.option(
    "--gradebook", type=shared.FILE, metavar="OUT", help="Write each row of the roster with its results, as CSV."
)
@shared.anchor
@shared.rulebook
@shared.html
@shared.title
@shared.output_format()
def report(
    folders: tuple[str, ...],
    feedback: str | None,
    site: str | None,
    roster_file: str | None,
    gradebook: str | None,
    anchor: str | None,
    options: dict[str, str],
    boards: tuple[str, ...],
    plugins: tuple[str, ...],
    html: str | None,
    title: str | None,
    form: str,
) -> None:
    """Print the standings of the run that --out stored in DIR. Give every shard of a sharded run.

    Given files or folders of transcripts instead, referee them and rate their players. An illegal game is left
    out, and the exit status is then 1.
    """
    from dicecourt.reports.gradebook import roster_if_given, with_roles, write_gradebook
    from dicecourt.reports.standings import format_results
    from dicecourt.tournament.stored import are_transcripts

    status = 0

    def leave_out(fault: "Fault") -> None:
        nonlocal status
        status = 1
        complain(f"warning: {fault}; game {fault.game} is illegal, and is left out")

    check_outputs([(html, PAGE), (gradebook, GRADEBOOK)], [roster_file])
    _check_report_flags(feedback, site, roster_file, gradebook)
    roster = roster_if_given(roster_file)
    if feedback is None and site is None and are_transcripts(folders):
        from dicecourt.tournament.rate import rate_transcripts

        check_outputs([(html, PAGE)], folders)
        rate = partial(rate_transcripts, folders, anchor=anchor, board=boards, options=options, plugins=plugins)
        results = with_roles(lambda references: rate(on_illegal=leave_out, reference=references), roster)
    elif options:
        raise click.UsageError("--set is for transcripts; a stored run knows its options")
    else:
        results = _report_on_stored(folders, site, feedback, html, title, anchor, boards, plugins, roster)
    if gradebook and roster:
        write_gradebook(results, roster, gradebook)
    if html:
        _write_page_with_history(results, html, title, folders)
    print(format_results(results, form), flush=True)
    sys.exit(status)


def _check_report_flags(feedback: str | None, site: str | None, roster: str | None, gradebook: str | None) -> None:
    if gradebook and not roster:
        raise click.UsageError("--gradebook needs --roster")
    if gradebook and any(_is_inside(gradebook, out) for out in (site, feedback) if out):
        raise click.UsageError("--gradebook is private, so write it outside the folder of --site or --feedback")
    if site is not None and feedback is not None:
        raise click.UsageError("--site is public and --feedback is private; write them with a command each")


def _report_on_stored(
    folders: tuple[str, ...],
    site: str | None,
    feedback: str | None,
    html: str | None,
    title: str | None,
    anchor: str | None,
    boards: tuple[str, ...],
    plugins: tuple[str, ...],
    roster: "Roster | None",
) -> "Results":
    """Return the results of a stored run, and write its site or its feedback if one is asked for."""
    from dicecourt.reports.gradebook import with_roles
    from dicecourt.tournament.stored import open_stored

    if site is not None:
        from dicecourt.reports.site import write_site

        if html and _is_inside(html, site):
            raise click.UsageError("--site holds only the site, so write --html outside its folder")
        return write_site(folders, site, title=title, anchor=anchor, board=boards, plugins=plugins, roster=roster)
    if feedback is not None:
        from dicecourt.reports.feedback import write_feedback

        check_outputs([(html, PAGE)], [feedback])
        return write_feedback(folders, feedback, anchor=anchor, board=boards, plugins=plugins, roster=roster)
    return with_roles(partial(open_stored(folders).results, anchor), roster)


def _write_page_with_history(results: "Results", html: str, title: str | None, folders: tuple[str, ...]) -> None:
    from dicecourt.reports.pages.standings import Masthead, write_page
    from dicecourt.tournament.stored import history_of, open_stored

    if not results.setup:
        write_page(results, html, Masthead(title or ""))
        return
    with warnings.catch_warnings(action="ignore", category=DicecourtWarning):  # reading the results has given them
        stored = open_stored(folders)
    write_page(results, html, Masthead.of(stored.manifest, title), history_of(stored, results))


def _is_inside(path: str, folder: str) -> bool:
    return Path(path).resolve().is_relative_to(Path(folder).resolve())
