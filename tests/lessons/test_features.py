import numpy as np
import pytest

from lego_core.estimators import LegoClassifier
from lego_core.lessons import features, leakage

TRAINING = features.greenhouses(0, features.TRAINING_ROWS)


def fits(selector, size):
    return features.fit_all(TRAINING, features.chosen_descriptions(TRAINING, selector, size))


def test_scores_and_maps_are_those_of_the_public_classifier():
    fit = fits("random", 10)["svm-linear", "L"]
    model = LegoClassifier("br", "svm-linear", size=10, n_jobs=1).fit(TRAINING.X, TRAINING.Y)
    fresh = features.greenhouses(features.FRESH_SEED, features.FRESH_ROWS)
    assert fit.accuracy == pytest.approx((model.predict(fresh.X) == fresh.Y.to_numpy()).mean())
    cells = fit.mould.rename_axis(index="humidity", columns="heat").stack().rename("mould").reset_index()
    assert (model.predict(cells[["heat", "humidity"]])[:, 0] == cells["mould"]).all()


@pytest.mark.parametrize("selector", features.SELECTORS)
def test_the_linear_model_gains_and_the_tree_does_not(selector):
    tables = [features.greenhouses(seed, features.TRAINING_ROWS) for seed in range(5)]
    texts = [
        features.finding(features.fit_all(one, features.chosen_descriptions(one, selector, 40)), "L")
        for one in tables
    ]
    assert sum("linear SVM **gains" in text and "decision tree **gains" not in text for text in texts) >= 4


def test_other_outcomes_are_told_as_they_are():
    few = fits("random", 2)
    same = few | {("svm-linear", "L"): few["svm-linear", "O"]}
    assert "linear SVM **stays level" in features.finding(same, "L")
    assert features.finding(few, "S").count("**loses") == 2
    swapped = few | {("tree", "O"): few["tree", "S"]}
    assert "decision tree **gains" in features.finding(swapped, "L")


def test_a_change_within_chance_is_no_gain():
    before = np.tile([0.0, 1.0], 500)
    after = 1 - before
    after[1] = 1
    assert after.mean() > before.mean()
    assert features.gain(features.Fit(before, None), features.Fit(after, None)) == 0


@pytest.mark.parametrize("rows", [60, 120, 480])
def test_the_leak_shows_when_labels_pick_and_not_when_chance_does(rows):
    leak = leakage.measure_leak(rows)
    assert (leak.accuracy[leakage.INSIDE] <= leak.luck[1]).all()
    assert "flatters by" in leakage.finding(leak, "chi2-br")
    assert "too small to see" in leakage.finding(leak, "random")
    assert leak.luck[1] - 0.5 == pytest.approx(1.96 * (0.25 / (9 * rows)) ** 0.5, abs=0.002)
