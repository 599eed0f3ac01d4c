"""The fixture `ratio`, which times our side and a yardstick in turn, and the options of `scripts/bench`."""

import json
from pathlib import Path

import pytest
from ratios import TOLERANCE, Ratio, table

_TAKEN = pytest.StashKey[list]()


def pytest_addoption(parser):
    add = parser.getgroup("dicecourt's benchmarks").addoption
    add("--record", action="store_true", help="Keep the ratios as the values to compare with.")
    add("--recorded", type=Path, default=Path(__file__).with_name("ratios.json"), help="The file of those values.")
    add("--size", type=float, default=1, help="Multiply the amounts of work by this, for a quick try.")
    add("--no-gate", action="store_true", help="Compare with no recorded value.")
    add("--no-peers", action="store_true", help="Where the yardstick is another engine, run our side alone.")


def pytest_configure(config):
    config.addinivalue_line("markers", "peer: its yardstick is another engine, from the extra `bench`")
    config.stash[_TAKEN] = []
    options = config.option
    if (options.record or not options.no_gate) and (size := _read_recorded(options)["size"]) != options.size:
        raise pytest.UsageError(f"{options.recorded} is of --size {size:g}; give another --recorded, or --no-gate")


def pytest_terminal_summary(terminalreporter, config):
    if ratios := config.stash[_TAKEN]:
        terminalreporter.section("ratios")
        terminalreporter.write_line(table(ratios))


def _read_recorded(options):
    if options.recorded.exists():
        return json.loads(options.recorded.read_text())
    return {"size": options.size, "ratios": {}}


@pytest.fixture
def size(request):
    return request.config.option.size


@pytest.fixture(params=["switchboard", "ireland"])
def game(request):
    return request.param


@pytest.fixture
def ratio(request, benchmark, game):
    """Take the ratio that the test's docstring names. It fails on a regression, and only reports a missed target."""
    options = request.config.option
    key = request.node.name
    is_gated = not (options.record or options.no_gate)

    def take(ours, theirs, at_most=None, *, at_least=None, is_rate=False, rounds=3):
        """Each side is a function that gives a figure. Ours does a fixed amount of work, so that its times compare."""
        if options.no_peers and request.node.get_closest_marker("peer"):
            benchmark.pedantic(ours, rounds=rounds)
            return
        recorded = _read_recorded(options)["ratios"].get(key) if is_gated else None
        title = request.function.__doc__.format_map(request.node.callspec.params).rstrip(".")
        found = Ratio(title, game, is_rate or bool(at_least), at_most or at_least, recorded, is_rate)

        def take_theirs():
            found.theirs.append(theirs())

        def take_ours():
            found.ours.append(ours())

        benchmark.pedantic(take_ours, setup=take_theirs, rounds=rounds)
        del found.ours[len(found.theirs) :]  # --benchmark-cprofile may run our side some more times
        while found.has_regressed and len(found.ours) < 3 * rounds:  # a busy machine can spoil a few in a row
            take_theirs()
            take_ours()
        benchmark.extra_info.update(found.as_extra_info())
        request.config.stash[_TAKEN].append(found)

        if options.record:
            stored = _read_recorded(options)
            stored["ratios"][key] = float(f"{found.value:.4g}")
            options.recorded.write_text(json.dumps(stored, indent=2) + "\n")
        if is_gated and recorded is None:
            pytest.fail(f"{found.value:.3g} has no recorded value; keep one with --record", pytrace=False)
        if found.has_regressed:
            worse = f"{found.value:.3g} is {-found.gain_over(recorded):.0%} worse than the recorded {recorded:.3g}"
            pytest.fail(f"{worse}, and the tolerance is {TOLERANCE:.0%}", pytrace=False)

    return take
