import gc
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, need
from hypothesis import HealthCheck, settings

import dicecourt
from dicecourt.games.ireland.map import Map

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores SIGINT, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

collect_ignore = ["test_checked_build.py"]  # it compiles everything again, so it runs only when it is named


@pytest.hookimpl(tryfirst=True)  # before `-m` selects the tests
def pytest_collection_modifyitems(items):
    seen = set()
    for item in items:
        if item.get_closest_marker("slow_after_first") and not item.get_closest_marker("slow"):
            if item.function in seen:
                item.add_marker("slow")
            seen.add(item.function)


def pytest_collection_finish():
    """Most tests fork. A collection of garbage in a fork would copy every page that holds one of the tests' objects."""
    gc.freeze()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def maps_drawn_once():
    """Placing the names on an Irish map takes half a second, so the commands run in this process share each map."""
    draw, drawn = Map.svg.func, {}

    def svg(chart):
        if chart.board not in drawn:
            drawn[chart.board] = draw(chart)
        return drawn[chart.board]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Map, "svg", property(svg))
        yield


@pytest.fixture(scope="session")
def interpreted(tmp_path_factory):
    """The environment in which the command runs without its compiled modules."""
    folder = tmp_path_factory.mktemp("interpreted")
    shutil.copytree(Path(dicecourt.__file__).parent, folder / "dicecourt", ignore=shutil.ignore_patterns("*.so"))
    return {"PYTHONPATH": folder}


@pytest.fixture(scope="session")
def installed_plugins(tmp_path_factory):
    """The environment in which the example packages are installed."""
    folder = tmp_path_factory.mktemp("plugins")
    sources = [shutil.copytree(ROOT / "plugins" / name, folder / name) for name in ("bot-pack", "pig")]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder / "site", *sources], check=True, capture_output=True)
    return {"PYTHONPATH": folder / "site"}


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def browser(request, playwright):
    """The system's own builds. Playwright drives Firefox through WebDriver BiDi, which cannot turn animations off."""
    if request.param == "chromium":
        path = need("chromium", "google-chrome")
        return playwright.chromium.launch(executable_path=path)
    path, calm = need("firefox-esr", "firefox"), {"ui.prefersReducedMotion": 1}
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=calm)


@pytest.fixture(scope="session")
def browser_context(browser):
    """The tests share one context, because a new one is slow to start and the pages store nothing in it."""
    return browser.new_context(reduced_motion="reduce")


@pytest.fixture
def open_page(browser_context):
    """Open a file. The test fails if the page raises an error, shows a dialog or asks for any but a local file."""
    page, troubles = browser_context.new_page(), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or troubles.append(request.url))

    def open_page(path):
        page.goto(Path(path).absolute().as_uri())
        return page

    yield open_page
    page.close()
    assert troubles == []
