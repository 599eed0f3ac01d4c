"""The commands that verify and study games."""

import os
import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from dicecourt.cli import options as shared
from dicecourt.cli.job_summary import add_to_job_summary, print_report
from dicecourt.cli.terminal import Progress, complain
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import PAGE, check_outputs, replacing
from dicecourt.support.words import counted, printable

if TYPE_CHECKING:
    from dicecourt.analysis.results import Analysis
    from dicecourt.referee.moments import Replay
    from dicecourt.referee.transcripts.passages import Passage
    from dicecourt.referee.transcripts.rulebook import Rulebook
    from dicecourt.tournament.replay_bot import BotReplay


@click.command("check", short_help="Judge transcripts, naming each fault's line and rule.")
@click.argument("paths", type=shared.FILE, nargs=-1, required=True, metavar="PATH...")
@click.option("--explain", is_flag=True, help="Show the line, the rule, what was legal and the position.")
@click.option("--keep-going", is_flag=True, help="Report every fault of a game, playing on as it is written.")
@click.option("--allow-rulings", is_flag=True, help="Pass a game whose only faults end in 'stands', and list them.")
@click.option("--require-seed", is_flag=True, help="Make a game with no seed header a fault.")
@shared.rulebook
@shared.jobs
@shared.output_format("junit", "github")
def check(
    paths: tuple[str, ...],
    explain: bool,
    keep_going: bool,
    allow_rulings: bool,
    require_seed: bool,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
    jobs: int | None,
    form: str,
) -> None:
    """Judge the games in each PATH: a file, a folder, or - for standard input.

    Exits 0 if all are legal, 1 if one is not, and 2 if a file cannot be read or holds no game.
    """
    from dicecourt.referee.check import Checker
    from dicecourt.referee.transcripts.rulebook import Rulebook
    from dicecourt.referee.verdicts import CheckResult
    from dicecourt.reports.referee import first_faults_as_markdown, format_check

    checker = Checker(Rulebook(boards, options, plugins, require_seed), explain, keep_going, allow_rulings)
    total = CheckResult()
    with Progress() as progress:
        progress.start(sum(map(os.path.getsize, paths)) if all(map(os.path.isfile, paths)) else None, "B")
        for text in format_check(checker.stream(paths, jobs, progress.advance), form, total):
            progress.print(text)
    sys.stdout.flush()
    if form == "github":
        add_to_job_summary(first_faults_as_markdown(total))
    for error in total.errors:
        complain(f"error: {error}")
    if total.errors:
        sys.exit(2)
    sys.exit(0 if total.ok else 1)


@click.command("verify", short_help="Hold a log to the results of its run.")
@click.argument("log", type=shared.FILE)
@click.argument("results", type=shared.FILE)
@click.option("--bot", "bots", multiple=True, metavar="LABEL=ENTRY", help="Also confirm its hash and every choice.")
@click.option("--commitment", metavar="HASH", help="Also confirm that the seed comes from this published seal.")
@shared.sandbox
@click.option("--judge", type=shared.FILE, metavar="FILE.py", help="The run's own judge, for its adjusted figures.")
@click.option("--skip-luck", is_flag=True, help="Do not recompute adjusted figures, which takes most of the time.")
@shared.jobs
@shared.boards
@shared.plugins
@shared.output_format("junit", "github")
def verify(
    log: str,
    results: str,
    bots: tuple[str, ...],
    commitment: str | None,
    sandbox: bool | None,
    judge: str | None,
    skip_luck: bool,
    jobs: int | None,
    boards: tuple[str, ...],
    plugins: tuple[str, ...],
    form: str,
) -> None:
    """Referee LOG, and rebuild the schedule, digest and standings of RESULTS: a run's JSON, or its folder.

    Exits 0 if they agree, 1 at the first thing that does not, and 2 if they cannot be read.
    """
    from dicecourt.reports.gates import format_verification
    from dicecourt.tournament.verify.log import verify_log

    if len(bots) > 1:
        raise click.UsageError("--bot names one entrant; verify again for each other")
    with Progress() as progress:
        progress.start(os.path.getsize(log) if os.path.isfile(log) else None, "B")
        found = verify_log(
            log,
            results,
            bot=bots[0] if bots else None,
            commitment=commitment,
            board=boards,
            plugins=plugins,
            sandbox=sandbox,
            judge=judge,
            skip_luck=skip_luck,
            jobs=jobs,
            on_read=progress.advance,
        )
    print_report(partial(format_verification, found), form)
    sys.exit(0 if found.ok else 1)


