from dataclasses import replace

import pandas as pd
import pytest

from lego_core import Dataset, LegoError
from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.experiments.estimate import duration, plan, with_linear_svms, work_seconds
from lego_core.experiments.spec import PRESETS, ExperimentSpec
from tests.experiments.small import small_dataset


def repeated(times):
    small = small_dataset()
    return Dataset("large", pd.concat([small.X] * times), pd.concat([small.Y] * times))


def test_it_counts_fits_and_searches():
    assert plan(PRESETS["thesis"], [small_dataset()] * 3).sentence.startswith("1,800 fits and 30 searches")
    assert plan(ExperimentSpec(attributes=("O",), split="given"), [small_dataset()]).sentence.startswith(
        "1 fit:"
    )
    with pytest.raises(LegoError, match="large has no train/test split"):
        plan(ExperimentSpec(split="given"), [repeated(1)])


def test_kernel_svms_on_many_rows_get_a_warning_and_a_linear_way_out():
    kernel, large, huge = ExperimentSpec(), repeated(100), repeated(1000)
    linear = with_linear_svms(kernel)
    assert "faster than the rows" in plan(kernel, [small_dataset(), large]).warning
    assert not plan(kernel, [small_dataset()]).warning and not plan(linear, [large]).warning
    assert not plan(replace(kernel, methods=("mlc45",)), [large]).warning
    assert work_seconds(kernel, huge) > 50 * work_seconds(kernel, large)
    assert work_seconds(linear, huge) < 12 * work_seconds(linear, large)


def test_every_method_and_learner_has_a_cost_even_on_odd_data():
    small = small_dataset()
    odd = Dataset("odd", pd.DataFrame({"empty": [None] * 120, "same": 1.0}), small.Y.iloc[:, :1])
    for dataset in (small, odd):
        assert 0 < work_seconds(ExperimentSpec(methods=METHODS, learners=LEARNERS), dataset) < 3600


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.1, "1 second"), (23, "25 seconds"), (58, "1 minute"), (7000, "2 hours"), (3e5, "3 days")],
)
def test_durations_are_rounded(seconds, words):
    assert duration(seconds) == f"about {words}"
