import time
from collections import Counter
from dataclasses import replace

import pytest

from lego_core.experiments import control, estimate
from lego_core.experiments.forecast import Forecast
from lego_core.experiments.runner import execute
from lego_core.experiments.store import Run
from tests.experiments.small import SPEC, small_dataset


@pytest.fixture
def forecast():
    return Forecast({"trees": 100.0, "kernels": 200.0}, Counter(trees=5, kernels=5))


def test_it_starts_from_the_estimate_and_shares_it_among_the_workers(forecast):
    assert forecast.seconds_left([], workers=2) == 750
    assert forecast.seconds_left([("trees", 40)], workers=1) == 1460


def test_one_finished_task_corrects_its_own_kind_and_scales_the_others(forecast):
    forecast.finish("trees", 500)
    assert forecast.seconds_left([], 1) == pytest.approx(4 * 500 + 5 * 1000, rel=0.01)
    forecast.finish("kernels", 100)
    assert forecast.seconds_left([], 1) == 4 * 500 + 4 * 100


def test_a_first_task_that_overruns_raises_the_forecast_before_it_ends(forecast):
    assert forecast.seconds_left([("trees", 1000)], 1) > 10 * 1000


def test_the_last_task_cannot_be_shared():
    assert Forecast({"one": 60.0}, Counter(one=1)).seconds_left([("one", 10)], workers=8) == 50


def test_a_run_announces_times_that_owe_nothing_to_a_wild_estimate(tmp_path, monkeypatch):
    run = Run.create(tmp_path, replace(SPEC, attributes=["O"], methods=["mlknn"]), [small_dataset()])
    announced = []
    monkeypatch.setattr(estimate, "fold_seconds", lambda *_: 1e6)
    monkeypatch.setattr("lego_core.experiments.runner._FORECAST_EVERY", 0)
    started = time.monotonic()
    execute(run, jobs=1, on_progress=lambda _: announced.append(control.seconds_left(tmp_path)))
    assert announced[0] == pytest.approx(4e6, rel=1e-3) and announced[-1] <= time.monotonic() - started + 0.1