@click.command("replay", short_help="Show a game, in the terminal or as a page.")
@click.argument("file", type=shared.FILE)
@click.option("--game", "number", type=click.IntRange(1), default=1, metavar="N", help="Which game of the file.")
@click.option(
    "--turn", type=click.IntRange(0), metavar="T", help="After this turn; 0 is the set-up. [default: the end]"
)
@click.option("--html", type=shared.FILE, metavar="OUT", help="Write a page that steps through the game.")
@click.option("--position", is_flag=True, help="Print only the position, as one line of text.")
@click.option("--bot", metavar="LABEL=ENTRY", help="Run this bot through the game in LABEL's seat, in this process.")
@shared.sandbox
@click.option(
    "--results",
    type=shared.FILE,
    metavar="RESULTS",
    help="With --bot: the run's JSON or folder, which gives the bot's seed.",
)
@click.option("--analyse", is_flag=True, help="Add the chances, each roll's luck and each decision's cost.")
@shared.depth
@shared.judge
@shared.rulebook
def replay(
    file: str,
    number: int,
    turn: int | None,
    html: str | None,
    position: bool,
    bot: str | None,
    sandbox: bool | None,
    results: str | None,
    analyse: bool,
    depth: int | None,
    judge: str | None,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
) -> None:
    """Show a game of FILE. An illegal game stops at its fault, and the exit status is then 1.

    With --bot, FILE may be the folder of a run or a league, which gives its settings and each LABEL's entry.
    """
    from dicecourt.referee.moments import replay
    from dicecourt.referee.transcripts.rulebook import Rulebook

    if html and position:
        raise click.UsageError("give --html or --position, not both")
    if analyse and (position or bot is not None):
        raise click.UsageError("--analyse takes no --position or --bot")
    if (depth is not None or judge is not None) and not analyse:
        raise click.UsageError(f"{'--judge' if depth is None else '--depth'} goes with --analyse")
    if bot is not None:
        from dicecourt.tournament.replay_bot import replay_bot

        if html or position or turn is not None:
            raise click.UsageError("--bot follows the whole game, so it takes no --turn, --html or --position")
        sys.exit(_show_choices(replay_bot(file, number, bot, results, sandbox, boards, options, plugins)))
    if results or sandbox:
        raise click.UsageError(f"{'--results' if results else '--sandbox'} goes with --bot")
    rulebook = Rulebook(boards, options, plugins)
    check_outputs([(html, PAGE)], [file, judge, *boards, *rulebook.catalog.files()])
    game = replay(file, number, rulebook)
    analysis = _analysis(game.source, rulebook, 1 if depth is None else depth, judge) if analyse else None
    _show_replay(game, turn, analysis, html, position)
    sys.stdout.flush()
    sys.exit(1 if game.fault else 0)


def _show_replay(
    game: "Replay", turn: int | None, analysis: "Analysis | None", html: str | None, position: bool
) -> None:
    from dicecourt.referee.moments import position_after
    from dicecourt.reports.referee import replay_text, verdict_on

    if html:
        from dicecourt.reports.pages.replay import replay_page

        with replacing(html) as write:
            write(replay_page(game, turn, analysis))
        print(verdict_on(game))
    elif position:
        print(position_after(game, turn))
        if game.fault:
            complain(verdict_on(game))
    else:
        print(replay_text(game, turn))
        if analysis:
            from dicecourt.reports.analysis import format_analysis, format_steps

            print(f"\n{format_steps(analysis, turn)}\n\n{format_analysis(analysis, 'table')}")


def _analysis(passage: "Passage", rulebook: "Rulebook", depth: int, judge: str | None) -> "Analysis":
    from dicecourt.analysis.judges import Meters, judge_files
    from dicecourt.analysis.recorded_game import analyse_game, check_depth
    from dicecourt.analysis.results import analysis_of, problems_of

    check_depth(depth)
    meters = Meters(judge_files(judge))
    analysis = analysis_of([analyse_game(passage, rulebook, meters, depth, up_to_fault=True)], depth)
    if not analysis.games:
        raise DicecourtError(f"{problems_of(analysis)[0]}; replay it without --analyse")
    return analysis


def _show_choices(found: "BotReplay") -> int:
    from dicecourt.reports.formats import duration

    for each in found.differences:
        print(f"turn {each.turn}: the log has '{each.logged}'; the bot gives '{each.chosen}'")
    if found.forfeit:
        complain(found.forfeit)
    verdict = f"{len(found.differences):,} not as logged" if found.differences else "all as logged"
    print(f"{found.label}: {counted(found.choices, 'choice')}, {verdict}", flush=True)
    if found.times:
        seconds, turn = max(found.times)
        total = duration(sum(each for each, _ in found.times))
        complain(f"it took {total} in all, and {duration(seconds)} over its slowest choice, at turn {turn}")
    if found.differences and not found.is_seeded:
        complain("note: a log lacks the bots' seeds, so a bot that uses chance will differ unless you give --results")
    return 1 if found.differences else 0


