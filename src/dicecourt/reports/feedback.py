"""Writes a folder of feedback for each entrant of a stored run."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dicecourt.core.engine.constants import NOBODY
from dicecourt.entrants.entries.roster import Roster
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.reports.gradebook import roster_if_given, status_of, with_roles
from dicecourt.reports.output_folder import folder_names, replacing_folder
from dicecourt.reports.shown_game import page_of
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import as_spreadsheet_text, counted, printable
from dicecourt.tournament.results.columns import forfeits_text
from dicecourt.tournament.results.places import place_text
from dicecourt.tournament.results.publishing import flags_for
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import Results, Skipped, has_like_scores
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.outcomes import Incident, point
from dicecourt.tournament.schedule.prints import MAX_PRINTED
from dicecourt.tournament.stored import StoredGame, StoredRun, open_stored

_MAX_WAITING_CHARACTERS = 16 << 20
_MAX_LOSSES = 3
_MAX_INCIDENTS = 100


class Loss(NamedTuple):
    winner: str  # empty after its own forfeit, or if nobody won
    number: int
    place: int  # in games.txt
    transcript: str


class EntrantFiles:
    """Collects one entrant's games for its folder.

    Text waits in memory until `flush`, since a large field has more files than may be open at once.
    """

    def __init__(self, label: str, folder: Path) -> None:
        self.label = label
        self.folder = folder
        self.transcripts = self.missing = 0
        self.points_against: Counter[str] = Counter()  # its own, in `outcomes.point`s
        self.games_against: Counter[str] = Counter()
        self.forfeit_places: dict[int, int] = {}  # in games.txt, by the game's number
        self.losses: list[Loss] = []
        self._waiting: defaultdict[str, list[str]] = defaultdict(list)
        self._waiting["games.tsv"].append("game\tnumber\tplayers\tresult\tpoints\tturns\n")
        folder.mkdir()

    def add(self, game: StoredGame, text: str | None) -> None:
        seat = game.labels.index(self.label)
        seats = len(game.labels)
        share = outcomes.shares(game.ending, seats)[seat]
        winner = outcomes.winner_in(game.ending)
        reason = outcomes.forfeits_in(game.ending).get(seat)
        for rival in game.labels:
            if rival != self.label:
                self.points_against[rival] += share
                self.games_against[rival] += 1
        if text is None:
            self.missing += 1
        else:
            self.transcripts += 1
            self._waiting["games.txt"].append(text)
            if reason:
                self.forfeit_places[game.number] = self.transcripts
            if not share:
                self._note_loss("" if reason or winner == NOBODY else game.labels[winner], game.number, text)
        place = "" if text is None else self.transcripts
        players = as_spreadsheet_text(", ".join(game.labels))  # a label may start with `-`
        points = share / outcomes.point(seats)
        result = f"forfeit {reason}" if reason else game.results_by_seat()[seat]
        self._waiting["games.tsv"].append(f"{place}\t{game.number}\t{players}\t{result}\t{points:.4g}\t{game.turns}\n")

    def _note_loss(self, winner: str, number: int, text: str) -> None:
        """Keep a few losses to show as pages: the first to each of several rivals, or else the first few."""
        winners = [loss.winner for loss in self.losses]
        if len(winners) == _MAX_LOSSES:
            repeats = [at for at, earlier in enumerate(winners) if earlier in winners[:at]]
            if winner in winners or not repeats:
                return
            del self.losses[repeats[-1]]
        self.losses.append(Loss(winner, number, self.transcripts, text))

    def flush(self) -> None:
        for name, texts in self._waiting.items():
            with (self.folder / name).open("a", encoding="utf-8") as file:
                file.writelines(texts)
        self._waiting.clear()


def write_feedback(
    folders: Paths,
    out: str | Path,
    *,
    anchor: str | None = None,
    board: Paths = (),
    plugins: Paths = (),
    roster: str | Path | Roster | None = None,
) -> Results:
    """Write a folder in `out` for each entrant of a stored run or league, and return its results.

    :param folders: What `out` of the run stored. Give every shard of a sharded run.
    :param out: A new or empty folder, or one of earlier feedback, which is replaced.
    :param anchor: The label whose rating is 0.
    :param board: The file of a board of your own, for the pages of losses.
    :param plugins: The folder of a plugin's game, likewise.
    :param roster: A roster. Those on it who did not play get a folder too, which says why.
    """
    stored = open_stored(folders)
    rulebook = Rulebook(as_list(board), None, as_list(plugins))
    roster = roster_if_given(roster)
    results = with_roles(partial(stored.results, anchor), roster)
    labels = sorted(row.name for row in results.standings)
    absent = _absentees(stored, results, roster)
    names = folder_names([*labels, *[name for name, _ in absent]])
    with replacing_folder(out, "feedback") as draft:
        entrants = {label: EntrantFiles(label, draft / name) for label, name in zip(labels, names, strict=False)}
        missing = _deal_out(stored.games(), entrants)
        _write_notes(stored, results, entrants)
        problems = [problem for files in entrants.values() for problem in _write_losses(files, rulebook)]
        for (_, text), name in zip(absent, names[len(labels) :], strict=True):
            (draft / name).mkdir()
            _write(draft / name / "summary.txt", text)
    if missing:
        _warn(f"the feedback lacks {counted(missing, 'transcript')}: run the same command with --log, to store them")
    if problems:
        _warn(f"the feedback lacks {counted(len(problems), 'page')} of losses: {problems[0]}")
    for label, name in zip(labels, names, strict=False):
        if label != name:
            _warn(f"the feedback for {label} is in {Path(out, name)}")
    return results


def _absentees(stored: StoredRun, results: Results, roster: Roster | None) -> list[tuple[str, str]]:
    """Return the name of each entrant who did not play, with the text that says why."""
    skipped = stored.manifest.run_info.skipped  # with their causes, which the results withhold
    absent = list(zip(_names_of(skipped), map(_skipped_text, skipped), strict=True))
    if roster:
        for team in roster.teams():
            if status_of(team, results) == "missing":
                cause = "it was not entered" if team.entry else "nothing was handed in"
                absent.append((team.label, f"{team.label} did not play, because {cause}.\n"))
    return absent


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=3)


def _write(path: Path, text: str) -> None:
    path.write_text(text, "utf-8", "backslashreplace")


def _names_of(skipped: list[Skipped]) -> list[str]:
    """Name the entries that never loaded. One with no label goes by its file, or by its folder if that says more."""
    paths = [Path(re.sub(r"^([\w.-]+)=.*", r"\1", each.source)) for each in skipped]
    stems = Counter(path.stem for path in paths)
    return [
        each.label or (path.parent.name if stems[path.stem] > 1 or path.stem in ("bot", "main") else "") or path.stem
        for each, path in zip(skipped, paths, strict=True)
    ]


def _deal_out(games: Iterable[StoredGame], entrants: dict[str, EntrantFiles]) -> int:
    """Give each game to its players' files, and return how many games have no transcript."""
    missing = waiting = 0
    for game in games:
        text = game.transcript()
        missing += text is None
        for label in game.labels:
            entrants[label].add(game, text)
        waiting += len(text or "") + 200 * len(game.labels)
        if waiting > _MAX_WAITING_CHARACTERS:
            waiting = 0
            for files in entrants.values():
                files.flush()
    for files in entrants.values():
        files.flush()
    return missing


