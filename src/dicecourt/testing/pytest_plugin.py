"""Gives pytest the fixture `benchmark_bot`. Every run of pytest loads this, so it imports little until it is used."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pytest


def pytest_configure(config: pytest.Config) -> None:
    # `--benchmark-only` and `--benchmark-skip` know a benchmark by its asking for the fixture `benchmark` outright.
    has_benchmarks = hasattr(config.option, "benchmark_only")
    config.pluginmanager.register(_WithBenchmarks() if has_benchmarks else _WithoutBenchmarks())


class _WithBenchmarks:
    @pytest.fixture
    def benchmark_bot(self, benchmark: Any) -> Callable[..., None]:
        """Time a bot's decisions in some fixed games: benchmark_bot(game, bot, players=2, games=4, plugins=())."""
        from dicecourt.testing.timing import time_bot

        return partial(time_bot, benchmark)


class _WithoutBenchmarks:
    @pytest.fixture
    def benchmark_bot(self) -> None:
        """Time a bot's decisions. This needs pytest-benchmark."""
        pytest.fail("benchmark_bot needs pytest-benchmark: pip install pytest-benchmark", pytrace=False)
