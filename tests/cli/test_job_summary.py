from pathlib import Path

import pytest
from helpers import cli

ILLEGAL = "game: switchboard\nplayers: ann, bob\nresult: unfinished\n\nann roll 1 3; move 2-1:C\n\n"


@pytest.fixture
def summary(monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("bad.txt").write_text(ILLEGAL)
    return Path("summary.md")


@pytest.mark.parametrize(
    ("words", "status"), [("check bad.txt log.txt", 1), ("verify log.txt out", 0), ("analyse log.txt --depth 0", 0)]
)
def test_it_gets_the_markdown_report_beside_the_annotations(summary, words, status):
    cli("run", "ireland", "greedy", "random", "--games", 2, "--max-turns", 6, "--log", "log.txt", "--out", "out")
    markdown = cli(*words.split(), "--format", "markdown", status=status).stdout
    assert not summary.exists()
    summary.write_text("earlier\n")
    assert cli(*words.split(), "--format", "github", status=status).stdout.startswith("::")
    assert summary.read_text() == f"earlier\n\n{markdown}"


@pytest.mark.slow_after_first
@pytest.mark.parametrize("words", ["compare ireland greedy random", "test-bot ireland greedy --games 1 --players 2"])
def test_the_gates_write_their_tables(summary, words):
    cli(*words.split(), "--seed", 1, "--format", "github")
    assert "\n|" in summary.read_text()


def test_it_stays_within_githubs_limit(summary):
    Path("bad.txt").write_text(ILLEGAL * 1001)
    cli("check", "bad.txt", "--format", "github", status=1)
    assert summary.read_text().endswith("0 legal, 1,001 illegal\n\nOnly the first 1,000 faults are listed.\n")
    summary.write_text("x" * (2**20 - 500))
    cli("check", "bad.txt", "--format", "github", status=1)
    assert summary.stat().st_size <= 2**20
    assert summary.read_text().endswith("|\n\nThe rest is left out, since it is too long for a summary.\n")


def test_one_that_cannot_be_written_does_not_change_the_verdict(summary):
    summary.mkdir()
    assert "summary is not written" in cli("check", "bad.txt", "--format", "github", status=1).stderr
