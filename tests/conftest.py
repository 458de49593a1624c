import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.command import PROJECT, run_in_process
from tests.support.programs import chromium_browser

# The searches are compiled once for all tests and later runs, but not into the user's own cache.
os.environ.setdefault("NUMBA_CACHE_DIR", str(PROJECT / "build" / "cache"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path, monkeypatch, capsysbinary):
    """`cli("solve", "game.csv", stdin=b"")` runs the command in this test's own folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, stdin=b"": run_in_process(arguments, stdin, monkeypatch, capsysbinary)


@pytest.fixture(scope="module")
def browser():
    """A Playwright browser: headless Chromium."""
    with chromium_browser() as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    return _failed_if_skipped(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    return _failed_if_skipped(report)


def _failed_if_skipped(report):
    if report.skipped and os.environ.get("PACROUTE_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip here: {report.longrepr}"
    return report
