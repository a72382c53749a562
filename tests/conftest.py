import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """No test touches the user's own workspace."""
    monkeypatch.setenv("LEGO_HOME", str(tmp_path / "workspace"))
    return tmp_path / "workspace"


@pytest.fixture(scope="session")
def datasets():
    """The folder of public benchmarks. With this fixture, `lego.load("emotions")` needs no network."""
    folder = os.environ.get("LEGO_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public benchmarks: set LEGO_DATA_DIR to their folder")
    return Path(folder)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped under --no-skips: {report.longrepr}"
    return report
