"""The compiled readers against the Python ones, and repeated games."""

import gzip
import random
import re
import warnings
from pathlib import Path

import pytest
from helpers import GAMES, PIG

import dicecourt
from dicecourt.referee import check
from dicecourt.referee.repeats import RepeatFinder, digest_of
from dicecourt.referee.scanner import ROW
from dicecourt.referee.stream import CleanGames, GameStream
from dicecourt.referee.transcripts import files
from dicecourt.referee.transcripts.files import passages_and_errors_in
from dicecourt.referee.transcripts.known_events import KnownEvents
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.reader import transcript_of
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning

PLUGINS = [str(PIG)]
SCRAPS = [*' \n;:#"\\,.?0719é{}[]', "; ", "\n\n", "\nRound 2\n", "\nGame: pig\n", "\nseed: 1\n", "; pass", "\r", ""]


def log_of(game, name, games=12):
    dicecourt.run_tournament(
        game, ["random", "random"], games=games, seed=1, max_turns=40, log=name, plugins=PLUGINS, jobs=1
    )
    return Path(name).read_text()


def slow_facts(game):
    source, replayer = game.source, game.replayer
    if not replayer or game.faults() or replayer.forfeiters or game.completion or "result" not in game.headers:
        return source.number, source.line, source.text, game.faults(True)
    record, state = replayer.record, replayer.state
    seed = record.seed, digest_of(record)
    return source.number, source.line, record.names, replayer.result(), *seed, replayer.decisions, state.turns


def quick_facts(games):
    for index, (_, line, digest, number, decisions, turns, low, high) in enumerate(ROW.iter_unpack(games.rows)):
        record = games.templates[index].record
        assert not number or f"{number - 1}" in games.passage(index).text[:400]
        seed = None if record.seed is None else high << 64 | low
        yield games.number + index, line, record.names, record.result, seed, digest, decisions, turns


def quickly_read(stream, name):
    """Return how many games took the quick way. Both ways must agree on all of them."""
    quick, slow, quick_errors, slow_errors = [], [], [], []
    clean = events = 0
    for part in stream.parts_of([name]):
        for games in stream.in_part(part, quick_errors.append):
            if isinstance(games, CleanGames):
                quick += quick_facts(games)
                clean, events = clean + len(games.templates), events + games.events
            else:
                quick.append(slow_facts(games))
                events += games.replayer.events if games.replayer else 0
    for passage in passages_and_errors_in([name], stream.rulebook):
        if isinstance(passage, DicecourtError):
            slow_errors.append(passage)
        else:
            slow += stream.referee_slowly(passage, slow_errors.append)
    assert (quick, list(map(str, quick_errors))) == (list(map(slow_facts, slow)), list(map(str, slow_errors)))
    assert events == sum(game.replayer.events for game in slow if game.replayer)
    return clean


def as_data(games, rulebook):
    for game in games:
        try:
            game = transcript_of(game, rulebook) if isinstance(game, Passage) else game
        except DicecourtError as error:
            game = error
        yield str(game) if isinstance(game, DicecourtError) else game.json()


def read_alike_as_data(stream, name):
    quick = list(as_data(stream.as_data([name]), stream.rulebook))
    return quick == list(as_data(passages_and_errors_in([name], stream.rulebook), stream.rulebook))


def mutated(text, rng):
    for _ in range(6):
        at = rng.randrange(len(text))
        if rng.random() < 0.4:  # near a game's start or end
            at = max(text.find(rng.choice(["game", "seed", "result"]), at) + rng.randrange(-20, 20), 0)
        source = rng.randrange(len(text))
        scrap = rng.choice(SCRAPS) if rng.random() < 0.8 else text[source : source + rng.randrange(30)]
        text = text[:at] + scrap + text[at + rng.choice([0, 0, 1, 1, 5]) :]
    return text


@pytest.mark.filterwarnings("ignore::dicecourt.support.errors.DicecourtWarning")
@pytest.mark.parametrize("name", ["log.txt", "log.jsonl"])
@pytest.mark.parametrize("game", [*GAMES, "pig"])
@pytest.mark.parametrize("mutations", [8, pytest.param(60, marks=pytest.mark.slow)])
def test_both_readers_agree(game, name, mutations, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 5000)  # so that games come in blocks
    text, rng = log_of(game, name).replace("random_2", "Zoë"), random.Random(1)
    stream = GameStream(Rulebook(plugins=PLUGINS), turns_by_line=name == "log.txt")
    Path(f"{name}.gz").write_bytes(gzip.compress(text.replace("\n", "\r\n").encode()))
    assert quickly_read(stream, f"{name}.gz") == 12
    for _ in range(mutations):
        Path(name).write_text(mutated(text, rng), encoding="utf-8")
        quickly_read(stream, name)
        assert read_alike_as_data(stream, name)


@pytest.mark.parametrize(
    ("old", "new"), [("number: 3", "number: 003"), ("seed: ", "seed: 0"), ("result: draw", "result: Draw. # a pity")]
)
def test_a_clean_games_headers_are_converted_as_any_others(old, new):
    text = log_of("ireland", "log.txt")
    assert old in text
    Path("log.txt").write_text(text.replace(old, new))
    assert read_alike_as_data(GameStream(Rulebook()), "log.txt")


