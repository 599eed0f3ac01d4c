import gzip
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import SAMPLES, cases, cli

import dicecourt
from dicecourt.support.decoding import NotText, decode
from dicecourt.support.documents import read_toml

WESTERN = ["bób", "Zoë", "JOSÉ", "Šárka", "Œil", "ß", "é", "\xd7", "€", "“CAFÉ”"]
NAMES = [*WESTERN, "Иван", "李明", "さくら", "محمد", "Γιώργος", "दीपक", "민수", "Łukasz", "Nguyễn", "𠮷田"]
UNICODE = [(mark, name) for mark in ("", "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")]
UNICODE += [("\ufeff", "utf-32-le"), ("\ufeff", "utf-32-be")]
FORMS = [*UNICODE, ("", "cp1252")]
GAME = "game: switchboard\nplayers: ann, bób\nresult: unfinished\nann roll 2 3; move 2-1:C\n"


def text_of(data, size=1 << 18):
    return "".join(decode(data[at : at + size] for at in range(0, len(data), size))).removeprefix("\ufeff")


@pytest.mark.parametrize(("mark", "encoding"), FORMS)
def test_names_are_read_exactly(mark, encoding):
    names = WESTERN if encoding == "cp1252" else NAMES
    for name in names:
        Path("a.toml").write_bytes(f'{mark}name = "{name}"\r\n'.encode(encoding))
        assert read_toml(Path("a.toml")) == {"name": name}
    for number, case in enumerate(cases()[::5]):
        text = case.text.replace("bob", names[number % len(names)])
        assert text_of((mark + text).encode(encoding)) == text


@pytest.mark.parametrize(("mark", "encoding"), UNICODE)
@pytest.mark.parametrize("size", [1, 7, 101])
def test_a_piece_may_end_inside_a_character(mark, encoding, size):
    text = "".join(GAME.replace("bób", name) for name in NAMES)
    assert text_of((mark + text).encode(encoding), size) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_that_comes_late(encoding):
    Path("log").write_bytes(gzip.compress(("# padding\n" * 60_000 + GAME).encode(encoding)))
    assert [game.players for game in dicecourt.read_transcripts("log")] == [["ann", "bób"]]


def test_lines_of_two_encodings_are_read():
    assert text_of(GAME.encode("utf-8-sig") + GAME.encode("cp1252") + GAME.encode()) == GAME * 3


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"game: x\nplayers: b\xc3\xb3b, zo\xeb\n", "line 2 mixes UTF-8 and Windows-1252"),
        (b"game: x\rplayers: a\x81\r", "line 2 is not text in UTF-8"),
        (bytes(range(256)) + b"\xff", "is not text in UTF-8"),
        ((GAME * 3).encode("utf-16")[:-1], "line 12 breaks off"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused(data, message):
    with pytest.raises(NotText, match=message):
        text_of(data)


def test_in_a_folder_a_damaged_transcript_is_an_error_and_a_picture_is_skipped():
    Path("in").mkdir()
    Path("in/a.txt").write_bytes(b"\x81\n" + GAME.encode())
    Path("in/b.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\x81\x8d")
    errors = cli("check", "in", status=2).stderr
    assert "error: in/a.txt: line 1 is not text" in errors and "b.png is skipped: it is not text" in errors


def test_a_log_and_the_built_in_boards_do_not_import_the_library():
    code = "import sys, dicecourt as d; assert d.check_transcripts(sys.argv[1:]).ok; print(*sys.modules)"
    logs = [SAMPLES / "ireland-v1.txt", SAMPLES / "switchboard-v1.txt"]
    assert b"charset_normalizer" not in subprocess.check_output([sys.executable, "-c", code, *logs])
