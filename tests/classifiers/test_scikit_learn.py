"""scikit-learn's own checks of an estimator, with the reason for each that does not apply."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import estimator_checks_generator

import lego_core as lego
from lego_core.classifiers import METHODS, make_method
from lego_core.classifiers.blend import members

ONE_OUTPUT = "It passes y with one dimension, or expects such an output. Ours have a column for each label."
WORDING = "The input is refused, but the check wants scikit-learn's wording."
NOT_APPLICABLE = {
    **dict.fromkeys(
        [
            "check_classifiers_one_label",
            "check_classifiers_classes",
            "check_classifiers_train",
            "check_decision_proba_consistency",
        ],
        ONE_OUTPUT,
    ),
    **dict.fromkeys(
        ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
        "It wants two probabilities for a lone label. test_contract.py tests sparse input.",
    ),
    **dict.fromkeys(
        [
            "check_n_features_in_after_fitting",
            "check_complex_data",
            "check_estimators_empty_data_messages",
            "check_classifiers_regression_target",
            "check_classifier_not_supporting_multiclass",
            "check_fit2d_predict1d",
            "check_requires_y_none",
        ],
        WORDING,
    ),
    **dict.fromkeys(
        ["check_estimators_dtypes", "check_classifier_data_not_an_array"],
        "Its classes are 1 and 2, not 0 and 1.",
    ),
    "check_classifier_multioutput": "It expects a yes above a score of 0. Our scores run from 0 to 1.",
    "check_classifiers_multilabel_output_format_predict": "Label sets are int8, whatever the type of y.",
    "check_transformer_preserve_dtypes": "LegoFeatures gives a DataFrame, since columns differ in kind.",
    "check_array_api_input": "Only NumPy's arrays are supported.",
}
NOT_APPLICABLE_TO = {
    "rfpct": {"check_classifiers_multilabel_output_format_predict_proba": "A forest's share can be 0 or 1."}
}
MINING = lego.MiningSettings(width=1, depth=1)


class FeaturesOfClasses(lego.LegoFeatures):
    """The checks give a transformer classes. This makes two labels of them, for it to mine."""

    def fit(self, X, y):
        return super().fit(
            X, None if y is None else np.ravel(np.asarray(y))[:, None].astype(int) >> np.arange(2) & 1
        )


ESTIMATORS = {
    **{key: make_method(key, "tree", n_jobs=1) for key in METHODS},
    "ecc": lego.EnsembleOfChains("tree", n_chains=2, n_jobs=1),
    "rfpct": lego.MultiLabelForest(3, n_jobs=1),
    "cardinality": lego.CardinalityCutoff(lego.MLkNN()),
    "LegoClassifier": lego.LegoClassifier(mining=MINING, n_jobs=1),
    "LegoFeatures": FeaturesOfClasses(MINING, n_jobs=1),
}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_scikit_learns_checks_pass(name, monkeypatch):
    monkeypatch.setattr(members, "TREES", 5)  # for time
    failed, passed = {}, 0
    for estimator, check in estimator_checks_generator(ESTIMATORS[name]):
        if check.func.__name__ not in [*NOT_APPLICABLE, *NOT_APPLICABLE_TO.get(name, ())]:
            try:
                check(estimator)
                passed += 1
            except Exception as error:
                failed[check.func.__name__] = repr(error)[:200]
    assert failed == {} and passed > 30
