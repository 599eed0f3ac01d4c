import pytest

from dicecourt.tournament import likeness


@pytest.fixture(autouse=True)
def short_exam(monkeypatch):
    """`test-bot` asks every built-in bot for 500 choices, which takes seconds. `test_term.py` tests that in full."""
    monkeypatch.setattr(likeness, "_MAX_GAMES", 2)
