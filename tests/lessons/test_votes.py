import pytest

from lego_core.data.catalogue.teaching.bicycles import bicycles
from lego_core.lessons import votes
from lego_core.ui.learn.votes import FIRST_ROW


@pytest.fixture(scope="module")
def panel():
    return votes.FittedMethods.fit(bicycles())


def predicted(panel, method, row):
    return list(panel.Y.columns[panel.models[method].predict(panel.X.iloc[[row]])[0] == 1])


def test_the_rows_on_show_were_not_trained_on(panel):
    assert panel.X.index.intersection(panel.training.X.index).empty
    assert len(panel.X) == 400


@pytest.mark.parametrize("row", range(0, 400, 37))
def test_what_is_drawn_adds_up_to_each_methods_prediction(panel, row):
    for method in ("br", "cc"):
        chances = panel.probabilities(method, row)
        assert list(chances.index[chances > 0.5]) == predicted(panel, method, row)
    sets = panel.label_sets(row)
    assert sets.sum() == pytest.approx(1)
    assert sets.index[0] == votes.named(predicted(panel, "lp", row))
    ballots = panel.ballots(row)
    tally = votes.tally(ballots, list(panel.Y.columns))
    assert len(ballots) == tally.sum() == 6 + 15
    ahead = tally[tally >= tally[votes.VIRTUAL]].drop(votes.VIRTUAL)
    assert list(ahead.index) == predicted(panel, "clr", row)


def test_on_the_first_bicycle_the_pairs_overrule_a_no_and_the_chain_passes_on_an_error(panel):
    row = FIRST_ROW - 1
    assert "rust" in set(predicted(panel, "clr", row)) - set(predicted(panel, "br", row))
    assert "exactly right" in panel.verdict("clr", row)
    assert panel.verdict("cc", row) == (
        "**Predicted: no fault.** The workshop found rust, worn chain and skipping gears."
    )
    chain, alone = (panel.probabilities(method, row) for method in ("cc", "br"))
    assert chain["skipping gears"] < 0.25 < 0.5 < alone["skipping gears"]
    assert "found no fault, the model for **skipping gears" in votes.chain_finding(chain, alone, 3)


def test_the_threshold_runs_from_all_models_to_those_of_binary_relevance(panel):
    sweep = panel.threshold_sweep()
    queries = sweep.drop(["BR", "CLR"])["queries"]
    assert queries.is_monotonic_decreasing
    assert (queries[0], queries[100]) == (21, 6)
    assert sweep.loc[0].equals(sweep.loc["CLR"])
    assert sweep.loc["BR", "subset_accuracy"] == panel.exactly_right("br")
    # What the guide tells the lecturer to expect.
    assert queries[50] < 10.5
    assert sweep.loc[[50, "BR"], "micro_f1"].tolist() == pytest.approx(
        [sweep.loc["CLR", "micro_f1"]] * 2, abs=0.005
    )
    assert sweep.loc[70, "micro_f1"] < sweep.loc["CLR", "micro_f1"] - 0.05
    assert f"**{queries[20]:.1f} models**" in votes.threshold_finding(sweep, 20, "micro_f1")