@click.command("analyse", short_help="Tell each player's errors from their luck.")
@click.argument("paths", type=shared.FILE, nargs=-1, required=True, metavar="PATH...")
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only this game of each file, step by step.")
@click.option("--player", metavar="NAME", help="Only this player's games and decisions.")
@shared.depth
@shared.judge
@shared.rulebook
@shared.jobs
@shared.output_format("junit", "github")
def analyse(
    paths: tuple[str, ...],
    game: int | None,
    player: str | None,
    depth: int | None,
    judge: str | None,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
    jobs: int | None,
    form: str,
) -> None:
    """Find what each decision cost, and what each roll and card was worth, in the games of each PATH.

    Error rates flatter bots that think like the judge. Exits 1 if a game is illegal, and 2 if one cannot be read or
    analysed; the others are still reported.
    """
    from dicecourt.analysis.analyse import analyse_transcripts
    from dicecourt.analysis.results import problems_of
    from dicecourt.reports.analysis import format_analysis, format_steps

    analysis = analyse_transcripts(
        paths,
        game=game,
        player=player,
        depth=1 if depth is None else depth,
        steps=form == "json" or game is not None,
        jobs=jobs,
        board=boards,
        options=options,
        plugins=plugins,
        judge=judge,
    )
    if game is not None and len(analysis.games) == 1 and form in ("table", "markdown"):
        print(format_steps(analysis, None, form), end="\n\n")
    print_report(partial(format_analysis, analysis), form)
    for problem in problems_of(analysis):
        complain(f"error: {problem}")
    if analysis.errors or not all(each.illegal for each in analysis.skipped):
        sys.exit(2)
    sys.exit(1 if analysis.skipped else 0)


@click.command("moves", short_help="List what is legal at a point of a game, to settle a dispute.")
@click.argument("file", type=shared.FILE)
@click.option("--game", "number", type=click.IntRange(1), default=1, metavar="N", help="Which game of the file.")
@click.option("--turn", type=click.IntRange(1), metavar="N", help="Just after this turn's throw. [default: the end]")
@click.option("--roll", metavar="DICE", help='Suppose this throw, such as "2 3": the next one, or that of --turn.')
@shared.rulebook
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", help="What to print.")
def moves(
    file: str,
    number: int,
    turn: int | None,
    roll: str | None,
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
    form: str,
) -> None:
    """List the legal actions at the end of a game in FILE, which needs no result header.

    FILE may instead be a position, or hold one. Exits 1 if the game has a fault before that point.
    """
    from dicecourt.referee.moves import legal_moves
    from dicecourt.referee.transcripts.rulebook import Rulebook
    from dicecourt.reports.referee import format_moves

    print(format_moves(legal_moves(file, number, turn, roll, Rulebook(boards, options, plugins)), form))


@click.command("convert", short_help="Rewrite transcripts as clean text or as JSON Lines.")
@click.argument("file", type=shared.FILE)
@click.option("--to", "form", type=click.Choice(["jsonl", "text"]), required=True, help="The form to write.")
@click.option("--player", "players", multiple=True, metavar="NAME", help="Only this player's games. Repeatable.")
@click.option("--won", is_flag=True, help="Only games that the --player won.")
@click.option("--lost", is_flag=True, help="Only games that the --player lost.")
@click.option("--forfeited", is_flag=True, help="Only games with a forfeit: by the --player, if one is given.")
@click.option("--game", "numbers", type=click.IntRange(1), multiple=True, metavar="N", help="Only game N. Repeatable.")
@shared.rulebook
def convert(
    file: str,
    form: str,
    players: tuple[str, ...],
    won: bool,
    lost: bool,
    forfeited: bool,
    numbers: tuple[int, ...],
    boards: tuple[str, ...],
    options: dict[str, str],
    plugins: tuple[str, ...],
) -> None:
    """Write the games of FILE to standard output.

    Unknown headers and illegal events are kept; comments and titles are not. A game that cannot be read is named
    and left out, and the exit status is then 2. It is 1 if no game matches.
    """
    from dicecourt.referee.convert import Selection, picked_games
    from dicecourt.referee.transcripts.rulebook import Rulebook
    from dicecourt.referee.transcripts.writing import encode

    selection = Selection(players, frozenset(numbers), won, lost, forfeited)
    status = 0
    for game in picked_games(file, selection, Rulebook(boards, options, plugins)):
        if isinstance(game, DicecourtError):
            complain(f"error: {game}")
            status = 2
        else:
            data = encode(game, form)
            sys.stdout.buffer.write(printable(data.decode()).encode() if sys.stdout.isatty() else data)
    sys.stdout.flush()
    sys.exit(status)


@click.command("board", short_help="Write the board as a page to print, with every square's name.")
@click.argument("game", shell_complete=shared.complete_game)
@click.option("--html", type=shared.FILE, required=True, metavar="OUT", help="The page to write.")
@click.option("--board", type=shared.FILE, metavar="NAME_OR_FILE", help="Print this board.")
@shared.game_options
@shared.plugins
def board(game: str, html: str, board: str | None, options: dict[str, str], plugins: tuple[str, ...]) -> None:
    """Write GAME's board as a page to print, with every square's name and how to write a game down."""
    from dicecourt.games.catalog import Catalog
    from dicecourt.reports.pages.board import board_page

    catalog = Catalog(plugins)
    check_outputs([(html, PAGE)], [board, *catalog.files()])
    page = board_page(catalog.load_game(game, board, options))
    with replacing(html) as write:
        write(page)
