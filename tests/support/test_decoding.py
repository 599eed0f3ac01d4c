import gzip
from pathlib import Path

import pytest
from helpers import cases

import dicecourt
from dicecourt.support.documents import decode, read_toml

WESTERN = ["bób", "Zoë", "JOSÉ", "Šárka", "Œil", "ß", "é", "\xd7", "€", "“Café”"]
NAMES = [*WESTERN, "Иван", "李明", "さくら", "محمد", "Γιώργος", "दीपक", "민수", "Łukasz", "Nguyễn", "𠮷田"]
UNICODE = [(mark, name) for mark in ("", "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")]
UNICODE += [("\ufeff", "utf-32-le"), ("\ufeff", "utf-32-be")]
FORMS = [*UNICODE, ("", "cp1252")]
GAME = "game: switchboard\nplayers: ann, bób\nresult: unfinished\nann roll 2 3; move 2-1:C\n"


def text_of(data, size=1 << 18):
    return "".join(decode([data[:64], *[data[at : at + size] for at in range(64, len(data), size)]]))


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


def test_cyrillic_in_windows_1251_is_read():
    text = GAME.replace("bób", "Наталья") + "# Партия сыграна в клубе и записана вручную\n"
    assert "".join(decode([text.encode("cp1251")])) == text
