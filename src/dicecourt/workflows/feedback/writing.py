"""From a stored run to a folder for each entrant."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted
from dicecourt.tournament.results.standings import Results, Skipped
from dicecourt.tournament.stored import StoredGame, StoredRun, open_stored
from dicecourt.transcripts.rulebook import Rulebook
from dicecourt.workflows.feedback import wording
from dicecourt.workflows.feedback.entrant import EntrantFiles
from dicecourt.workflows.output_folder import folder_names, replacing_folder
from dicecourt.workflows.shown_game import page_of

_MOST_WAITING_CHARACTERS = 16 << 20


def write_feedback(
    folders: Paths, out: str | Path, *, anchor: str | None = None, board: Paths = (), plugins: Paths = ()
) -> Results:
    """Write a folder in `out` for each entrant of a stored run or league, and return its results.

    :param folders: What `out` of the run stored. Give every shard of a sharded run.
    :param out: A new or empty folder, or one of earlier feedback, which is replaced.
    :param anchor: The label whose rating is 0.
    :param board: The file of a board of your own, for the pages of losses.
    :param plugins: The folder of a plugin's game, likewise.
    """
    stored, rulebook = open_stored(folders), Rulebook(as_list(board), None, as_list(plugins))
    results = stored.results(anchor)
    labels = sorted(row.name for row in results.standings)
    names = folder_names([*labels, *_names_of(results.skipped)])
    with replacing_folder(Path(out), "feedback") as draft:
        entrants = {label: EntrantFiles(label, draft / name) for label, name in zip(labels, names, strict=False)}
        missing = _deal_out(stored.games(), entrants)
        _write_notes(stored, results, entrants)
        problems = [problem for files in entrants.values() for problem in _write_losses(files, rulebook)]
        for skipped, name in zip(results.skipped, names[len(labels) :], strict=True):
            (draft / name).mkdir()
            _write(draft / name / "summary.txt", wording.skipped(skipped.source, skipped.cause))
    if missing:
        _warn(f"the feedback lacks {counted(missing, 'transcript')}: run the same command with --log, to store them")
    if problems:
        _warn(f"the feedback lacks {counted(len(problems), 'page')} of losses: {problems[0]}")
    for label, name in zip(labels, names, strict=False):
        if label != name:
            _warn(f"the feedback for {label} is in {Path(out, name)}")
    return results


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=3)


def _write(path: Path, text: str) -> None:
    path.write_text(text, "utf-8", "backslashreplace")


def _names_of(skipped: list[Skipped]) -> list[str]:
    """An entry that never loaded may have no label. It goes by its file, or by its folder if that says more."""
    paths = [Path(re.sub(r"^([\w.-]+)=.*", r"\1", each.source)) for each in skipped]
    stems = Counter(path.stem for path in paths)
    return [
        path.parent.name if path.parent.name and (stems[path.stem] > 1 or path.stem in ("bot", "main")) else path.stem
        for path in paths
    ]


def _deal_out(games: Iterable[StoredGame], entrants: dict[str, EntrantFiles]) -> int:
    """Returns how many games have no transcript."""
    missing = waiting = 0
    for game in games:
        text = game.transcript()
        missing += text is None
        for label in game.labels:
            entrants[label].add(game, text)
        waiting += len(text or "") + 200 * len(game.labels)
        if waiting > _MOST_WAITING_CHARACTERS:
            waiting = 0
            for files in entrants.values():
                files.flush()
    for files in entrants.values():
        files.flush()
    return missing


def _write_notes(stored: StoredRun, results: Results, entrants: dict[str, EntrantFiles]) -> None:
    ranks = Counter(row.rank for row in results.standings)
    for row in results.standings:
        files, printed = entrants[row.name], stored.prints(row.name)
        rank = f"{'tied in ' if ranks[row.rank] > 1 else ''}place {row.rank} of {len(entrants)}"
        summary = wording.summary(row, rank, results.game, len(results.seats), files, printed is not None)
        _write(files.folder / "summary.txt", summary)
        if printed:
            _write(files.folder / "prints.txt", wording.prints(printed))
        if incidents := stored.incidents(row.name):
            _write(files.folder / "forfeits.txt", wording.forfeits(incidents, files.forfeit_places))


def _write_losses(files: EntrantFiles, rulebook: Rulebook) -> list[str]:
    """Returns why any page could not be made."""
    problems = []
    for loss in files.losses:
        try:
            (files.folder / f"loss-{loss.place}.html").write_bytes(page_of(loss.number, loss.transcript, rulebook))
        except DicecourtError as error:
            problems.append(str(error))
    return problems
