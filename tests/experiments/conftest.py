import pytest

from lego_core.experiments.runner import execute
from lego_core.experiments.store import Run
from tests.experiments.small import SPEC, small_dataset


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """A finished run, for reading only."""
    run = Run.create(tmp_path_factory.mktemp("unbroken"), SPEC, [small_dataset()])
    status = execute(run, jobs=1)
    assert (status.state, status.done, status.failed) == ("finished", 60, 0), run.failures()
    return run


@pytest.fixture
def fresh(tmp_path):
    return Run.create(tmp_path / "run", SPEC, [small_dataset()])
