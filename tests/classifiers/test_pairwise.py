import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

from lego_core import CalibratedLabelRanking, LegoError, TwoStageVoting
from lego_core.classifiers import METHODS, SharedSplit, make_method
from lego_core.classifiers.voting import Election
from tests.classifiers.tables import own_split, problem

PAIRWISE = [name for name, info in METHODS.items() if info.pairwise]


def random_election(seed, labels):
    random = np.random.default_rng(seed)
    probabilities = random.random((12, labels))
    pairs = np.argwhere(np.triu(random.random((labels, labels)) < 0.8, 1))
    first_wins = random.random((12, labels, labels)) < 0.5

    def ask(first, second, rows):
        return first_wins[slice(None) if rows is None else rows, first, second]

    return Election(probabilities > 0.5, probabilities, pairs, ask), first_wins


@given(st.integers(0, 10**6), st.integers(1, 9))
def test_qweighted_reaches_the_majoritys_label_sets_whatever_the_models_say(seed, labels):
    (majority, _), (qweighted, _) = random_election(seed, labels), random_election(seed, labels)
    majority.ask_all()
    qweighted.ask_until_decided()
    assert np.array_equal(qweighted.label_sets(), majority.label_sets())
    assert (qweighted.queries <= majority.queries).all()
    for election in (majority, qweighted):
        assert np.array_equal(election.scores() > 0.5, election.label_sets())


@given(st.integers(0, 10**6), st.integers(1, 7), st.floats(0, 1))
def test_two_stage_votes_are_those_of_the_definition(seed, labels, threshold):
    election, first_wins = random_election(seed, labels)
    election.ask_forwarded(threshold)
    for row, probabilities in enumerate(election.probabilities):
        votes = [int(probability > 0.5) for probability in probabilities]
        for i, j in election.pairs:
            forwarded = [label for label in (i, j) if probabilities[label] > threshold]
            if len(forwarded) == 2:
                votes[i if first_wins[row, i, j] else j] += 1
            elif forwarded:
                votes[forwarded[0]] += 1
        assert election.votes[row].tolist() == votes


@pytest.mark.parametrize("method", PAIRWISE)
def test_queries_count_the_rows_that_models_really_saw(method):
    seen = []

    class Counting(GaussianNB):
        def predict(self, X):
            seen.append(len(X))
            return super().predict(X)

    X, Y, unseen = problem(labels=5)
    model = make_method(method, Counting()).fit(X, Y)
    seen.clear()
    queries = model.classify(unseen).queries
    assert sum(seen) == queries.sum()
    assert (queries.mean() == 15) if method == "clr" else (5 < queries.mean() < 13)


def test_yeast_needs_far_fewer_queries_than_majority_voting(datasets):
    split = SharedSplit(*own_split("yeast")[:3])
    clr, qweighted, tsvm = (split.run(method, "svm-rbf") for method in ("clr", "qweighted", "tsvm"))
    assert (clr.queries == 14 + 91).all()
    assert np.array_equal(qweighted.labels, clr.labels)
    assert qweighted.queries.mean() - 14 < 0.6 * 91
    assert tsvm.queries.mean() - 14 <= 0.3 * 91


@pytest.mark.parametrize("method", ["tsvm", "tsccm", "tspccm"])
def test_the_threshold_changes_without_a_refit(method):
    X, Y, unseen = problem()
    model = make_method(method, threshold=0.4).fit(X, Y)
    before, after = model.classify(unseen), model.set_params(threshold=0.05).classify(unseen)
    assert after.queries.sum() > before.queries.sum()
    assert np.array_equal(
        after.scores, make_method(method, threshold=0.05).fit(X, Y).decision_function(unseen)
    )


def test_forwarding_every_label_is_calibrated_label_ranking():
    X, Y, unseen = problem()
    expected = CalibratedLabelRanking().fit(X, Y).decision_function(unseen)
    assert np.array_equal(TwoStageVoting(threshold=0).fit(X, Y).decision_function(unseen), expected)


@pytest.mark.parametrize("method", PAIRWISE)
def test_an_explanation_adds_up_to_the_prediction(method):
    X, Y, unseen = problem()
    model = make_method(method).fit(X, pd.DataFrame(Y, columns=list("abcd")))
    prediction = model.classify(unseen)
    for row in range(8):
        explained = model.explain(unseen[[row]])
        winners = [duel.winner for duel in explained.duels]
        assert len(winners) == 6
        assert explained.votes == {name: explained.says_yes[name] + winners.count(name) for name in "abcd"}
        assert explained.virtual_votes == 4 - sum(explained.says_yes.values())
        assert [name in explained.predicted for name in "abcd"] == prediction.labels[row].tolist()
        assert 4 + sum(duel.asked for duel in explained.duels) == prediction.queries[row]
    with pytest.raises(LegoError, match="one row at a time"):
        model.explain(unseen)
