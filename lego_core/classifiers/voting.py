"""How the pairwise methods count votes, and which pairs' models each of them asks."""

from collections.abc import Callable

import numpy as np

# Asks the model of a pair (first < second) about some rows (None: all): does the first label win?
type Ask = Callable[[int, int, np.ndarray | None], np.ndarray]


class Election:
    """The votes on a batch of rows. It opens with those of the labels' own models."""

    def __init__(self, says_yes: np.ndarray, probabilities: np.ndarray, pairs: np.ndarray, ask: Ask) -> None:
        self.says_yes = says_yes
        self.probabilities = probabilities
        self.pairs = pairs  # (pairs, 2): those that have a model
        self.ask = ask
        self.votes = says_yes.astype(np.int32)
        self.virtual = (~says_yes).sum(axis=1, keepdims=True)
        self.unplayed = np.zeros_like(self.votes)  # duels left open because they could change nothing
        self.queries = np.full(len(says_yes), says_yes.shape[1])
        self.forwarded = np.zeros_like(says_yes)  # labels that win unasked against those that are not

    def ask_all(self) -> None:
        for first, second in self.pairs.tolist():
            self._duel(first, second, None)

    def ask_forwarded(self, threshold: float) -> None:
        self.forwarded = forwarded = self.probabilities > threshold
        self.votes += forwarded * (~forwarded @ self._rivals().astype(np.float64)).astype(np.int32)
        for first, second in self.pairs.tolist():
            if (rows := np.flatnonzero(forwarded[:, first] & forwarded[:, second])).size:
                self._duel(first, second, rows)

    def ask_until_decided(self) -> None:
        """QWeighted. In each round, on each row, the undecided label with the fewest losses plays once."""
        count, labels = self.votes.shape
        waiting = np.tile(self._rivals(), (count, 1, 1))
        self.unplayed += waiting.sum(axis=2, dtype=np.int32)
        rows = np.arange(count)
        while True:
            votes, virtual = self.votes[rows], self.virtual[rows]
            reach = votes + self.unplayed[rows]  # falls by one with each loss
            undecided = (votes < virtual) & (reach >= virtual)
            if not (still := undecided.any(axis=1)).any():
                return
            rows, undecided = rows[still], undecided[still]
            standing = reach[still] + self.probabilities[rows] / 2
            players = np.where(undecided, standing, -1).argmax(axis=1)
            # A duel with another undecided label brings two decisions closer.
            rivals = np.where(waiting[rows, players], standing + undecided * (labels + 1), -1).argmax(axis=1)
            waiting[rows, players, rivals] = waiting[rows, rivals, players] = False
            self.unplayed[rows, players] -= 1
            self.unplayed[rows, rivals] -= 1
            codes = np.minimum(players, rivals) * labels + np.maximum(players, rivals)
            for code in np.unique(codes).tolist():
                self._duel(code // labels, code % labels, rows[codes == code])

    def label_sets(self) -> np.ndarray:
        return self.votes >= self.virtual

    def scores(self) -> np.ndarray:
        """The lead over the virtual label, mapped to (0, 1). A label's own probability breaks ties."""
        expected = self.votes + self.unplayed * self.probabilities
        lead = expected - self.virtual + 0.25 + self.probabilities / 2
        return 0.5 + lead / (2 * (self.votes.shape[1] + 1))

    def _rivals(self) -> np.ndarray:
        rivals = np.zeros((self.votes.shape[1],) * 2, dtype=bool)
        rivals[self.pairs[:, 0], self.pairs[:, 1]] = True
        return rivals | rivals.T

    def _duel(self, first: int, second: int, rows: np.ndarray | None) -> None:
        first_wins = self.ask(first, second, rows)
        where = slice(None) if rows is None else rows
        self.votes[where, first] += first_wins
        self.votes[where, second] += ~first_wins
        self.queries[where] += 1