def _write_notes(stored: StoredRun, results: Results, entrants: dict[str, EntrantFiles]) -> None:
    for row in results.standings:
        files = entrants[row.name]
        printed = stored.prints(row.name)
        rank = place_text(row, results.standings)
        summary = _summary_text(row, rank, results, files, printed is not None)
        summary += "".join(f"Ruling of {each}\n" for each in results.rulings if each.label == row.name)
        _write(files.folder / "summary.txt", summary)
        if printed:
            _write(files.folder / "prints.txt", _prints_text(printed))
        if incidents := stored.incidents(row.name):
            _write(files.folder / "forfeits.txt", _forfeits_text(incidents, files.forfeit_places))


def _write_losses(files: EntrantFiles, rulebook: Rulebook) -> list[str]:
    """Write a page for each kept loss, and return the reason for each page that could not be made."""
    problems = []
    for loss in files.losses:
        try:
            (files.folder / f"loss-{loss.place}.html").write_bytes(page_of(loss.number, loss.transcript, rulebook))
        except DicecourtError as error:
            problems.append(str(error))
    return problems


def _summary_text(row: Standing, rank: str, results: Results, files: EntrantFiles, has_prints: bool) -> str:
    seats = len(results.seats)
    lines = [
        f"{row.name} at {results.game}: {rank}",
        f"entry hash: {row.entry_hash or 'not stored'}",
        f"{counted(row.games, 'game')}: {row.wins:,} won, {row.draws:,} drawn, {row.forfeits:,} forfeited"
        + (f" ({forfeits_text(row)})" if row.forfeits else "")
        + (f", {row.rival_forfeits:,} shared after a rival's forfeit" if row.rival_forfeits else ""),
        f"score {row.score:.3f} ({row.score_low:.3f} to {row.score_high:.3f})"
        + ("" if has_like_scores(results) else ", against opponents that differ from entrant to entrant"),
        f"Elo {row.elo:.0f} ({row.elo_low:.0f} to {row.elo_high:.0f})",
        f"a decision took {1000 * row.mean_time:.3f} ms on average, and {1000 * row.longest_time:.3f} ms at most"
        + (f"; its CPU time was {1000 * row.mean_cpu_time:.3f} ms on average" if row.mean_cpu_time else ""),
        "",
        "Your score at the tables of each rival:",
    ]
    scores = {rival: files.points_against[rival] / point(seats) / n for rival, n in files.games_against.items()}
    for rival in sorted(scores, key=lambda rival: (scores[rival], rival)):
        lines.append(f"  {scores[rival]:.3f} in {counted(files.games_against[rival], 'game')} with {rival}")
    lines += ["", "games.tsv lists your games. Its first column is each one's place N in games.txt."]
    if files.transcripts:
        flags = flags_for(results, "board", "plugins")
        example = files.losses[0].place if files.losses else 1
        lines += [
            "To take your bot through one, under a debugger if you like:",
            f"  dicecourt replay games.txt --game {example} --bot {row.name}=YOUR_ENTRY {flags}".rstrip(),
            "Add --results with the run's JSON, once that is published, to give your bot the seed that it had.",
        ]
    if files.missing:
        lines.append(f"The run kept no transcript of {counted(files.missing, 'game')} of yours.")
    if not has_prints:
        lines.append("The release that stored the run kept no prints.")
    return "\n".join(lines) + "\n"


def _prints_text(data: bytes) -> str:
    text = printable(data[:MAX_PRINTED].decode(errors="backslashreplace").replace("\r\n", "\n"))
    return text + (f"\n[cut after {MAX_PRINTED // 1024} KiB]\n" if len(data) > MAX_PRINTED else "")


def _forfeits_text(incidents: list[Incident], places: dict[int, int]) -> str:
    kinds: dict[object, Incident] = {}
    for incident in sorted(incidents):
        kinds.setdefault(incident.kind, incident)
    parts = ["The first forfeit of each kind. games.tsv lists them all."]
    for incident in list(kinds.values())[:_MAX_INCIDENTS]:
        place = f" (game {places[incident.game]} of games.txt)" if incident.game in places else ""
        parts.append(f"number {incident.game}{place}: {incident.reason}: {incident.detail}\n{incident.trace}".rstrip())
    if len(kinds) > _MAX_INCIDENTS:
        parts.append(f"and {counted(len(kinds) - _MAX_INCIDENTS, 'more kind')}")
    return printable("\n\n".join(parts)) + "\n"


def _skipped_text(skipped: Skipped) -> str:
    return printable(
        f"{skipped.label or skipped.source} did not play, because it could not be loaded:\n{skipped.cause}\n"
    )
