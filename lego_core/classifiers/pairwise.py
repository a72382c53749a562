"""Calibrated label ranking and the three two-stage methods: one engine, four ways to ask it."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from lego_core.classifiers.base import Answer, Reduction, judge_labels
from lego_core.classifiers.learners.base import Learner, Model
from lego_core.classifiers.registry import DEFAULT_LEARNER, DEFAULT_THRESHOLD
from lego_core.classifiers.space import Sample, Space, batches
from lego_core.classifiers.training import TrainingSet, fit_models, single_threaded_algebra
from lego_core.classifiers.voting import Election
from lego_core.errors import LegoError

MOST_LABELS = 500  # 124,750 pairs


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

    _pairs_see = "attributes"  # or, besides them, "all probabilities" or "own probabilities"

    def explain(self, row: Any) -> RowVotes:
        """Every vote on a table of one row, such as `X.iloc[[0]]`."""
        attributes = self._matched(row)
        if len(attributes) != 1:
            raise LegoError(
                f"Votes are explained for one row at a time, but this table has {len(attributes)}."
            )
        names, winners = self.label_names_, {}
        with single_threaded_algebra():
            election = self._open(Space(self.encoder_.transform(attributes), self.reference_))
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
        if labels.shape[1] > MOST_LABELS:
            raise LegoError(
                f"The pairwise methods take up to {MOST_LABELS} labels, not {labels.shape[1]:,}. "
                "Use binary relevance or a classifier chain."
            )
        self.label_models_ = self._label_models(training, learner)
        only_first = labels.T.astype(np.float64) @ (1 - labels)
        self.pairs_ = np.argwhere(np.triu(only_first + only_first.T))
        space = training.prepare(learner)
        if self._pairs_see == "attributes":
            self.pair_models_ = training.shared(
                self._key("pairs"),
                lambda: self._fit_pairs(learner, space, labels, None),
            )
            return
        probabilities = np.vstack(
            [judge_labels(self.label_models_, part)[1] for _, part in self._spaces(space.matrix)]
        )
        if self._pairs_see == "all probabilities":
            # The same columns for every pair, so the pairs share a wider space and its kernels.
            wider = np.hstack([space.matrix, probabilities])
            space = Space(wider, wider)
            self.pair_reference_ = wider if learner.uses_distances else self.reference_
        self.pair_models_ = self._fit_pairs(learner, space, labels, probabilities)

    def _fit_pairs(
        self, learner: Learner, space: Space, labels: np.ndarray, probabilities: Any
    ) -> list[Model]:
        def problem(first: int, second: int) -> tuple[Sample, np.ndarray]:
            rows = np.flatnonzero(labels[:, first] != labels[:, second])
            return self._pair_sample(space, probabilities, first, second, rows), labels[rows, first]

        return fit_models(learner, space, [partial(problem, *pair) for pair in self.pairs_], self.n_jobs)

    def _pair_sample(
        self, space: Space, probabilities: np.ndarray, first: int, second: int, rows: np.ndarray | None
    ) -> Sample:
        own = self._pairs_see == "own probabilities"
        return Sample(space, rows, probabilities[:, [first, second]] if own else None)

    def _open(self, space: Space) -> Election:
        self._check_settings()
        says_yes, probabilities = judge_labels(self.label_models_, space)
        if self._pairs_see == "all probabilities":
            space = Space(np.hstack([space.matrix, probabilities]), self.pair_reference_)
        models = dict(zip(map(tuple, self.pairs_.tolist()), self.pair_models_, strict=True))

        def ask(first: int, second: int, rows: np.ndarray | None) -> np.ndarray:
            return (
                models[first, second].predict(self._pair_sample(space, probabilities, first, second, rows))
                == 1
            )

        return Election(says_yes, probabilities, self.pairs_, ask)

    def _classify(self, space: Space) -> Answer:
        answers = []
        for part in batches(len(space.matrix), len(self.label_models_) ** 2 // 8):  # QWeighted's open duels
            election = self._open(Space(space.matrix[part], space.reference))
            self._vote(election)
            answers.append((election.label_sets(), election.scores(), election.queries))
        labels, scores, queries = map(np.concatenate, zip(*answers, strict=True))
        return labels, scores, queries


class CalibratedLabelRanking(Pairwise):
    """Predicts the labels with at least as many votes as a virtual label, which each "no" votes for.

    `voting="qweighted"` gives the same label sets and asks fewer pairs. It can change without a refit.
    """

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
    """Asks a pair's model only if both labels' own probabilities exceed `threshold`.

    The threshold plays no part in training: `set_params(threshold=...)` needs no refit.
    """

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
    """Two-stage voting in which each pair's model also sees the probabilities of all labels."""

    _pairs_see = "all probabilities"


class TwoStagePrunedChain(TwoStageVoting):
    """Two-stage voting in which each pair's model also sees the probabilities of its own two labels."""

    _pairs_see = "own probabilities"
