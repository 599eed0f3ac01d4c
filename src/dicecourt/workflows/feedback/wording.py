"""The text of an entrant's files. Only its own row of the standings comes here, since a row names a source."""

from dicecourt.scheduling.batch import MOST_PRINTED
from dicecourt.scheduling.outcomes import Incident, point
from dicecourt.support.words import counted, printable
from dicecourt.tournament.results.standings import Standing
from dicecourt.workflows.feedback.entrant import EntrantFiles

_MOST_INCIDENTS = 100


def summary(row: Standing, rank: str, game: str, seats: int, files: EntrantFiles, has_prints: bool) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in row.forfeit_reasons.items() if count)
    lines = [
        f"{row.name} at {game}: {rank}",
        f"entry hash: {row.entry_hash or 'not stored'}",
        f"{counted(row.games, 'game')}: {row.wins:,} won, {row.draws:,} drawn, {row.forfeits:,} forfeited"
        + (f" ({reasons})" if reasons else ""),
        f"score {row.score:.3f} ({row.score_low:.3f} to {row.score_high:.3f})",
        f"Elo {row.elo:.0f} ({row.elo_low:.0f} to {row.elo_high:.0f})",
        f"a decision took {1000 * row.mean_time:.3f} ms on average, and {1000 * row.longest_time:.3f} ms at most",
        "",
        "Your score at the tables of each rival:",
    ]
    scores = {rival: files.points_against[rival] / point(seats) / n for rival, n in files.games_against.items()}
    for rival in sorted(scores, key=lambda rival: (scores[rival], rival)):
        lines.append(f"  {scores[rival]:.3f} in {counted(files.games_against[rival], 'game')} with {rival}")
    lines += ["", "games.tsv lists your games. Its first column is each one's place N in games.txt."]
    if files.transcripts:
        example = files.losses[0].place if files.losses else 1
        lines += [
            "To take your bot through one, under a debugger if you like:",
            f"  dicecourt replay games.txt --game {example} --bot {row.name}=YOUR_ENTRY",
            "Add --results with the run's JSON, once that is published, to give your bot the seed that it had.",
        ]
    if files.missing:
        lines.append(f"The run kept no transcript of {counted(files.missing, 'game')} of yours.")
    if not has_prints:
        lines.append("The release that stored the run kept no prints.")
    return "\n".join(lines) + "\n"


def prints(data: bytes) -> str:
    text = printable(data[:MOST_PRINTED].decode(errors="backslashreplace").replace("\r\n", "\n"))
    return text + (f"\n[cut after {MOST_PRINTED // 1024} KiB]\n" if len(data) > MOST_PRINTED else "")


def forfeits(incidents: list[Incident], places: dict[int, int]) -> str:
    kinds: dict[object, Incident] = {}
    for incident in sorted(incidents):
        kinds.setdefault(incident.kind, incident)
    parts = ["The first forfeit of each kind. games.tsv lists them all."]
    for incident in list(kinds.values())[:_MOST_INCIDENTS]:
        place = f" (game {places[incident.game]} of games.txt)" if incident.game in places else ""
        parts.append(f"number {incident.game}{place}: {incident.reason}: {incident.detail}\n{incident.trace}".rstrip())
    if len(kinds) > _MOST_INCIDENTS:
        parts.append(f"and {counted(len(kinds) - _MOST_INCIDENTS, 'more kind')}")
    return printable("\n\n".join(parts)) + "\n"


def skipped(source: str, cause: str) -> str:
    return printable(f"{source} did not play, because it could not be loaded:\n{cause}\n")
