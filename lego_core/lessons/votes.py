"""One row through the multi-label methods, and the price of two-stage voting's threshold."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lego_core.classifiers import THESIS_METHODS, make_method
from lego_core.classifiers.pairwise import RowVotes
from lego_core.classifiers.training import TrainingSet
from lego_core.data.dataset import Dataset
from lego_core.evaluation.folds import make_folds
from lego_core.evaluation.measures import MEASURES, evaluate
from lego_core.text.phrases import joined, mid_sentence

LEARNER = "logistic"  # its scores are probabilities, which a class can read
VIRTUAL = "virtual label"
THRESHOLDS = range(0, 101, 5)  # per cent


def named(labels: Any) -> str:
    return joined(labels) if len(labels) else "no fault"


@dataclass(frozen=True, eq=False)
class FittedMethods:
    """The methods, fitted on two thirds of a dataset, and the rows that they have not seen."""

    training: Dataset
    X: pd.DataFrame
    Y: pd.DataFrame
    models: dict[str, Any]

    @classmethod
    def fit(cls, dataset: Dataset) -> FittedMethods:
        train, test = make_folds(dataset.Y, "random", 3)[0]
        training = Dataset(dataset.name, dataset.X.iloc[train], dataset.Y.iloc[train])
        shared = TrainingSet(training.X, training.Y)
        models = {name: make_method(name, LEARNER, n_jobs=1).fit_shared(shared) for name in THESIS_METHODS}
        return cls(training, dataset.X.iloc[test], dataset.Y.iloc[test], models)

    def _names(self, label_set: np.ndarray) -> list[str]:
        return list(self.Y.columns[label_set == 1])

    def probabilities(self, method: str, row: int) -> pd.Series:
        """Of each label, under BR or CC. The chain runs in this order."""
        return pd.Series(self.models[method].decision_function(self.X.iloc[[row]])[0], self.Y.columns)

    def label_sets(self, row: int) -> pd.Series:
        """LP's probability of each label set that it knows, best first."""
        powerset = self.models["lp"]
        names = [named(self._names(label_set)) for label_set in powerset.label_sets_]
        weights = pd.Series(powerset.label_set_weights(self.X.iloc[[row]])[0], names)
        return weights.sort_values(ascending=False, kind="stable")

    def ballots(self, row: int) -> list[Ballot]:
        return ballots(self.models["clr"].explain(self.X.iloc[[row]]))

    def verdict(self, method: str, row: int) -> str:
        said, truth = self.models[method].predict(self.X.iloc[[row]])[0], self.Y.to_numpy()[row]
        text = f"**Predicted: {named(self._names(said))}.**"
        if (said == truth).all():
            return f"{text} That is exactly right."
        return f"{text} The workshop found {named(self._names(truth))}."

    def exactly_right(self, method: str) -> float:
        """The share of the unseen rows whose whole label set the method gets right."""
        said = self.models[method].classify(self.X)
        return evaluate(self.Y, said.labels, said.scores)["subset_accuracy"]

    def threshold_sweep(self) -> pd.DataFrame:
        """`queries` per row and the measures: of two-stage voting at each threshold, and of BR and CLR."""
        two_stage = make_method("tsvm", LEARNER, n_jobs=1).fit(self.training.X, self.training.Y)
        said = [two_stage.set_params(threshold=percent / 100).classify(self.X) for percent in THRESHOLDS]
        said += [self.models[method].classify(self.X) for method in ("br", "clr")]
        rows = [{"queries": one.queries.mean(), **evaluate(self.Y, one.labels, one.scores)} for one in said]
        return pd.DataFrame(rows, index=[*THRESHOLDS, "BR", "CLR"])


@dataclass(frozen=True)
class Ballot:
    question: str
    winner: str


def ballots(votes: RowVotes) -> list[Ballot]:
    """CLR's votes in order: each label's own model against the virtual label, then the pairs."""
    own = [Ballot(f"{label} or not", label if yes else VIRTUAL) for label, yes in votes.says_yes.items()]
    return own + [Ballot(f"{d.first} or {d.second}", d.winner) for d in votes.duels if d.winner]


def tally(cast: list[Ballot], labels: list[str]) -> pd.Series:
    counts = Counter(ballot.winner for ballot in cast)
    return pd.Series({name: counts[name] for name in [*labels, VIRTUAL]})


def chain_finding(chain: pd.Series, alone: pd.Series, asked: int) -> str:
    """What the chain's latest model was told, and what that did to its answer."""
    label, earlier = chain.index[asked - 1], chain.iloc[: asked - 1]
    if earlier.empty:
        return (
            f"The first model, for {label}, sees only the attributes, and finds it {chain[label]:.0%} likely."
        )
    return (
        f"Told that the earlier models found {named(earlier.index[earlier > 0.5])}, the model for "
        f"**{label} finds it {chain[label]:.0%} likely**; on its own, {alone[label]:.0%}."
    )


def threshold_finding(sweep: pd.DataFrame, percent: int, measure: str) -> str:
    here, full, alone = (sweep.loc[name] for name in (percent, "CLR", "BR"))
    return (
        f"At {percent}% a row costs **{here['queries']:.1f} models**, and "
        f"{mid_sentence(MEASURES[measure].title)} is **{here[measure]:.3f}**. CLR asks all "
        f"{full['queries']:.0f} for {full[measure]:.3f}; BR asks {alone['queries']:.0f} for "
        f"{alone[measure]:.3f}."
    )
