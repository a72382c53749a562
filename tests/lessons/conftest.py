from dataclasses import replace

import pytest

from lego_core.data.catalogue.teaching import TEACHING_SETS
from lego_core.experiments.catalogue import write_example
from lego_core.experiments.runner import execute
from lego_core.experiments.spec import ExperimentSpec
from lego_core.experiments.store import Run


@pytest.fixture(scope="session")
def small_example(tmp_path_factory):
    """An example named `thesis`, with that run's shape but small enough to make on the spot."""
    folder = tmp_path_factory.mktemp("lessons")
    spec = ExperimentSpec(methods=("br", "cc", "lp"), learners=("tree", "svm-linear", "svm-rbf"), folds=2)
    datasets = [make() for make in TEACHING_SETS.values()]
    run = Run.create(folder / "run", spec, [replace(one, X=one.X[:120], Y=one.Y[:120]) for one in datasets])
    execute(run, jobs=1)
    return write_example(run, folder / "examples" / "thesis", "Small")
