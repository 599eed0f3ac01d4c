import sys
from typing import TYPE_CHECKING

import click

from dicecourt.cli import options as shared
from dicecourt.cli.terminal import complain

if TYPE_CHECKING:
    from dicecourt.analysis.results import Analysis
    from dicecourt.transcripts.read.passages import Passage
    from dicecourt.transcripts.rulebook import Rulebook


@click.command("replay", short_help="Show a game, in the terminal or as a page.")
@click.argument("file")
@click.option("--game", "number", type=click.IntRange(1), default=1, metavar="N", help="Which game of the file.")
@click.option(
    "--turn", type=click.IntRange(0), metavar="T", help="After this turn; 0 is the set-up. [default: the end]"
)
@click.option("--html", metavar="OUT", help="Write a page that steps through the game.")
@click.option("--position", is_flag=True, help="Print only the position, as one line of text.")
@click.option("--bot", metavar="LABEL=ENTRY", help="Run this bot through the game in LABEL's seat, in this process.")
@click.option("--results", metavar="RESULTS", help="With --bot: the run's JSON or folder, which gives the bot's seed.")
@click.option("--analyse", is_flag=True, help="Add the chances, each roll's luck and each decision's cost.")
@shared.depth
@shared.rulebook
def command(
    file: str,
    number: int,
    turn: int | None,
    html: str | None,
    position: bool,
    bot: str | None,
    results: str | None,
    analyse: bool,
    depth: int | None,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
) -> None:
    """Show a game of FILE. An illegal game stops at its fault, and the exit status is then 1."""
    from dicecourt.referee.replay_position import position_after
    from dicecourt.referee.replaying import replay
    from dicecourt.reports.text.replay import replay_text, verdict_on
    from dicecourt.support.files import PAGE, check_outputs, replacing
    from dicecourt.transcripts.rulebook import Rulebook

    if html and position:
        raise click.UsageError("give --html or --position, not both")
    if analyse and (position or bot is not None):
        raise click.UsageError("--analyse takes no --position or --bot")
    if depth is not None and not analyse:
        raise click.UsageError("--depth goes with --analyse")
    rulebook = Rulebook(boards, options, plugins)
    if bot is not None:
        if html or position or turn is not None:
            raise click.UsageError("--bot follows the whole game, so it takes no --turn, --html or --position")
        sys.exit(_run_bot(file, number, bot, results, rulebook))
    if results:
        raise click.UsageError("--results goes with --bot")
    check_outputs([(html, PAGE)], [file, *boards, *rulebook.catalog.files()])
    game = replay(file, number, rulebook)
    analysis = _analysis(game.source, rulebook, 1 if depth is None else depth) if analyse else None
    if html:
        from dicecourt.reports.pages.replay import replay_page

        with replacing(html) as write:
            write(replay_page(game, turn, analysis))
    if position:
        print(position_after(game, turn))
        if game.fault:
            complain(verdict_on(game))
    else:
        print(verdict_on(game) if html else replay_text(game, turn))
    if analysis and not html:
        from dicecourt.reports.text.analysis import format_analysis, format_steps

        print(f"\n{format_steps(analysis, turn)}\n\n{format_analysis(analysis, 'table')}")
    sys.stdout.flush()
    sys.exit(1 if game.fault else 0)


def _analysis(passage: "Passage", rulebook: "Rulebook", depth: int) -> "Analysis":
    from dicecourt.analysis.accounts import analysis_of
    from dicecourt.analysis.recorded_game import analyse_game, check_depth
    from dicecourt.analysis.results import problems_of
    from dicecourt.support.errors import DicecourtError

    check_depth(depth)
    analysis = analysis_of([analyse_game(passage, rulebook, depth, up_to_fault=True)], depth)
    if not analysis.games:
        raise DicecourtError(f"{problems_of(analysis)[0]}; replay it without --analyse")
    return analysis


def _run_bot(file: str, number: int, bot: str, results: str | None, rulebook: "Rulebook") -> int:
    from dicecourt.support.words import counted
    from dicecourt.workflows.replay_bot import replay_bot

    label, _, entry = bot.partition("=")
    if not (label and entry):
        raise click.UsageError("--bot takes LABEL=ENTRY, such as ann=mine.py")
    found = replay_bot(file, number, label, entry, results, rulebook)
    for each in found.differences:
        print(f"turn {each.turn}: the log has '{each.logged}'; the bot gives '{each.chosen}'")
    if found.forfeit:
        complain(found.forfeit)
    verdict = f"{len(found.differences):,} not as logged" if found.differences else "all as logged"
    print(f"{label}: {counted(found.choices, 'choice')}, {verdict}", flush=True)
    if found.differences and not found.is_seeded:
        complain("note: a log lacks the bots' seeds, so a bot that uses chance will differ unless you give --results")
    return 1 if found.differences else 0
