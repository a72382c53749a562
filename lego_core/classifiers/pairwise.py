"""Calibrated label ranking and the three two-stage methods: one engine, four ways to ask it."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from lego_core.classifiers.base import RawPrediction, Reduction, predict_labels
from lego_core.classifiers.cost import Shape
from lego_core.classifiers.kernels import KernelCache, Subproblem, batches
from lego_core.classifiers.learners.base import Learner, Submodel
from lego_core.classifiers.registry import DEFAULT_LEARNER, DEFAULT_THRESHOLD, LearnerEntry, MethodEntry
from lego_core.classifiers.training import TrainingSet
from lego_core.classifiers.voting import Election
from lego_core.concurrency.blas import one_blas_thread
from lego_core.errors import LegoError

MAX_LABELS = 500  # 124,750 pairs


@dataclass(frozen=True)
class Duel:
    """One pair of labels on one row. A pair that was not asked has a winner only by walkover."""

    first: str
    second: str
    asked: bool
    winner: str | None


@dataclass(frozen=True)
class RowVotes:
    probabilities: dict[str, float]  # of each label's own model
    says_yes: dict[str, bool]  # a yes is a vote for the label, a no is one for the virtual label
    duels: list[Duel]  # those asked, in the order of asking, then the rest
    votes: dict[str, int]
    virtual_votes: int
    predicted: list[str]


class Pairwise(Reduction):
    """A model for each label, and one for each pair, trained on the rows that have exactly one of the two."""

    saved_state: ClassVar[tuple[str, ...]] = (
        *Reduction.saved_state,
        "label_models_",
        "pairs_",
        "pair_models_",
    )
    _pairs_see = "attributes"  # or, besides them, "all probabilities" or "own probabilities"

    def explain(self, row: Any) -> RowVotes:
        """Every vote on a table of one row, such as `X.iloc[[0]]`."""
        attributes = self._matched(row)
        if len(attributes) != 1:
            raise LegoError(
                f"Votes are explained for one row at a time, but this table has {len(attributes)}."
            )
        names, winners = self.label_names_, {}
        with one_blas_thread():
            election = self._open(KernelCache(self.encoder_.transform(attributes), self.reference_))
            ask = election.ask

            def ask_and_note(first: int, second: int, rows: np.ndarray | None) -> np.ndarray:
                first_wins = ask(first, second, rows)
                winners[first, second] = first if first_wins[0] else second
                return first_wins

            election.ask = ask_and_note
            self._vote(election)

        duels = [
            Duel(names[first], names[second], True, names[won]) for (first, second), won in winners.items()
        ]
        for first, second in self.pairs_.tolist():
            if (first, second) not in winners:
                through = [names[label] for label in (first, second) if election.forwarded[0, label]]
                duels.append(Duel(names[first], names[second], False, through[0] if through else None))
        probabilities, says_yes, votes = (
            dict(zip(names, values[0].tolist(), strict=True))
            for values in (election.probabilities, election.says_yes, election.votes)
        )
        predicted = [names[label] for label in np.flatnonzero(election.label_sets()[0])]
        return RowVotes(probabilities, says_yes, duels, votes, int(election.virtual[0, 0]), predicted)

    @abstractmethod
    def _check_settings(self) -> None:
        """Voting settings may change after fitting, so they are checked before fitting and before voting."""

    @abstractmethod
    def _vote(self, election: Election) -> None: ...

    def _fit_models(self, training: TrainingSet, learner: Learner) -> None:
        self._check_settings()
        labels = training.labels
        if labels.shape[1] > MAX_LABELS:
            raise LegoError(
                f"The pairwise methods take up to {MAX_LABELS} labels, not {labels.shape[1]:,}. "
                "Use binary relevance or a classifier chain."
            )
        only_first = labels.T.astype(np.float64) @ (1 - labels)
        self.pairs_ = np.argwhere(np.triu(only_first + only_first.T))
        whole = labels.shape[1] + len(self.pairs_) / 4  # a pair's model learns from a part of the rows
        with training.stage(0, whole, labels.shape[1]):
            self.label_models_ = self._label_models(training, learner)
        with training.stage(labels.shape[1], whole, whole - labels.shape[1]):
            self.pair_models_ = self._pair_models(training, learner)

    def _pair_models(self, training: TrainingSet, learner: Learner) -> list[Submodel]:
        cache = training.prepare(learner)
        if self._pairs_see == "attributes":
            return training.shared(
                self._key("pairs"), lambda: self._fit_pairs(training, learner, cache, None)
            )
        probabilities = np.vstack(
            [predict_labels(self.label_models_, part)[1] for _, part in self._batches(cache.matrix)]
        )
        if self._pairs_see == "all probabilities":
            # The same columns for every pair, so the pairs share a wider cache and its kernels.
            wider = np.hstack([cache.matrix, probabilities])
            cache = KernelCache(wider, wider)
            self.pair_reference_ = wider if learner.uses_distances else self.reference_
        return self._fit_pairs(training, learner, cache, probabilities)

    def _fit_pairs(
        self, training: TrainingSet, learner: Learner, cache: KernelCache, probabilities: Any
    ) -> list[Submodel]:
        labels = training.labels

        def problem(first: int, second: int) -> tuple[Subproblem, np.ndarray]:
            rows = np.flatnonzero(labels[:, first] != labels[:, second])
            return self._pair_problem(cache, probabilities, first, second, rows), labels[rows, first]

        return training.fit_models(
            learner, cache, [partial(problem, *pair) for pair in self.pairs_], self.n_jobs
        )

    def _pair_problem(
        self, cache: KernelCache, probabilities: np.ndarray, first: int, second: int, rows: np.ndarray | None
    ) -> Subproblem:
        own = self._pairs_see == "own probabilities"
        return Subproblem(cache, rows, probabilities[:, [first, second]] if own else None)

    def _open(self, cache: KernelCache) -> Election:
        self._check_settings()
        says_yes, probabilities = predict_labels(self.label_models_, cache)
        if self._pairs_see == "all probabilities":
            cache = KernelCache(np.hstack([cache.matrix, probabilities]), self.pair_reference_)
        models = dict(zip(map(tuple, self.pairs_.tolist()), self.pair_models_, strict=True))

        def ask(first: int, second: int, rows: np.ndarray | None) -> np.ndarray:
            return (
                models[first, second].predict(self._pair_problem(cache, probabilities, first, second, rows))
                == 1
            )

        return Election(says_yes, probabilities, self.pairs_, ask)

    def _classify(self, cache: KernelCache) -> RawPrediction:
        answers = []
        for part in batches(len(cache.matrix), len(self.label_models_) ** 2 // 8):  # QWeighted's open duels
            election = self._open(KernelCache(cache.matrix[part], cache.reference))
            self._vote(election)
            answers.append((election.label_sets(), election.scores(), election.queries))
        labels, scores, queries = map(np.concatenate, zip(*answers, strict=True))
        return labels, scores, queries


class CalibratedLabelRanking(Pairwise):
    """Predict the labels with at least as many votes as a virtual label, which each "no" votes for.

    Parameters
    ----------
    learner, n_jobs, random_state
        As for `BinaryRelevance`.
    voting : {"majority", "qweighted"}, default="majority"
        QWeighted gives the same label sets and asks fewer pairs. It can change without a refit.

    References
    ----------
    Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.CalibratedLabelRanking("tree").fit(data.X, data.Y)
    >>> model.classify(data.X[:2]).queries.tolist()  # 8 labels and 28 pairs
    [36, 36]
    """

    saved_as = "clr"
    saved_state = (*Pairwise.saved_state, "voting")

    def __init__(
        self,
        learner: Any = DEFAULT_LEARNER,
        *,
        voting: str = "majority",
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        super().__init__(learner, n_jobs=n_jobs, random_state=random_state)
        self.voting = voting

    def _check_settings(self) -> None:
        if self.voting not in ("majority", "qweighted"):
            raise LegoError(f"The voting must be 'majority' or 'qweighted', not {self.voting!r}.")

    def _vote(self, election: Election) -> None:
        if self.voting == "majority":
            election.ask_all()
        else:
            election.ask_until_decided()


class TwoStageVoting(Pairwise):
    """Ask a pair's model only if both labels' own probabilities exceed a threshold.

    The threshold plays no part in training: `set_params(threshold=...)` needs no refit.

    Parameters
    ----------
    learner, n_jobs, random_state
        As for `BinaryRelevance`.
    threshold : float, default=0.2
        A label goes on to the second stage if its probability is above this.

    References
    ----------
    Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (2011). Two stage architecture for multi-label learning.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.TwoStageVoting("tree", threshold=0.4).fit(data.X, data.Y)
    >>> bool(model.classify(data.X).queries.mean() < 36)  # 8 labels and 28 pairs
    True
    """

    saved_as = "tsvm"
    saved_state: ClassVar[tuple[str, ...]] = (*Pairwise.saved_state, "threshold")

    def __init__(
        self,
        learner: Any = DEFAULT_LEARNER,
        *,
        threshold: float = DEFAULT_THRESHOLD,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        super().__init__(learner, n_jobs=n_jobs, random_state=random_state)
        self.threshold = threshold

    def _check_settings(self) -> None:
        if not isinstance(self.threshold, Real) or not 0 <= self.threshold <= 1:
            raise LegoError(f"The two-stage threshold must be a number from 0 to 1, not {self.threshold!r}.")

    def _vote(self, election: Election) -> None:
        election.ask_forwarded(self.threshold)


class TwoStageChain(TwoStageVoting):
    """Vote in two stages, with pair models that also see the probabilities of all labels.

    Parameters
    ----------
    learner, threshold, n_jobs, random_state
        As for `TwoStageVoting`.

    References
    ----------
    Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (2011). Two stage architecture for multi-label learning.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.TwoStageChain("tree", threshold=0.4).fit(data.X, data.Y)
    >>> bool(model.classify(data.X).queries.mean() < 36)  # 8 labels and 28 pairs
    True
    """

    saved_as = "tsccm"
    saved_state = (*TwoStageVoting.saved_state, "pair_reference_")
    _pairs_see = "all probabilities"


class TwoStagePrunedChain(TwoStageVoting):
    """Vote in two stages, with pair models that also see the probabilities of their own two labels.

    Parameters
    ----------
    learner, threshold, n_jobs, random_state
        As for `TwoStageVoting`.

    References
    ----------
    Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (2011). Two stage architecture for multi-label learning.

    Examples
    --------
    >>> import lego_core as lego
    >>> data = lego.load("tidepools")
    >>> model = lego.TwoStagePrunedChain("tree", threshold=0.4).fit(data.X, data.Y)
    >>> bool(model.classify(data.X).queries.mean() < 36)  # 8 labels and 28 pairs
    True
    """

    saved_as = "tspccm"
    _pairs_see = "own probabilities"


def _seconds(pairs: str, shape: Shape, learner: LearnerEntry) -> dict[str, float]:
    return {
        "labels": shape.labels * shape.binary_seconds(learner),
        pairs: shape.binary_seconds(learner, shape.pair_shares),
    }


CLR = MethodEntry(
    "Calibrated label ranking",
    "CLR",
    "A model for each label and for each pair of labels; all of them vote.",
    "A pair's model learns from the rows that have exactly one of its labels. A label is predicted when it "
    "has at least the votes of a virtual label, which gets one for each label whose own model says no.",
    "thesis",
    CalibratedLabelRanking,
    partial(_seconds, "pairs"),
    pairwise=True,
)
QWEIGHTED = MethodEntry(
    "Calibrated label ranking (QWeighted)",
    "QWeighted",
    "The label sets of calibrated label ranking, without the votes that cannot change them.",
    "The undecided label with the fewest losses plays next, until every label has either reached the "
    "virtual label's votes or can no longer do so.",
    "two-stage",
    partial(CalibratedLabelRanking, voting="qweighted"),
    partial(_seconds, "pairs"),
    pairwise=True,
)
TSVM = MethodEntry(
    "Two-stage voting",
    "TSVM",
    "A pair's model is asked only when both of its labels look likely enough.",
    "Labels whose own probability is above the threshold go on to a second stage, where their pairs' models "
    "vote. They win unasked against the labels that stayed behind.",
    "two-stage",
    TwoStageVoting,
    partial(_seconds, "pairs"),
    pairwise=True,
)
TSCCM = MethodEntry(
    "Two-stage chain",
    "TSCCM",
    "Two-stage voting in which each pair's model also sees every label's probability.",
    "The first stage's probabilities are further attributes of the second, so that a pair's model can use "
    "the dependencies between all labels.",
    "two-stage",
    TwoStageChain,
    partial(_seconds, "pairs with all probabilities"),
    pairwise=True,
)
TSPCCM = MethodEntry(
    "Two-stage pruned chain",
    "TSPCCM",
    "Two-stage voting in which each pair's model also sees its own two labels' probabilities.",
    "As the two-stage chain, but a pair's model gets two further attributes instead of one for each label.",
    "two-stage",
    TwoStagePrunedChain,
    partial(_seconds, "pairs with their probabilities"),
    pairwise=True,
)
