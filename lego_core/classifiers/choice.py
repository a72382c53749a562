"""From a method's key, or a user's own estimator, to an unfitted method."""

from typing import Any

from sklearn.base import clone

from lego_core.classifiers.base import MultiLabelMethod
from lego_core.classifiers.cutoff import CardinalityCutoff
from lego_core.classifiers.own import OwnMethod
from lego_core.classifiers.registry import (
    CUTOFFS,
    DEFAULT_CUTOFF,
    DEFAULT_LEARNER,
    DEFAULT_THRESHOLD,
    LEARNERS,
    METHODS,
)
from lego_core.entries import check_choice
from lego_core.errors import LegoError


def make_method(
    method: Any,
    learner: Any = DEFAULT_LEARNER,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    cutoff: str = DEFAULT_CUTOFF,
    n_descriptions: int = 0,
    n_jobs: int | None = -1,
    random_state: Any = 0,
) -> MultiLabelMethod:
    """An unfitted method. Settings that it lacks are ignored, and an estimator keeps those that it came with.

    `n_descriptions` says how many of the last columns are descriptions.
    """
    check_choice("cut-off", cutoff, CUTOFFS)
    settings: dict[str, Any] = {"n_descriptions": n_descriptions}
    if cutoff != DEFAULT_CUTOFF:
        settings["cutoff"] = cutoff
    if isinstance(method, str):
        made = METHODS[method].estimator()
        settings |= {
            "learner": learner,
            "threshold": threshold,
            "n_jobs": n_jobs,
            "random_state": random_state,
        }
    elif isinstance(method, MultiLabelMethod):
        made = clone(method)
    elif not isinstance(method, type) and all(
        hasattr(method, name) for name in ("get_params", "fit", "predict")
    ):
        made = OwnMethod(method, random_state=random_state)
    else:
        raise LegoError(
            f"{method!r} is not a method. Choose from {', '.join(METHODS)}, "
            "or pass a scikit-learn multi-label estimator, such as RandomForestClassifier()."
        )
    known = made.get_params(deep=False)
    if isinstance(settings.get("learner"), str) and "learner" in known:
        check_choice(LEARNERS.what, learner, LEARNERS)
    made.set_params(**{name: value for name, value in settings.items() if name in known})
    if cutoff == "cardinality" and "cutoff" not in known:
        return CardinalityCutoff(made, random_state=random_state)
    return made
