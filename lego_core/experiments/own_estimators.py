"""Users' estimators in an experiment. A run stores a name and a line of text for each, and never code."""

import re
from collections.abc import Iterable
from typing import Any

from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.errors import LegoError
from lego_core.evaluation.factors import title_of

_LONGEST_NAME = 60


def names_and_estimators(choices: Iterable[Any], what: str) -> tuple[tuple[str, ...], dict[str, Any]]:
    """From names and (name, estimator) pairs: all the names, and the estimators by name."""
    names, estimators = [], dict[str, Any]()
    for choice in choices:
        match choice:
            case str(name):
                pass
            case [str(name), estimator]:
                if estimators.setdefault(name, estimator) is not estimator:
                    raise LegoError(f"Two estimators are named {name!r}. Give each a name of its own.")
            case _:
                raise LegoError(
                    f"A {what} is a name, or a pair such as ('mine', MyEstimator()), not {choice!r:.60}."
                )
        names.append(name)
    return tuple(names), estimators


def check_name(name: str, is_used_twice: bool) -> None:
    """Results tell methods apart by name alone."""
    if name != " ".join(name.split()) or not name.isprintable() or not 0 < len(name) <= _LONGEST_NAME:
        raise LegoError(
            f"An estimator's name is 1 to {_LONGEST_NAME} characters on one line, not {name!r:.70}."
        )
    factors = (("method", METHODS), ("learner", LEARNERS))
    taken = {text for factor, keys in factors for key in keys for text in (key, title_of(factor, key))}
    if is_used_twice or name in taken:
        raise LegoError(f"The name {name!r} belongs to another method or learner. Try 'my {name}'.")


def signature(name: str, estimator: Any) -> str:
    """Its class and the settings that are not at their defaults, by which a resumed run recognises it."""
    from sklearn import config_context
    from sklearn.base import BaseEstimator

    if not isinstance(estimator, BaseEstimator) or not hasattr(estimator, "predict"):
        raise LegoError(
            f"{name!r} must be an instance of a scikit-learn estimator with fit and predict, such as "
            f"KNeighborsClassifier(), not {estimator!r:.60}."
        )
    with config_context(print_changed_only=True):
        text = BaseEstimator.__repr__(estimator, N_CHAR_MAX=10**6)
    return " ".join(re.sub(r" at 0x[0-9a-fA-F]+", "", text).split())


def check_portable(estimators: dict[str, Any]) -> None:
    """Other processes get them by cloudpickle, through a pipe or the scheduler and never through a file."""
    from joblib.externals.loky.backend.reduction import dumps

    for name, estimator in estimators.items():
        try:
            dumps(estimator)
        except Exception as error:
            raise LegoError(
                f"{name!r} cannot be sent to another process ({error}). Run with jobs=1, and no scheduler."
            ) from None