@pytest.mark.parametrize("game", GAMES)
def test_a_line_reads_the_same_whatever_was_read_before(game, monkeypatch):
    heading, body = log_of(game, "log.txt", 2).split("\n\n")[:2]
    rng = random.Random(1)
    scraps = [".", ";", " .", ".;", ";;", ":", " ", "!", " stands", "; stands", " # x", "?", ", then pass", " to", "s"]
    games = []
    for _ in range(150):
        lines = body.split("\n")
        for at in rng.sample(range(len(lines)), 8):
            cut = rng.choice([found.start() for found in re.finditer("[ ;]|$", lines[at])])
            lines[at] = rng.choice([str, str.upper])(lines[at][:cut] + rng.choice(scraps) + lines[at][cut:])
        games.append(heading + "\n\n" + "\n".join(lines) + "\n\n")
    Path("log.txt").write_text("".join(games))

    def read():
        rulebook = Rulebook()
        passages = list(passages_and_errors_in(["log.txt"], rulebook))
        records = [RefereedGame(passage, rulebook).replayer.record for passage in passages]
        return repr([record.events() for record in records]), list(as_data(passages, rulebook))

    remembering = read()
    monkeypatch.setattr(KnownEvents, "add", lambda *_: None)
    assert read() == remembering


def test_both_readers_count_the_decisions_of_two_turns_in_a_row():
    dicecourt.run_tournament("ireland", ["random", "random"], games=200, seed=1, max_turns=200, jobs=1, log="log")
    assert quickly_read(GameStream(Rulebook(), turns_by_line=True), "log") == 200


@pytest.mark.parametrize("game", ["switchboard", pytest.param("ireland", marks=pytest.mark.slow)])
def test_both_readers_agree_on_other_events_with_no_seed(game):
    text = re.sub(r"seed: .*\n", "", log_of(game, "log.txt"))
    events = list(re.finditer(r"(?<=; )[^;\n]+", text))
    rng, stream, accepted = random.Random(2), GameStream(Rulebook()), set()
    for _ in range(40):
        replaced = rng.choice(events)
        other = rng.choice([each[0] for each in events if each[0][:4] == replaced[0][:4]])
        Path("log.txt").write_text(text[: replaced.start()] + other + text[replaced.end() :])
        accepted.add(quickly_read(stream, "log.txt"))
    assert 11 in accepted
    assert accepted <= {11, 12}


def test_repeats_are_named_across_forms_and_paired_games_are_not():
    log_of("ireland", "a.txt"), log_of("ireland", "b.jsonl")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert dicecourt.check_transcripts("a.txt").ok
    Path("a.txt").write_text(Path("a.txt").read_text().replace("roll", "Roll", 1))
    with pytest.warns(DicecourtWarning) as caught:
        assert dicecourt.check_transcripts(["a.txt", "b.jsonl"]).ok
    assert len(caught) == 11
    assert str(caught[0].message).startswith("b.jsonl:1: this game repeats a.txt:1,")
    assert str(caught[10].message).startswith("12 games in all")


def test_other_events_under_one_seed_are_no_repeat():
    game = log_of("switchboard", "a.txt", 2).split("\n\n")
    heading = game[0].rpartition("\n")[0] + "\nresult: unfinished\n\n"
    Path("a.txt").write_text("".join(heading + "\n".join(game[1].split("\n")[:turns]) + "\n\n" for turns in (1, 2)))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert dicecourt.check_transcripts("a.txt").legal == 2


def test_the_same_events_from_another_position_are_no_repeat():
    game = "game: switchboard\nplayers: a, b\nseed: 1\nresult: unfinished\nfrom-position: switchboard/1 turns={}\n\n"
    Path("a.txt").write_text("".join(game.format(turns) for turns in (2, 4, 4)))
    with pytest.warns(dicecourt.DicecourtWarning) as caught:
        assert dicecourt.check_transcripts("a.txt").legal == 3
    assert len(caught) == 1
    assert "a.txt:7" in str(caught[0].message)


def test_the_limit_on_repeats_is_stated(monkeypatch):
    monkeypatch.setattr(check, "_MAX_GAMES_REMEMBERED", 2)
    log_of("ireland", "a.txt", 4)
    with pytest.warns(DicecourtWarning) as caught:
        dicecourt.check_transcripts(["a.txt", "a.txt"])
    assert len(caught) == 3
    assert "first 2 seeded games" in str(caught[2].message)


def test_a_finder_with_no_limit_grows_and_forgets_nothing():
    finder = RepeatFinder()
    digests = [8 * number + 1 for number in range(2000)]
    assert not any(finder.earlier_place(digest, f"f{line // 50}", line) for line, digest in enumerate(digests))
    assert [finder.earlier_place(digest, "g", 1) for digest in digests] == [f"f{n // 50}:{n}" for n in range(2000)]


def test_check_and_report_agree_on_what_repeats():
    game = "game: switchboard\nplayers: ann, bob\nseed: 1\n{} forfeit resign\n"
    Path("a.txt").write_text("".join(map(game.format, ["ann", "bob", "ANN"])))
    with pytest.warns(DicecourtWarning, match="a.txt:9: this game repeats a.txt:1,"):
        dicecourt.check_transcripts("a.txt")
    with pytest.warns(DicecourtWarning, match="left out 1 repeated game: a.txt:9"):
        assert dicecourt.rate_transcripts("a.txt").games == 2
